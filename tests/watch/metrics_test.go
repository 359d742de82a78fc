package watch

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/biotope/biotope/sdk/figure"
)

func TestMetricsFollowARun(t *testing.T) {
	t.Parallel()
	r := serve(t, rowScenario(t))
	r.post("/api/step", "")
	r.post("/api/step", "")
	eventually(t, "two more steps are taken", func() bool { return strings.Contains(r.get("/api/state"), `"state":"paused","step":3`) })
	wantLines(t, r.get("/metrics"),
		`biotope_run_state{run="out",state="paused"} 1`,
		`biotope_run_progress_ratio{run="out"} 0.06`,
		`biotope_agent_steps_total 300`,
		`biotope_agents{group="queue",run="out"} 100`,
		`# TYPE biotope_environment_acts_total counter`,
		`biotope_environment_acts_total{group="",run="out"} 3`,
		`biotope_environment_head_count_value{group="",run="out"} 6`,
		`biotope_environment_head_count_2{group="",run="out"} -1`,
		`biotope_environment_place{group="",run="out"} 50.5`,
		`biotope_environment_place_percentile{group="queue",percentile="0",run="out"} 1`,
		`biotope_environment_place_percentile{group="queue",percentile="25",run="out"} 25`,
		`biotope_environment_place_percentile{group="queue",percentile="100",run="out"} 100`,
		`biotope_scenario_info{title=`+strconv.Quote(markup)+`} 1`,
	)
	r.finish(func() {})
	last := r.get("/metrics")
	wantLines(t, last, `biotope_runs{state="done"} 1`, `biotope_steps_total 50`, `biotope_run_remaining_seconds{run="out"} 0`)
	if strings.Contains(last, "nothing") || strings.Contains(last, `plugin_seconds_total{path="environment",plugin="row"} 0`+"\n") {
		t.Errorf("a missing value has a series, or the plugin has no time:\n%s", last)
	}
	if status := r.interrupt(); status != 0 {
		t.Errorf("cutting the lingering short exits %d", status)
	}
}

func TestAFailureIsPutDownToItsPlugin(t *testing.T) {
	t.Parallel()
	r := serve(t, rowScenario(t), "--set", "environment.fail_at=7")
	r.finish(func() {})
	wantLines(t, r.get("/metrics"), `biotope_runs{state="failed"} 1`, `biotope_plugin_errors_total{path="environment",plugin="row"} 1`)
	if state := r.get("/api/state"); !strings.Contains(state, "told to fail") || r.interrupt() != 1 {
		t.Errorf("the state is %s, and the exit status %d", state, r.interrupt())
	}
}

func TestASweepShowsOnlyItsActiveRuns(t *testing.T) {
	t.Parallel()
	r := serve(t, sweep(t)...)
	first := r.get("/metrics")
	wantLines(t, first, `biotope_runs{state="running"} 1`, `biotope_runs{state="pending"} 3`)
	r.finish(func() {})
	last := r.get("/metrics")
	// Two runs take all 50 steps, and two fail in their seventh.
	wantLines(t, last, `biotope_runs{state="done"} 2`, `biotope_runs{state="failed"} 2`, `biotope_runs{state="pending"} 0`, `biotope_steps_total 114`)
	if strings.Count(first, "\nbiotope_run_step{") != 1 || strings.Contains(last, "run=") {
		t.Errorf("with one run active:\n%s\nand with none:\n%s", first, last)
	}
}

func sweep(t *testing.T) []string {
	return []string{rowScenario(t, "[sweep]", `"environment.fail_at" = [0, 7]`), "--replicates", "2", "--workers", "1"}
}

func TestAPausedRunCanBeInterrupted(t *testing.T) {
	t.Parallel()
	r := serve(t, rowScenario(t))
	if status := r.interrupt(); status != 1 || !strings.Contains(r.log.String(), "interrupted at step 1") {
		t.Errorf("exit status %d:\n%s", status, &r.log)
	}
}

func TestAStalledViewerCostsOneFrame(t *testing.T) {
	t.Parallel()
	r := serve(t, rowScenario(t), "--set", "output.scenes=0")
	viewer, err := net.Dial("tcp", strings.TrimPrefix(r.url, "http://"))
	must(t, err)
	defer func() { must(t, viewer.Close()) }()
	_, err = viewer.Write([]byte("GET /api/frame?run=out HTTP/1.1\r\nHost: localhost\r\n\r\n"))
	must(t, err)
	_, err = viewer.Read(make([]byte, 1)) // and never the rest
	must(t, err)
	r.post("/api/pace", `{"speed": 200}`) // slow enough to draw every step for a viewer who asks
	r.finish(func() {})
	wantLines(t, r.get("/metrics"), `biotope_environment_scenes_total{group="",run="out"} 1`)
}

func TestASlowedRunChartsItsSteps(t *testing.T) {
	t.Parallel()
	r := serve(t, rowScenario(t))
	r.post("/api/pace", `{"speed": 100}`)
	r.finish(func() {})
	var charts []figure.Panel
	must(t, json.Unmarshal([]byte(r.get("/api/charts?run=out")), &charts))
	// The half second has five snapshots by the clock. A busy machine may have to hurry through some steps.
	if steps := charts[0].Series[0].X; len(steps) < 12 {
		t.Errorf("of 50 steps, these are charted: %v", steps)
	}
}

func TestABusyPortIsRefusedBeforeTheRun(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer func() { must(t, taken.Close()) }()
	var out output
	dir := filepath.Join(t.TempDir(), "out")
	status := command(t.Context(), &out, "run", rowScenario(t), "--out", dir, "--listen", taken.Addr().String())
	if _, err := os.Stat(dir); status != 2 || err == nil || !strings.Contains(out.String(), "choose another port") {
		t.Errorf("exit status %d, folder error %v:\n%s", status, err, &out)
	}
}

// foragers are the arguments of a foraging run that takes a moment.
var foragers = []string{"benchmarks/foraging", "--set", "steps=600", "--set", "output.scenes=5", "--set", "record.measures.every=7"}

func TestWatchingChangesNoByte(t *testing.T) {
	t.Parallel()
	// The speakers' brain puts off work until it is read, which watching brings forward.
	speakers := []string{"benchmarks/vocal", "--set", "steps=120", "--set", "output.scenes=2"}
	for speed, args := range map[string][]string{"1500": foragers, "300": speakers} {
		t.Run(args[0], func(t *testing.T) {
			alone := t.TempDir()
			succeed(t, append([]string{"run", "--out", alone}, args...)...)
			r := serve(t, args...)
			r.post("/api/pace", `{"speed": `+speed+`}`)
			frames := map[string]bool{}
			r.finish(func() {
				r.get("/metrics")
				r.get("/api/charts?run=out")
				frames[r.get("/api/frame?run=out&agent=20")] = true
			})
			if len(frames) < 2 {
				t.Fatalf("the run was seen %d times", len(frames))
			}
			sameResults(t, alone, r.dir)
		})
	}
}

func sameResults(t *testing.T, a, b string) {
	t.Helper()
	tables, err := fs.Glob(os.DirFS(a), "tables/*")
	if err != nil || len(tables) == 0 {
		t.Fatal("there are no tables", err)
	}
	for _, name := range append(tables, "summary.json", "scenes.jsonl") {
		want, err := os.ReadFile(filepath.Join(a, name))
		must(t, err)
		if got, err := os.ReadFile(filepath.Join(b, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s differs when watched (%v)", name, err)
		}
	}
}
