package experiment

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
)

const (
	// brief is how long a run may take without waiting for the disk.
	brief = time.Second
	// memoryShare of the machine's goes to runs. The rest is for the collector's slack, and for others.
	memoryShare = 0.6
)

// Options are how an experiment's runs are carried out. None changes their results.
type Options struct {
	Monitors func(name string) []engine.Monitor
	Log      func(string)
	// Unstarted is told of a run that fails before any monitor hears of it.
	Unstarted func(name string, err error)
	// Finished is called after each run that succeeds, while its folder is still held.
	Finished func(dir string, took time.Duration) error
}

// A Batch is the runs of a shard that are not yet done.
type Batch struct {
	Size        // of the whole shard
	Runs    int // in the shard
	Pending []int

	plan   *Plan
	top    string
	before float64 // steps that were done when the batch was listed
	lanes  []lane
	ended  atomic.Int64
	failed atomic.Int64
}

// A lane makes one run after another. It is the Monitor that counts their steps.
type lane struct {
	workers int
	steps   atomic.Int64
	_       [128]byte // keeps the next lane's count off this cache line
}

func (*lane) Start(*engine.Run)                   {}
func (l *lane) Step(context.Context, *engine.Run) { l.steps.Add(1) }
func (*lane) Analyzing(*engine.Run, string)       {}
func (*lane) End(*engine.Run, error)              {}

// Batch lists what is left to do in an experiment's folder, or in a new one if top is empty.
// Runs that failed are tried again.
// As many run at once as there are workers and memory for, and they share out the spare workers.
func (p *Plan) Batch(top string, shard Shard, workers int) (*Batch, error) {
	b, fresh := &Batch{plan: p}, false
	var largest *scenario.Scenario
	err := p.Walk(top, shard, func(r Run) bool {
		b.Runs++
		if b.Steps += float64(r.Condition.Steps); r.Status == record.Done {
			b.before += float64(r.Condition.Steps)
		} else {
			b.before, fresh = b.before+float64(r.Step), fresh || r.Step == 0
			b.Pending = append(b.Pending, r.Index)
			if memory := r.Condition.Memory(); memory > b.Memory {
				largest, b.Memory = r.Condition, memory
			}
		}
		return true
	})
	if err == nil && fresh && top != "" {
		err = p.checkInputs(top)
	}
	if largest != nil && min(workers, len(b.Pending)) > 1 && b.Memory < engine.AvailableMemory() {
		if w, refused := world.New(largest, 1); refused == nil { // if not, its runs will say why
			b.Memory = w.Memory()
			err = errors.Join(err, w.Close())
		}
	}
	b.lanes = make([]lane, min(AtOnce(workers, b.Memory), len(b.Pending)))
	for i := range b.lanes {
		b.lanes[i].workers = (workers + i) / len(b.lanes)
	}
	return b, err
}

// AtOnce returns how many runs of some size are made side by side.
func AtOnce(workers int, memory float64) int {
	return int(max(1, min(float64(workers), memoryShare*engine.AvailableMemory()/max(memory, 1))))
}

// Progress returns the shard's steps and runs that are behind it. It may be called during Execute.
func (b *Batch) Progress() (steps float64, runs int) {
	steps = b.before
	for i := range b.lanes {
		steps += float64(b.lanes[i].steps.Load())
	}
	return min(steps, b.Steps), b.Runs - len(b.Pending) + int(b.ended.Load())
}

// Execute makes the runs, and returns how many failed. One that fails stops no others, unless the
// disk is full. When ctx is cancelled the runs under way save themselves, and the error is
// engine.ErrInterrupted.
func (b *Batch) Execute(ctx context.Context, top string, options Options) (failed int, err error) {
	b.top = top
	group, working := errgroup.WithContext(ctx)
	next := b.queue()
	for i := range b.lanes {
		group.Go(func() error {
			for working.Err() == nil {
				run, sc, err := next()
				if sc == nil {
					return err
				}
				if err := b.settle(run, b.run(working, &b.lanes[i], run, sc, options), options.Log); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err = group.Wait(); err == nil && int(b.ended.Load()) < len(b.Pending) {
		err = engine.ErrInterrupted
	}
	return int(b.failed.Load()), err
}

// queue returns a function that hands out the pending runs with their conditions, and then nil.
func (b *Batch) queue() func() (int, *scenario.Scenario, error) {
	var (
		turn     sync.Mutex
		sc       *scenario.Scenario
		rest     = b.Pending
		resolved = -1
	)
	return func() (run int, _ *scenario.Scenario, err error) {
		turn.Lock()
		defer turn.Unlock()
		if len(rest) == 0 {
			return 0, nil, nil
		}
		run, rest = rest[0], rest[1:]
		if condition, _ := b.plan.Split(run); condition != resolved {
			sc, err = b.plan.Condition(condition)
			resolved = condition
		}
		return run, sc, err
	}
}

// settle counts a run that has ended. It returns an error only if the others should stop too.
func (b *Batch) settle(run int, err error, log func(string)) error {
	const mostTold = 10
	switch {
	case errors.Is(err, engine.ErrInterrupted):
		return nil
	case engine.DiskFull(err):
		return engine.Explain(err, b.top)
	case err != nil && b.failed.Add(1) <= mostTold:
		log(fmt.Sprintf("run %s failed: %v", b.plan.Name(run), err))
	}
	b.ended.Add(1)
	return nil
}

// run makes one run, from wherever its folder has got to.
func (b *Batch) run(ctx context.Context, l *lane, index int, condition *scenario.Scenario, options Options) (err error) {
	started, dir := time.Now(), b.plan.Dir(b.top, index)
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	folder, err := record.Open(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Close()) }()
	state := b.plan.state(dir, condition)
	if state.Status == record.Done || state.damaged != nil {
		return state.damaged
	}
	name := filepath.Base(dir)
	run, err := b.build(folder, state, index, condition, engine.Options{
		Workers: l.workers, Monitors: append(options.Monitors(name), l), Log: func(line string) { options.Log(name + ": " + line) },
	})
	if err != nil {
		options.Unstarted(name, err)
		return err
	}
	l.steps.Add(run.World.Now - state.Step)
	_, err = run.Execute(ctx, folder)
	if !errors.Is(err, engine.ErrInterrupted) {
		l.steps.Add(condition.Steps - run.World.Now)
	}
	if err := errors.Join(err, run.Close()); err != nil {
		return err
	}
	return options.Finished(dir, time.Since(started))
}

func (b *Batch) build(folder *record.Folder, state State, index int, condition *scenario.Scenario, options engine.Options) (*engine.Run, error) {
	sc, err := b.plan.Scenario(index, condition)
	if state.manifest != nil {
		if err == nil {
			_, err = state.manifest.Source(folder.Dir)
		}
		if err != nil {
			return nil, err
		}
		return engine.Resume(sc, folder.Dir, options)
	}
	if err := folder.Clear(); err != nil {
		return nil, err
	}
	folder.Hurry(brief)
	var run *engine.Run
	if err == nil {
		run, err = engine.New(sc, options)
	}
	if err != nil {
		m := &record.Manifest{}
		return nil, errors.Join(err, folder.Begin(m, sc.Resolved, sc.Uses(), options.Workers), folder.End(m, record.Failed, err))
	}
	return run, nil
}
