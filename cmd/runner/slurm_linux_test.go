package main

import (
	"crypto/rand"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/internal/installed"
)

func freePort(t *testing.T) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer l.Close()
	_, port, err := net.SplitHostPort(l.Addr().String())
	must(t, err)
	return port
}

// startSlurm starts a cluster of the test's own, and returns the environment that leads to it.
func startSlurm(t *testing.T) []string {
	t.Helper()
	munged, control, node := installed.Program(t, "munged"), installed.Program(t, "slurmctld"), installed.Program(t, "slurmd")
	installed.Program(t, "sbatch")
	dir, err := os.MkdirTemp("", "slurm") // short enough for a socket's name
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.Chmod(dir, 0o755))
	host, err := os.Hostname()
	must(t, err)
	host, _, _ = strings.Cut(host, ".")
	me, err := user.Current()
	must(t, err)
	variables := map[string]string{"DIR": dir, "HOST": host, "USER": me.Username, "CONTROL_PORT": freePort(t), "NODE_PORT": freePort(t)}
	text, err := os.ReadFile("testdata/slurm.conf")
	must(t, err)
	in := func(name string) string { return filepath.Join(dir, name) }
	must(t, os.WriteFile(in("slurm.conf"), []byte(os.Expand(string(text), func(name string) string { return variables[name] })), 0o644))
	must(t, os.WriteFile(in("munge.key"), []byte(rand.Text()+rand.Text()), 0o600))
	must(t, os.Mkdir(in("state"), 0o700))
	must(t, os.Mkdir(in("spool"), 0o755))
	env := []string{"SLURM_CONF=" + in("slurm.conf")}

	daemon := func(program string, args ...string) {
		p := start(t, env, program, args...)
		t.Cleanup(func() {
			if p.stop(syscall.SIGTERM); t.Failed() {
				t.Logf("%s:\n%s", program, &p.output)
			}
		})
	}
	daemon(munged, "--foreground", "--socket="+in("munge.sock"), "--key-file="+in("munge.key"), "--pid-file="+in("munge.pid"), "--seed-file="+in("munge.seed"))
	await(t, "munged", 20*time.Millisecond, func() bool { _, err := os.Stat(in("munge.sock")); return err == nil })
	daemon(control, "-D")
	daemon(node, "-D")
	await(t, "an idle node", 200*time.Millisecond, func() bool {
		c := exec.Command("sinfo", "--noheader", "--format=%t")
		c.Env = append(os.Environ(), env...)
		out, _ := c.Output() // it fails until the controller is up
		return strings.TrimSpace(string(out)) == "idle"
	})
	t.Cleanup(func() {
		succeed(t, env, "scancel", "--signal=KILL", "--full", "--state=RUNNING", "--user="+me.Username)
		succeed(t, env, "scancel", "--user="+me.Username)
		awaitJobs(t, env)
	})
	return env
}

func awaitJobs(t *testing.T, env []string) {
	t.Helper()
	await(t, "the jobs to end", 300*time.Millisecond, func() bool { return succeed(t, env, "squeue", "--noheader") == "" })
}

// One task is pre-empted, and another is warned of its time limit. Both must go on from checkpoints.
func TestSlurmGivesTheSameTables(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits half a minute for Slurm")
	}
	t.Parallel()
	env := startSlurm(t)
	path, _ := world(t, "flocking")
	// Task 0 has the runs 0 and 3, and task 1 the runs 1 and 4. The first two are the long ones.
	sweep := []string{path, "--set", "sweep.steps=[200_000, 200_001, 10, 11, 12]", "--set", "record={ measures = { every = 5000 } }", "--set", "output.scenes=0"}
	want, dir := filepath.Join(t.TempDir(), "local"), filepath.Join(t.TempDir(), `it's a "shared" $folder; 100%`)
	out := succeed(t, env, "runner", append([]string{"submit", "--out", dir, "--tasks", "5", "--partition", "short", "--time", "30"}, sweep...)...)
	job := regexp.MustCompile(`5 runs as job (\d+), in 3 tasks`).FindStringSubmatch(out) // MaxArraySize is 3
	if job == nil {
		t.Fatal(out)
	}
	if facts := succeed(t, env, "squeue", "--noheader", "--format=%P %l", "--jobs="+job[1]); !strings.HasPrefix(facts, "short 30:00") {
		t.Errorf("the job has the partition and time %s", facts)
	}
	var long [2]string
	stops := [2][]string{{"scontrol", "requeue", job[1] + "_0"}, {"scancel", "--batch", "--signal=USR1", job[1] + "_1"}}
	await(t, "the long runs to start", 5*time.Millisecond, func() bool {
		for task, stop := range stops {
			found, _ := filepath.Glob(filepath.Join(dir, "runs", "steps-20000"+strconv.Itoa(task)+"_*"))
			if long[task] == "" && len(found) == 1 && launches(found[0]) > 0 {
				long[task] = found[0]
				succeed(t, env, stop[0], stop[1:]...)
			}
		}
		return long[0] != "" && long[1] != ""
	})
	awaitJobs(t, env)

	succeed(t, nil, "runner", append([]string{"run", "--out", want}, sweep...)...)
	sameResults(t, want, dir)
	for _, run := range long {
		m, err := record.ReadManifest(run)
		must(t, err)
		if len(m.Launches) != 2 || m.Launches[1].FromStep == 0 {
			t.Errorf("%s did not go on from a checkpoint: %+v", filepath.Base(run), m.Launches)
		}
	}
	logs, _ := filepath.Glob(filepath.Join(dir, "slurm", "*_pool.log"))
	if text, _ := os.ReadFile(strings.Join(logs, "")); !strings.HasSuffix(string(text), "Report: report.html\n") {
		t.Errorf("the last job printed %q", text)
	}
}
