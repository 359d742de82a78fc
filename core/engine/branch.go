package engine

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
)

// branch loads the checkpoint of the run that the scenario's `from` names.
func (r *Run) branch() error {
	r.parent = string(r.Scenario.From)
	manifest, err := record.ReadManifest(r.parent)
	if _, missing := os.Stat(r.parent); errors.Is(missing, fs.ErrNotExist) {
		return fmt.Errorf("the run branches from %s, which %w; put it back", r.parent, ErrGone)
	} else if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("there is no run in %s to branch from: it has no %s", r.parent, record.ManifestFile)
	} else if err != nil {
		return err
	}
	if manifest.Experiment != nil {
		return fmt.Errorf("%s holds %d runs; name one of them, under its runs folder, or give replicates to branch from each", r.parent, manifest.Experiment.Runs)
	}
	if r.restored, err = LastCheckpoint(r.parent, manifest, r.options.Log); err != nil {
		return err
	}
	if manifest.Status != record.Done {
		r.options.Log(fmt.Sprintf("%s is not done; this starts from its checkpoint at step %d", r.parent, r.restored.World.Step))
	}
	parent := &record.Parent{Dir: r.parent, Step: r.restored.World.Step, ScenarioHash: manifest.ScenarioHash}
	if was := r.manifest.Parent; was != nil {
		if was.Step != parent.Step {
			return fmt.Errorf("this run branched from step %d of %s, which has since moved on to step %d", was.Step, r.parent, parent.Step)
		}
		return nil
	}
	parent.Changes = Marks(r.Scenario.Changes) // the best guess, if the parent never got to list its own
	if found, err := record.ReadFindings(r.parent); err == nil {
		parent.Changes = found.Changes
	}
	parent.Changes = slices.DeleteFunc(parent.Changes, func(c record.Change) bool { return c.At > parent.Step })
	for _, old := range r.restored.World.Parts {
		for _, u := range r.Scenario.Uses() {
			if u.Path == old.Path && u.Plugin.Role != sdk.RoleAnalysis {
				before := r.Scenario.ParamsAt(u, parent.Step)
				parent.Changes = append(parent.Changes, Marks(scenario.Differences(u.Path, old.Params, before, parent.Step+1))...)
			}
		}
	}
	r.manifest.Parent = parent
	return nil
}

// LastCheckpoint returns the checkpoint that a branch from a run starts with, or says how to get one.
func LastCheckpoint(dir string, m *record.Manifest, warn func(string)) (*record.Checkpoint, error) {
	checkpoint, err := record.ReadCheckpoint(dir, warn)
	switch {
	case !errors.Is(err, record.ErrNoCheckpoint):
		return checkpoint, err
	case m.Status != record.Done:
		return nil, fmt.Errorf("%w yet; finish it with: runner resume %s", err, dir)
	}
	return nil, fmt.Errorf("%w; make the run with output.final_checkpoint = true, or start from its saved agents", err)
}

// Marks describes changes for time plots.
func Marks(changes []scenario.Change) []record.Change {
	var marks []record.Change
	for _, c := range changes {
		marks = append(marks, record.Change{At: c.At, Until: c.Until, Label: c.Path() + " = " + c.To.String()})
	}
	return marks
}

// copyFromParent carries the first bytes of a growing file over to a branch.
func (r *Run) copyFromParent(file string, size int64) error {
	if r.parent == "" || size == 0 {
		return nil
	}
	in, err := record.OpenGrowing(r.parent, file)
	if err != nil {
		return err
	}
	defer in.Close()
	return r.folder.Write(file, func(w io.Writer) error {
		_, err := io.CopyN(w, in, size)
		if errors.Is(err, io.EOF) {
			return fmt.Errorf("%s has been cut since its checkpoint", filepath.Join(r.parent, file))
		}
		return err
	})
}

// parentResults returns what the parent's analyses found, if this run is still at the parent's last step.
func (r *Run) parentResults() []sdk.NamedResult {
	if p := r.manifest.Parent; p != nil && p.Step == r.World.Now {
		// A parent that never finished has no findings, and then the analyses start from none.
		if found, err := record.ReadFindings(p.Dir); err == nil && found.Step == p.Step {
			return found.Results
		}
	}
	return nil
}
