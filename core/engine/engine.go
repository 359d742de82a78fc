// Package engine carries one run from its scenario to its finished folder: it steps the world, samples
// it, checkpoints it and calls the analyses.
package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/biotope/biotope/core/lab"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
)

const (
	// How stale the tables on disk may get, and the manifest's step.
	flushEvery, noteEvery = time.Second, 30 * time.Second
	// A run that has taken this long is saved before its last analyses, even if it keeps no checkpoint.
	worthSaving = time.Minute
)

// ErrInterrupted ends a run whose context was cancelled.
var ErrInterrupted = errors.New("interrupted")

// ErrGone says that the saved agents or the run that a scenario starts from are not where it names them.
var ErrGone = errors.New("is gone")

// Options are how a run is carried out. None changes its results.
type Options struct {
	Workers  int
	Monitors []Monitor
	Log      func(string) // for warnings; may be nil
}

// A Monitor watches a run. It is called on the run's own goroutine, so it may read the world, and
// the run waits for it.
type Monitor interface {
	// Start is called once the world has its agents.
	Start(r *Run)
	// Step is called after every step, so it must be quick when it has nothing to do. It may block, to
	// pause the run, until ctx is done.
	Step(ctx context.Context, r *Run)
	// Analyzing is called before each of the analyses at the end.
	Analyzing(r *Run, name string)
	// End is called last, with the run's error. If that is a *world.Failure, do not read the world.
	End(r *Run, err error)
}

// A Run is a world that has been built and checked, ready to execute once.
type Run struct {
	Scenario    *scenario.Scenario
	World       *world.World
	Dir         string            // set by Resume or Execute
	Checkpoints int               // written so far
	Latest      []sdk.NamedResult // of each analysis that has run

	options  Options
	manifest record.Manifest
	restored *record.Checkpoint // nil if the world has no agents yet
	parent   string             // the folder that the growing files are copied from, if any
	folder   *record.Folder
	sampler  *sampler
	started  time.Time
	notes    []string
}

// New builds a scenario's world, from scratch or from the checkpoint that it branches from.
// Any error is the scenario's fault, and nothing has been written.
func New(sc *scenario.Scenario, options Options) (*Run, error) {
	r := newRun(sc, options)
	if sc.From != "" {
		if err := r.branch(); err != nil {
			return nil, err
		}
	}
	return r, r.build()
}

// Resume builds the world of a run folder's last checkpoint, or starts over if it has none.
// sc is the folder's scenario, with more steps if the run is to be extended.
func Resume(sc *scenario.Scenario, dir string, options Options) (*Run, error) {
	manifest, err := record.ReadManifest(dir)
	if err != nil {
		return nil, err
	}
	r := newRun(sc, options)
	r.manifest, r.Dir = *manifest, dir
	if r.restored, err = record.ReadCheckpoint(dir, r.options.Log); errors.Is(err, record.ErrNoCheckpoint) {
		if err = nil; sc.From != "" {
			err = r.branch()
		}
	}
	if err != nil {
		return nil, err
	}
	return r, r.build()
}

func newRun(sc *scenario.Scenario, options Options) *Run {
	if options.Workers = max(options.Workers, 1); options.Log == nil {
		options.Log = func(string) {}
	}
	return &Run{Scenario: sc, options: options}
}

func (r *Run) build() (err error) {
	if err := checkMemory(r.Scenario, r.Scenario.Memory()); err != nil {
		return err
	}
	for _, g := range r.Scenario.Groups {
		if r.restored == nil && g.From != "" && g.Saved == nil {
			return fmt.Errorf("the group %s starts from %s, which %w; put it back", g.Name, g.From, ErrGone)
		}
	}
	if r.restored == nil {
		r.World, err = world.New(r.Scenario, r.options.Workers)
	} else if step := r.restored.World.Step; step > r.Scenario.Steps {
		err = fmt.Errorf("steps is %d, and the checkpoint is already at step %d; steps counts from the very start", r.Scenario.Steps, step)
	} else {
		r.World, err = world.Restore(r.Scenario, r.options.Workers, r.restored.World, r.restored.State)
		r.restored.State = nil
	}
	if err != nil {
		return err
	}
	if err := errors.Join(checkMemory(r.Scenario, r.World.Memory()), lab.Fit(r.World), r.checkTables()); err != nil {
		return errors.Join(err, r.Close())
	}
	return nil
}

// Close ends the run's plugin instances.
func (r *Run) Close() error { return r.World.Close() }

// Execute runs to the end, and writes all of the folder but the report. When ctx is cancelled it
// writes a checkpoint and returns ErrInterrupted.
func (r *Run) Execute(ctx context.Context, folder *record.Folder) (*record.Findings, error) {
	r.folder, r.Dir, r.started = folder, folder.Dir, time.Now()
	if err := r.open(); err != nil {
		return nil, Explain(err, r.Dir)
	}
	findings, err := r.execute(ctx)
	if r.sampler != nil {
		if closing := r.sampler.close(); err == nil {
			err = closing
		}
	}
	if err == nil {
		err = r.tidy()
	}
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		err = ErrInterrupted
	}
	if sealing := r.seal(err); err == nil {
		err = sealing
	}
	for _, m := range r.options.Monitors {
		m.End(r, err)
	}
	return findings, Explain(err, r.Dir)
}

// open writes the manifest and the scenario.
func (r *Run) open() error {
	if names := r.World.Unsaveable(); len(names) > 0 {
		r.options.Log(fmt.Sprintf("this run cannot resume from where it stops, as %s cannot save its state", strings.Join(names, " and ")))
	}
	r.manifest.Step = r.World.Now
	return r.folder.Begin(&r.manifest, r.Scenario.Resolved, r.Scenario.Uses(), r.options.Workers)
}

// tidy leaves a finished folder as its [output] asks.
func (r *Run) tidy() error {
	for _, g := range r.plan() {
		if g.header != nil && r.folder.Parquet {
			if err := r.folder.Pack(g.file); err != nil {
				return err
			}
		}
	}
	if r.Scenario.Output.FinalCheckpoint || (r.Checkpoints == 0 && r.restored == nil) {
		return nil
	}
	return r.folder.RemoveCheckpoints() // or a branch would take one from mid-run for the end
}

// seal records in the manifest how the run ended.
func (r *Run) seal(err error) error {
	switch r.manifest.Step = r.World.Now; {
	case err == nil:
		return r.folder.End(&r.manifest, record.Done, nil)
	case errors.Is(err, ErrInterrupted):
		return r.folder.End(&r.manifest, record.Interrupted, nil)
	}
	return r.folder.End(&r.manifest, record.Failed, err)
}

func (r *Run) execute(ctx context.Context) (findings *record.Findings, err error) {
	if r.sampler, err = r.newSampler(); err != nil {
		return nil, err
	}
	if r.restored == nil {
		if err := r.World.Found(); err != nil {
			return nil, err
		}
	}
	for _, m := range r.options.Monitors {
		m.Start(r)
	}
	if err := r.loop(ctx); err != nil {
		return nil, err
	}
	return r.finish(ctx)
}

// loop steps until the run is over. A checkpoint is taken after a step and before its samples, so
// that the rows of a last step are dropped when the run is extended.
func (r *Run) loop(ctx context.Context) error {
	interval := time.Duration(min(r.Scenario.Output.CheckpointSeconds, 1e9) * float64(time.Second))
	var flushed, noted, saved time.Duration
	for {
		elapsed := time.Since(r.started)
		if over, err := r.over(elapsed); over || err != nil {
			return err
		}
		var err error
		switch {
		case ctx.Err() != nil:
			return r.interrupt()
		case interval > 0 && elapsed-saved >= interval:
			err = r.checkpoint()
			saved = time.Since(r.started)
		case elapsed-noted >= noteEvery:
			r.manifest.Step = r.World.Now
			err, noted = r.folder.WriteManifest(&r.manifest), elapsed
		case elapsed-flushed >= flushEvery:
			err, flushed = r.sampler.flush(), elapsed
		}
		if err != nil {
			return err
		}
		if err := r.advance(ctx); err != nil {
			return err
		}
	}
}

// advance samples the present step and runs the next.
func (r *Run) advance(ctx context.Context) error {
	if err := r.sampler.sample(false); err != nil {
		return err
	}
	if _, err := r.analyze(ctx, false); err != nil {
		return err
	}
	if err := r.World.Step(); err != nil {
		return err
	}
	for _, m := range r.options.Monitors {
		m.Step(ctx, r)
	}
	return nil
}

// over reports whether the run has reached its last step, or a stop condition.
func (r *Run) over(elapsed time.Duration) (bool, error) {
	if r.World.Now >= r.Scenario.Steps {
		return true, nil
	}
	for _, stop := range r.Scenario.Stops {
		stopped := elapsed.Seconds() >= stop.Seconds
		if stop.Seconds == 0 {
			x, err := r.World.Read(stop.Measure)
			if err != nil {
				return false, err
			}
			stopped = scenario.Outside(x, stop.Below, stop.Above)
		}
		if stopped {
			r.notes = append(r.notes, fmt.Sprintf("The run stopped at step %d, as %s.", r.World.Now, stop.Reason))
			return true, nil
		}
	}
	return false, nil
}

func (r *Run) interrupt() error {
	if err := r.checkpoint(); err != nil {
		return err
	}
	if err := r.sampler.sample(true); err != nil {
		return err
	}
	return ErrInterrupted
}

func (r *Run) checkpoint() error {
	if len(r.World.Unsaveable()) > 0 {
		return nil
	}
	lengths, err := r.sampler.sync()
	if err != nil {
		return err
	}
	if err := r.folder.WriteCheckpoint(r.World, lengths); err != nil {
		return err
	}
	r.Checkpoints++
	return nil
}

// finish saves the last step, analyses it, and writes the findings.
func (r *Run) finish(ctx context.Context) (*record.Findings, error) {
	output := r.Scenario.Output
	if output.FinalCheckpoint || (output.CheckpointSeconds > 0 && len(r.Scenario.Analyses) > 0 && time.Since(r.started) > worthSaving) {
		if err := r.checkpoint(); err != nil {
			return nil, err
		}
	}
	if err := r.sampler.sample(true); err != nil {
		return nil, err
	}
	// The population is safe before any analysis can fail.
	if err := r.savePopulations(); err != nil {
		return nil, err
	}
	results, err := r.analyze(ctx, true)
	if err != nil {
		return nil, err
	}
	if err := r.saveBest(results); err != nil {
		return nil, err
	}
	findings, err := r.findings(results)
	if err != nil {
		return nil, err
	}
	return findings, r.folder.WriteFindings(findings)
}
