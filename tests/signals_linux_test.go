package tests

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/biotope/biotope/core/host/hosttest"
	"github.com/biotope/biotope/core/record"
)

// A job is a runner in a process group of its own, whose plugin has reached step 20.
type job struct {
	*exec.Cmd
	plugin    int
	out, temp string
}

func startJob(t *testing.T, language, then string) job {
	programs := hosttest.Script(t, t.TempDir(), "frail", `"$self"; exit`) // a launcher that stays between the two
	if language == "python" {
		programs = hosttest.PythonFile(t, "frail", "tests/testdata/python/twins.py")
	}
	self, err := os.Executable()
	must(t, err)
	args, out := frailRun(t, programs, then)
	j := job{Cmd: exec.Command(self, args...), out: out}
	j.temp, err = os.MkdirTemp("/tmp", "job") // short enough for a socket
	must(t, err)
	j.Env, j.SysProcAttr = append(os.Environ(), beRunner+"=1", "TMPDIR="+j.temp), &syscall.SysProcAttr{Setpgid: true}
	log, err := j.StderrPipe()
	must(t, err)
	must(t, j.Start())
	t.Cleanup(func() { _, _ = j.Process.Kill(), os.RemoveAll(j.temp) })
	line, err := bufio.NewReader(log).ReadString('\n')
	must(t, err)
	if _, err := fmt.Sscanf(line, "biotope-plugin-frail: pid %d", &j.plugin); err != nil {
		t.Fatalf("the runner printed %q", line)
	}
	go func() { _, _ = io.Copy(io.Discard, log) }()
	return j
}

// leavesNothing waits for the plugin to go, and looks for what it may have left.
func (j job) leavesNothing(t *testing.T) {
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", j.plugin)); err != nil || strings.Contains(string(stat), ") Z ") {
			break
		} else if time.Since(start) > 20*time.Second {
			t.Fatalf("the plugin has outlived the runner: %v", syscall.Kill(j.plugin, syscall.SIGKILL))
		}
	}
	if left, err := os.ReadDir(j.temp); err != nil || len(left) > 0 {
		t.Errorf("the temporary folder holds %v: %v", left, err)
	}
}

func TestSignals(t *testing.T) {
	t.Parallel()
	for _, language := range []string{"go", "python"} {
		t.Run(language+"/kill", func(t *testing.T) {
			j := startJob(t, language, "hang")
			maps, err := os.ReadFile(fmt.Sprintf("/proc/%d/maps", j.plugin))
			if must(t, err); !strings.Contains(string(maps), "/memfd:biotope (deleted)") {
				t.Error("the plugin should share memory that has no name, so that it goes with the processes")
			}
			must(t, j.Process.Kill())
			_ = j.Wait() // it was killed
			j.leavesNothing(t)
		})
		t.Run(language+"/stop", func(t *testing.T) {
			j := startJob(t, language, "")
			// As a batch system does, signal the plugin as well as the runner's group.
			must(t, syscall.Kill(j.plugin, syscall.SIGINT))
			must(t, syscall.Kill(j.plugin, syscall.SIGTERM))
			must(t, syscall.Kill(-j.Process.Pid, map[string]syscall.Signal{"go": syscall.SIGINT, "python": syscall.SIGTERM}[language]))
			_ = j.Wait() // its status says that it was interrupted
			j.leavesNothing(t)
			manifest, err := record.ReadManifest(j.out)
			must(t, err)
			if _, err := record.ReadCheckpoint(j.out, func(string) {}); err != nil || manifest.Status != record.Interrupted {
				t.Errorf("the run is %s (%s), and its checkpoint gives: %v", manifest.Status, manifest.Error, err)
			}
		})
	}
}
