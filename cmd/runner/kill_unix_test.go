//go:build unix

package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/cpu"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/internal/installed"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/sdk"
)

// kills returns how often each run is killed, and whether BIOTOPE_KILLS asked for that.
func kills() (int, bool) {
	if n, err := strconv.Atoi(os.Getenv("BIOTOPE_KILLS")); err == nil {
		return n, true
	}
	return 2, false
}

// world returns the small scenario of an environment, and its steps.
func world(t *testing.T, environment string) (string, int64) {
	t.Helper()
	path := filepath.Join("testdata", "worlds", environment+".toml")
	src, err := scenario.Open(path)
	must(t, err)
	return path, src.Tree.Get("steps").Int
}

// survive kills a run at random moments and resumes it, each time on other kernels and workers, and
// then compares it with an unbroken run of another scenario file, or of the same. Whenever the run
// ends it is extended by more, so that kills fall in mid-run and among its last writes on any machine.
func survive(t *testing.T, env []string, path, unbroken string, stride int64) {
	t.Helper()
	kernels := []string{"generic", ""}
	if cpu.X86.HasAVX2 {
		kernels = append(kernels, "avx2")
	}
	dir, steps, extension := filepath.Join(t.TempDir(), "killed"), stride, int64(0)
	command := func() []string {
		if launches(dir) == 0 {
			return []string{"run", path, "--out", dir, "--set", "output.checkpoint_seconds=0.002", "--set", "output.scenes=2"}
		}
		return []string{"resume", dir, "--steps", strconv.FormatInt(steps, 10)}
	}
	random := rand.New(rand.NewPCG(1, uint64(stride)))
	left, _ := kills()
	for round := 0; left > 0; round++ {
		before := launches(dir)
		p := start(t, append(env, "BIOTOPE_CPU="+kernels[round%len(kernels)]), "runner", append(command(), "--workers", strconv.Itoa(1+round%2))...)
		// Most kills wait for a checkpoint, so that the run gains ground on a busy machine too.
		if round%8 != 7 {
			await(t, "the run to start", time.Millisecond, func() bool { return p.over() || launches(dir) > before })
		}
		if old := checkpoints(dir); round%4 != 3 {
			await(t, "a checkpoint", time.Millisecond, func() bool { return p.over() || checkpoints(dir) != old })
		}
		time.Sleep(time.Duration(random.Float64() * random.Float64() * float64(30*time.Millisecond)))
		if p.stop(syscall.SIGKILL); p.ProcessState.ExitCode() > 0 {
			t.Fatalf("round %d: %s", round, &p.output)
		} else if !p.ProcessState.Success() {
			left--
		}
		if m, err := record.ReadManifest(dir); err == nil && m.Status == record.Done {
			extension += stride
			steps += extension
		}
	}
	succeed(t, env, "runner", command()...)
	want := filepath.Join(t.TempDir(), "unbroken")
	succeed(t, nil, "runner", "run", unbroken, "--out", want, "--set", "output.scenes=0", "--set", "steps="+strconv.FormatInt(steps, 10))
	sameResults(t, want, dir)
	m, err := record.ReadManifest(dir)
	must(t, err)
	midway := slices.DeleteFunc(m.Launches, func(l record.Launch) bool { return l.FromStep%stride == 0 })
	t.Logf("%d steps; %d launches went on from a checkpoint in mid-run", steps, len(midway))
	if n, _ := kills(); len(midway) < n/10 {
		t.Error("too few kills fell in mid-run to show anything")
	}
}

func checkpoints(dir string) string {
	names, _ := filepath.Glob(filepath.Join(dir, "checkpoint", "*.checkpoint"))
	return strings.Join(names, " ")
}

func environments() (names []string) {
	for _, p := range plugins.All() {
		if p.Role == sdk.RoleEnvironment {
			names = append(names, p.Name)
		}
	}
	return names
}

func TestEveryEnvironmentSurvivesKills(t *testing.T) {
	for _, name := range environments() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path, steps := world(t, name)
			survive(t, nil, path, path, steps)
		})
	}
}

var pluginName = regexp.MustCompile(`(?m)((?:^environment|brain|evolution) = (?:\{ plugin = )?")`)

// served writes a copy of a scenario in which the world's plugins run in another process.
func served(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	path = filepath.Join(t.TempDir(), "served.toml")
	must(t, os.WriteFile(path, pluginName.ReplaceAll(text, []byte("${1}external/")), 0o666))
	return path
}

func TestPluginsOutOfProcess(t *testing.T) {
	t.Parallel()
	bin := t.TempDir()
	succeed(t, nil, "go", "build", "-o", bin, "../biotope-plugin-builtin")
	// A killed runner cannot remove its plugins' sockets.
	scratch, err := os.MkdirTemp("", "kills")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(scratch)) })
	env := []string{"BIOTOPE_PLUGIN_PATH=" + bin, "TMPDIR=" + scratch}

	names := []string{"forage-torus"}
	if _, thorough := kills(); thorough {
		names = environments()
	}
	for _, name := range names {
		t.Run(name+" survives kills", func(t *testing.T) {
			t.Parallel()
			path, steps := world(t, name)
			survive(t, slices.Clone(env), served(t, path), path, steps)
		})
	}

	t.Run("SIGTERM to every process leaves a checkpoint", func(t *testing.T) {
		path, _ := world(t, "forage-torus")
		dir := filepath.Join(t.TempDir(), "run")
		p := start(t, env, "runner", "run", served(t, path), "--out", dir, "--set", "steps=1e9")
		await(t, "the run to start", time.Millisecond, func() bool { return p.over() || launches(dir) > 0 })
		// Plugins have process groups of their own, which a batch system signals as well.
		children := strings.Fields(succeed(t, nil, installed.Program(t, "pgrep"), "-P", strconv.Itoa(p.Process.Pid)))
		for _, child := range children {
			pid, err := strconv.Atoi(child)
			must(t, err)
			must(t, syscall.Kill(pid, syscall.SIGTERM))
		}
		must(t, syscall.Kill(-p.Process.Pid, syscall.SIGTERM))
		if <-p.ended; p.ProcessState.ExitCode() != 1 || !strings.Contains(p.output.String(), "runner resume") {
			t.Fatalf("%v: %s", p.ProcessState, &p.output)
		}
		m, err := record.ReadManifest(dir)
		must(t, err)
		c, err := record.ReadCheckpoint(dir, func(line string) { t.Error(line) })
		must(t, err)
		if m.Status != record.Interrupted || c.World.Step != m.Step {
			t.Errorf("the run is %s at step %d, with a checkpoint of step %d", m.Status, m.Step, c.World.Step)
		}
	})
}

// Kills fall among many short runs, their hurried writes, and the pooling.
func TestSweepSurvivesKills(t *testing.T) {
	t.Parallel()
	path, _ := world(t, "flocking")
	left, _ := kills()
	want, dir := filepath.Join(t.TempDir(), "unbroken"), filepath.Join(t.TempDir(), "killed")
	run := []string{
		"run", path, "--replicates", strconv.Itoa(4 + left), "--set", `sweep."environment.sight"=[3, 4, 5]`,
		"--set", "steps=100", "--set", "output.checkpoint_seconds=0.002", "--set", "output.scenes=0", "--out",
	}
	succeed(t, nil, "runner", append(run, want)...)
	random := rand.New(rand.NewPCG(2, 2))
	for round, args := 0, slices.Concat(run, []string{dir}); round < left; round, args = round+1, []string{"resume", dir} {
		p := start(t, nil, "runner", args...)
		await(t, "the sweep to start", time.Millisecond, func() bool { return p.over() || launches(dir) > round })
		time.Sleep(time.Duration(random.Float64() * float64(60*time.Millisecond)))
		if p.stop(syscall.SIGKILL); p.ProcessState.ExitCode() > 0 {
			t.Fatalf("round %d: %s", round, &p.output)
		}
	}
	succeed(t, nil, "runner", "resume", dir)
	sameResults(t, want, dir)
}

// A limit on the size of files stands in for a full disk: writes fail part of the way through.
func TestFullDiskIsResumable(t *testing.T) {
	t.Parallel()
	path, _ := world(t, "flocking")
	for _, replicates := range []string{"1", "2"} {
		want, dir := filepath.Join(t.TempDir(), "roomy"), filepath.Join(t.TempDir(), "full")
		run := []string{"run", path, "--replicates", replicates, "--set", "steps=800", "--set", "output.checkpoint_seconds=0.002", "--set", "output.scenes=0", "--out"}
		p := start(t, nil, "sh", slices.Concat([]string{"-c", `ulimit -f 60 && exec runner "$@"`, "sh"}, run, []string{dir})...)
		if <-p.ended; p.ProcessState.ExitCode() != 1 || !strings.Contains(p.output.String(), "there is no room for the results; make some, then: runner resume "+dir+"\n") {
			t.Fatalf("%v: %s", p.ProcessState, &p.output)
		}
		succeed(t, nil, "runner", "resume", dir)
		succeed(t, nil, "runner", append(run, want)...)
		sameResults(t, want, dir)
	}
}

func TestTwoRunnersCannotWriteOneFolder(t *testing.T) {
	t.Parallel()
	path, _ := world(t, "flocking")
	dir := filepath.Join(t.TempDir(), "sweep")
	first := start(t, nil, "runner", "run", path, "--out", dir, "--replicates", "2", "--workers", "1", "--set", "steps=1e9", "--set", "record={}")
	await(t, "a run to start", time.Millisecond, func() bool { return first.over() || launches(filepath.Join(dir, "runs", "r001")) > 0 })
	must(t, first.Process.Signal(syscall.SIGSTOP)) // it keeps its locks, and uses no time
	for _, args := range [][]string{{"resume", dir}, {"resume", dir, "--shard", "1/2"}, {"pool", dir}, {"resume", filepath.Join(dir, "runs", "r001")}} {
		second := start(t, nil, "runner", args...)
		if <-second.ended; second.ProcessState.ExitCode() != 2 || !strings.Contains(second.output.String(), "another runner is writing") {
			t.Errorf("%v: %v: %s", args, second.ProcessState, &second.output)
		}
	}
	for _, want := range []string{"2 runs: 1 running, 1 waiting", "2 runs: 1 killed, 1 waiting"} {
		if status := succeed(t, nil, "runner", "status", dir); !strings.Contains(status, want) {
			t.Errorf("the status lacks %q:\n%s", want, status)
		}
		first.stop(syscall.SIGKILL)
	}
}
