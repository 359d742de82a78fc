package tests

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/internal/installed"
	"github.com/biotope/biotope/plugins/environment/foragetorus"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/vec"
)

// It is not parallel, as the level of the kernels is the whole process's.
func TestEveryScenarioIsTheSameOnAnyKernelsAndWorkers(t *testing.T) {
	eachMiniature(t, func(t *testing.T, sc *scenario.Scenario) {
		var dirs []string
		vec.EachLevel(func(vec.Level) { dirs = append(dirs, execute(t, sc, 1+2*len(dirs)).Dir) })
		if len(dirs) == 1 {
			dirs = append(dirs, execute(t, sc, 3).Dir)
		}
		for _, dir := range dirs[1:] {
			sameResults(t, dirs[0], dir)
		}
	})
}

// So many foragers are sorted by slot and shared out, which the miniatures are too few for.
func TestACrowdIsTheSameOnBitsOrRowsAndAnyWorkers(t *testing.T) {
	t.Parallel()
	rows := foragetorus.Plugin
	rows.Build = func(s sdk.Setup, params param.Value) (*sdk.Instance, error) {
		in, err := foragetorus.Plugin.Build(s, params)
		if err == nil {
			in.BitObserver = nil
		}
		return in, err
	}
	sets := []string{
		"steps=5", "agents.foragers.count=9000", "environment.width=700", "environment.height=700",
		"agents.foragers.brain.min_hidden=1", "agents.foragers.brain.max_hidden=4",
		"record.bodies.every=5", `record.bodies.columns=["environment.x", "environment.y", "environment.eaten"]`,
	}
	onBits := resolve(t, "benchmarks/foraging", sets...)
	want := execute(t, onBits, 1).Dir
	sameResults(t, want, execute(t, onBits, 3).Dir)
	sameResults(t, want, execute(t, resolveWith(t, []sdk.Plugin{rows}, "benchmarks/foraging", sets...), 2).Dir)
}

func TestLookingChangesNothing(t *testing.T) {
	t.Parallel()
	eachMiniature(t, func(t *testing.T, sc *scenario.Scenario) {
		if sc.Environment == nil {
			return
		}
		unseen, seen := *sc, *sc
		unseen.Records, unseen.Analyses, unseen.Output.Scenes = nil, nil, 0
		seen.Records = []scenario.Record{{Name: "all", Every: 1, Measures: sc.Measures}}
		seen.Output.Scenes, seen.Output.CheckpointSeconds = 7, 0.01
		quiet, watched := execute(t, &unseen, 1), execute(t, &seen, 1)
		for _, m := range sc.Measures {
			if a, b := quiet.value(t, m.Name), watched.value(t, m.Name); math.Float64bits(a) != math.Float64bits(b) {
				t.Errorf("%s is %v unseen, and %v when sampled, drawn and analysed", m.Name, a, b)
			}
		}
	})
}

// What a simulation records is the same to the byte. Statistics on it may go through package math.
func TestEveryScenarioIsTheSameOnArm64(t *testing.T) {
	if os.Getenv("CI") == "" || runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
		t.Skip("it compiles everything again and runs it under qemu; set CI=true on linux/amd64")
	}
	t.Parallel()
	qemu, runner := installed.Program(t, "qemu-aarch64"), filepath.Join(t.TempDir(), "runner")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", runner, "../cmd/runner")
	build.Env = append(os.Environ(), "GOARCH=arm64")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	eachMiniature(t, func(t *testing.T, sc *scenario.Scenario) {
		here, dir := execute(t, sc, 1), t.TempDir()
		run := exec.CommandContext(t.Context(), qemu, runner, "run", filepath.Join(here.Dir, record.ScenarioFile), "--out", dir)
		if out, err := run.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		theirs := results(t, dir)
		for name, data := range results(t, here.Dir) {
			simulated := strings.HasPrefix(name, "population/")
			for _, rec := range sc.Records {
				simulated = simulated || name == record.TableFile(rec.Name)
			}
			if simulated && !bytes.Equal(data, theirs[name]) {
				t.Errorf("%s differs on arm64", name)
			}
		}
		found, err := record.ReadFindings(dir)
		must(t, err)
		for _, h := range here.Values {
			a, b := here.value(t, h.Name), outcome{found, dir}.value(t, h.Name)
			if math.IsNaN(a) != math.IsNaN(b) || math.Abs(a-b) > 1e-9*max(1, math.Abs(a)) {
				t.Errorf("%s is %v here, and %v on arm64", h.Name, a, b)
			}
		}
	})
}

func TestASteadyStepDoesNotAllocate(t *testing.T) {
	for _, name := range []string{"foraging", "foraging-baselines", "benchmarks/schelling-small", "benchmarks/flocking-small"} {
		w := found(t, resolve(t, name))
		step := func() { must(t, w.Step()) }
		for range 200 {
			step()
		}
		// Buffers still grow now and then, so the mean is rounded down.
		if n := testing.AllocsPerRun(100, step); n > 0 {
			t.Errorf("%s: a step allocates %v times", name, n)
		}
	}
}
