package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
)

// stored is what a folder says of itself.
type stored struct {
	manifest *record.Manifest
	src      scenario.Source
	sc       *scenario.Scenario
	plan     *experiment.Plan // nil for one run
}

func readManifest(dir string) (*record.Manifest, error) {
	m, err := record.ReadManifest(dir)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, fmt.Errorf("%s is not the folder of a run: it has no %s", dir, record.ManifestFile)
	}
	return m, err
}

func (a *app) readStored(dir string) (s stored, err error) {
	if s.manifest, err = readManifest(dir); err != nil {
		return s, err
	}
	if s.src, err = s.manifest.Source(dir); err != nil {
		return s, err
	}
	if s.sc, err = scenario.Resolve(s.src, a.catalog()); err != nil || s.manifest.Experiment == nil {
		return s, err
	}
	if s.plan, err = experiment.New(s.src, s.sc); err != nil {
		return s, err
	}
	s.plan.AnalysisOnly = s.manifest.Experiment.AnalysisOnly
	if edits := record.Edits(s.manifest.Scenario.Get("sweep"), s.plan.Tree.Get("sweep")); len(edits) > 0 {
		return s, fmt.Errorf("%s of %s was edited after the experiment began; undo that, and add designs with --sweep designs=FILE",
			s.manifest.Scenario.Get("sweep", "designs").Text, dir)
	}
	return s, nil
}

func (a *app) storedPlan(dir string) (*experiment.Plan, error) {
	s, err := a.readStored(dir)
	if err == nil && s.plan == nil {
		err = fmt.Errorf("%s holds one run, not an experiment", dir)
	}
	return s.plan, err
}

// hold takes a folder before reading it, so that what is read stays true.
func (a *app) hold(dir string, work func(*record.Folder, stored) error) (err error) {
	if _, err := readManifest(dir); err != nil {
		return err
	}
	folder, err := record.Open(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(folder.Close())) }()
	s, err := a.readStored(dir)
	if err != nil {
		return err
	}
	folder.Parquet = s.sc.Output.Format == "parquet"
	return work(folder, s)
}
