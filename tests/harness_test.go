// Package tests checks plugins and the core together, which neither may do by importing the other.
package tests

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/scenarios"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// resolve loads a shipped scenario by its name, or one given as TOML, with some KEY=VALUE set.
func resolve(t testing.TB, nameOrText string, sets ...string) *scenario.Scenario {
	t.Helper()
	return resolveWith(t, nil, nameOrText, sets...)
}

// resolveWith is resolve with further plugins, which take the place of built-in ones of their names.
func resolveWith(t testing.TB, extra []sdk.Plugin, nameOrText string, sets ...string) *scenario.Scenario {
	t.Helper()
	text, err := scenarios.Files.ReadFile(nameOrText + ".toml")
	if err != nil {
		text = []byte(nameOrText)
	}
	src, err := scenario.Read(bytes.NewReader(text), "test.toml", "")
	must(t, err)
	for _, set := range sets {
		src, err = src.Set(set)
		must(t, err)
	}
	sc, err := scenario.Resolve(src, scenario.Linked(append(extra, plugins.All()...)))
	must(t, err)
	return sc
}

// found builds a world on one worker, with its founders.
func found(t testing.TB, sc *scenario.Scenario) *world.World {
	t.Helper()
	w, err := world.New(sc, 1)
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	must(t, w.Found())
	return w
}

// An outcome is a finished run.
type outcome struct {
	*record.Findings
	Dir string
}

// execute runs a scenario once, into a new folder.
func execute(t testing.TB, sc *scenario.Scenario, workers int) outcome {
	t.Helper()
	run, err := engine.New(sc, engine.Options{Workers: workers})
	must(t, err)
	folder, err := record.Create(t.TempDir())
	must(t, err)
	findings, err := run.Execute(t.Context(), folder)
	must(t, err)
	must(t, run.Close())
	must(t, folder.Close())
	return outcome{findings, folder.Dir}
}

// value returns an entry of summary.json, or table.Missing if it is null.
func (o outcome) value(t testing.TB, name string) float64 {
	t.Helper()
	for _, h := range o.Values {
		if h.Name == name && h.Value != nil {
			return *h.Value
		} else if h.Name == name {
			return table.Missing
		}
	}
	t.Fatalf("there is no value %q", name)
	return 0
}

// sameResults checks that two run folders have the same tables, populations and summary, byte for byte.
func sameResults(t testing.TB, a, b string) {
	t.Helper()
	first, second := results(t, a), results(t, b)
	if len(first) != len(second) || len(first) < 2 {
		t.Errorf("the runs have %d and %d files of results", len(first), len(second))
	}
	for name, data := range first {
		if !bytes.Equal(data, second[name]) {
			t.Errorf("%s differs between the runs", name)
		}
	}
}

func results(t testing.TB, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() && (strings.HasPrefix(name, "tables/") || strings.HasPrefix(name, "population/") || name == record.SummaryFile) {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	}))
	return files
}
