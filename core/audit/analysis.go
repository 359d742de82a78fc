package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/plugintest"
)

// checkAnalysis runs a scenario in ways that must give one of its analyses the same result.
func checkAnalysis(ctx context.Context, sc *scenario.Scenario, use scenario.Use) ([]plugintest.Finding, error) {
	i := slices.IndexFunc(sc.Analyses, func(a scenario.Analysis) bool { return a.Path == use.Path })
	sc.Output.FinalCheckpoint, sc.Output.Scenes = true, 0
	scratch, err := os.MkdirTemp("", "biotope-check")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	t := trial{sc: sc, name: sc.Analyses[i].Name, scratch: scratch}

	want, err := t.result(ctx, 1, sc.Steps)
	findings := []plugintest.Finding{{Check: plugintest.CheckRuns, Err: err}}
	same := func(check, advice string, workers int, legs ...int64) {
		if slices.ContainsFunc(findings, plugintest.Finding.Failed) {
			return
		}
		got, err := t.result(ctx, workers, legs...)
		for _, part := range slices.Sorted(maps.Keys(want)) {
			if err == nil && string(got[part]) != string(want[part]) {
				err = fmt.Errorf("there is a difference in its %s. %s", part, advice)
			}
		}
		findings = append(findings, plugintest.Finding{Check: check, Err: err})
	}
	same(plugintest.CheckSeed, "Take all randomness from the lab's tick, never range over a map, and keep no state outside the instance", 1, sc.Steps)
	same(plugintest.CheckWorkers, "A result must not depend on where Split cuts", 3, sc.Steps)
	if err := plugintest.CanResume(use.Plugin.Info); err != nil {
		findings = append(findings, plugintest.Finding{Check: plugintest.CheckSnapshot, Err: err})
	} else {
		same(plugintest.CheckSnapshot, "List all that it keeps between calls in its state", 1, sc.Steps/2, sc.Steps)
	}
	return findings, ctx.Err()
}

type trial struct {
	sc      *scenario.Scenario
	name    string // of the analysis
	scratch string
}

// result runs to each of some steps in turn, resuming in between, and returns the parts of the
// analysis's last result as JSON.
func (t trial) result(ctx context.Context, workers int, legs ...int64) (map[string]json.RawMessage, error) {
	dir, err := os.MkdirTemp(t.scratch, "run")
	if err != nil {
		return nil, err
	}
	var latest []sdk.NamedResult
	for i, steps := range legs {
		sc := *t.sc
		sc.Steps = steps
		if latest, err = leg(ctx, &sc, dir, engine.Options{Workers: workers}, i > 0); err != nil {
			return nil, err
		}
	}
	text, err := json.Marshal(latest[slices.IndexFunc(latest, func(r sdk.NamedResult) bool { return r.Name == t.name })].Result)
	if err != nil {
		return nil, err
	}
	var parts map[string]json.RawMessage
	err = json.Unmarshal(text, &parts)
	return parts, err
}

func leg(ctx context.Context, sc *scenario.Scenario, dir string, options engine.Options, resume bool) (_ []sdk.NamedResult, err error) {
	var run *engine.Run
	open := record.Create
	if resume {
		open = record.Open
		run, err = engine.Resume(sc, dir, options)
	} else {
		run, err = engine.New(sc, options)
	}
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	folder, err := open(dir)
	if err != nil {
		return nil, err
	}
	_, err = run.Execute(ctx, folder)
	return run.Latest, errors.Join(err, folder.Close())
}
