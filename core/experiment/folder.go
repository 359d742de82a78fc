package experiment

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/biotope/biotope/core/record"
)

// Begin records in an experiment's folder that this process starts work on the plan. m is the
// folder's manifest, or an empty one.
func (p *Plan) Begin(f *record.Folder, m *record.Manifest, workers int) error {
	if m.Experiment == nil {
		*m = record.Manifest{Experiment: &record.Experiment{AnalysisOnly: p.AnalysisOnly, Inputs: p.inputs()}}
	}
	m.Experiment.Runs = p.Runs()
	if p.designs.name != "" {
		if err := f.WriteBytes(p.designs.name, p.designs.text); err != nil {
			return err
		}
	}
	return f.Begin(m, p.Tree, p.Base.Uses(), workers)
}

// Join takes the experiment's folder as one of several shards. The first to come makes it.
func (p *Plan) Join(ctx context.Context, dir string, workers int) (*record.Folder, error) {
	if _, err := record.ReadManifest(dir); errors.Is(err, fs.ErrNotExist) {
		// Not even a lock goes into a stranger's folder. A shard that is ahead has left its own.
		if err := record.CheckEmpty(dir); errors.Is(err, record.ErrNotEmpty) && !record.Joined(dir) {
			return nil, err
		}
	}
	return record.Join(ctx, dir, func(f *record.Folder) error {
		m, err := record.ReadManifest(dir)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if err := record.CheckEmpty(dir); err != nil {
				return err
			}
			return p.Begin(f, &record.Manifest{}, workers)
		case err != nil:
			return err
		case m.Experiment == nil:
			return fmt.Errorf("%s %w", dir, record.ErrNotEmpty)
		}
		if edits := record.Edits(m.Scenario, p.Tree); len(edits) > 0 {
			return fmt.Errorf("%w\n%s holds another experiment; give every shard the same scenario and settings", edits, dir)
		}
		f.Parquet = p.Base.Output.Format == "parquet"
		return nil
	})
}
