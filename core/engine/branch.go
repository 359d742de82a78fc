package engine

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
)

// branch loads the checkpoint of the run that the scenario's `from` names.
func (r *Run) branch() error {
	r.parent = string(r.Scenario.From)
	manifest, err := record.ReadManifest(r.parent)
	if err != nil {
		return err
	}
	if manifest.Experiment != nil {
		return fmt.Errorf("%s holds %d runs; name one of them, under its runs folder, or give replicates to branch from each", r.parent, manifest.Experiment.Runs)
	}
	if r.restored, err = record.ReadCheckpoint(r.parent, r.options.Log); errors.Is(err, record.ErrNoCheckpoint) {
		return fmt.Errorf("%w; name one run, made with output.final_checkpoint = true", err)
	} else if err != nil {
		return err
	}
	parent := &record.Parent{Dir: r.parent, Step: r.restored.World.Step, ScenarioHash: manifest.ScenarioHash}
	if was := r.manifest.Parent; was != nil {
		if was.Step != parent.Step {
			return fmt.Errorf("this run branched from step %d of %s, which has since moved on to step %d", was.Step, r.parent, parent.Step)
		}
		return nil
	}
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

// Marks describes changes for time plots.
func Marks(changes []scenario.Change) []record.Change {
	var marks []record.Change
	for _, c := range changes {
		marks = append(marks, record.Change{At: c.At, Until: c.Until, Label: c.Path() + " = " + c.To.String()})
	}
	return marks
}

// checkParentTables refuses to continue a table whose columns have changed.
func (r *Run) checkParentTables() error {
	if r.parent == "" {
		return nil
	}
	for _, g := range r.plan() {
		if g.header == nil || r.restored.Streams[g.file] == 0 {
			continue
		}
		want := append(bytes.Clone(g.header), '\n')
		var got bytes.Buffer
		if err := r.readParent(&got, g.file, min(int64(len(want)), r.restored.Streams[g.file])); err != nil {
			return err
		}
		if !bytes.Equal(got.Bytes(), want) {
			return fmt.Errorf("%s of %s has other columns than this scenario gives it, so it cannot be continued; give the table a new name", g.file, r.parent)
		}
	}
	return nil
}

// copyFromParent carries the first bytes of a growing file over to a branch.
func (r *Run) copyFromParent(file string, size int64) error {
	if r.parent == "" || size == 0 {
		return nil
	}
	return r.folder.Write(file, func(w io.Writer) error { return r.readParent(w, file, size) })
}

func (r *Run) readParent(w io.Writer, file string, size int64) error {
	in, err := record.OpenGrowing(r.parent, file)
	if err != nil {
		return err
	}
	defer in.Close()
	if _, err := io.CopyN(w, in, size); err != nil {
		return fmt.Errorf("copying %s: %w", filepath.Join(r.parent, file), err)
	}
	return nil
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
