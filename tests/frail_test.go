package tests

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/biotope/biotope/core/cli"
	"github.com/biotope/biotope/core/host/hosttest"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/sdk"
)

// frail is a brain that does nothing. At step 20 it prints its process id, and then may fail.
// testdata/python/twins.py has its twin.
type frail struct{ Then string }

func (f *frail) Think(b sdk.Batch, _, actions sdk.Rows) error {
	if clear(actions.Data); b.Step == 20 {
		fmt.Println("pid", os.Getpid())
		switch f.Then {
		case "crash":
			os.Exit(9)
		case "hang":
			time.Sleep(time.Hour)
		}
	}
	return nil
}

var frailPlugin = sdk.NewBrain(sdk.About{Name: "frail", Version: "0.3", Stateless: true}, func(_ sdk.Setup, p frail) (*frail, error) { return &p, nil })

// frailRun returns the runner's arguments for a long run of frail into a new folder.
func frailRun(t *testing.T, programs, then string) (args []string, out string) {
	out = filepath.Join(t.TempDir(), "out")
	return []string{
		"run", "benchmarks/foraging", "--out", out, "--quiet", "--plugin-dir", programs, "--set", "steps=1e9", "--set", "record.measures.every=1",
		"--set", "agents.foragers.count=2", "--set", "agents.foragers.brain.plugin=frail", "--set", "agents.foragers.brain.then=" + then,
	}, out
}

func TestACrashEndsTheRunAndSpoilsNothing(t *testing.T) {
	t.Parallel()
	args, out := frailRun(t, hosttest.Self(t, "frail"), "crash")
	var log strings.Builder
	status := cli.Run(t.Context(), args, &log, &log, plugins.All()...)
	want := "frail (agents.foragers.brain) failed at step 20: its process ended (exit status 9)\nthe end of what biotope-plugin-frail printed:\n    pid "
	if status != 1 || !strings.Contains(log.String(), want) {
		t.Errorf("the status is %d, after:\n%s", status, &log)
	}
	file, err := os.Open(filepath.Join(out, record.TableFile("measures")))
	must(t, err)
	defer file.Close()
	if rows, err := csv.NewReader(file).ReadAll(); err != nil || len(rows) != 1+20 {
		t.Errorf("the table should have a header and steps 0 to 19, and has %d rows: %v", len(rows), err)
	}
	manifest, err := record.ReadManifest(out)
	must(t, err)
	if brain := manifest.Launches[0].Plugins[1]; manifest.Status != record.Failed || brain.Version != "0.3" || len(brain.Hash) != 64 {
		t.Errorf("the manifest has the status %q and the brain %+v", manifest.Status, brain)
	}
}
