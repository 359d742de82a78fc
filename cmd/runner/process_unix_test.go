//go:build unix

package main

import (
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/biotope/biotope/core/record"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// succeed runs a program to its end, and returns what it printed.
func succeed(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	c := exec.Command(program, args...)
	c.Env = append(os.Environ(), env...)
	out, err := c.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
	return string(out)
}

// A process is a program that a test has started, in a process group of its own.
type process struct {
	*exec.Cmd
	output bytes.Buffer
	ended  chan struct{}
}

func start(t *testing.T, env []string, program string, args ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.Command(program, args...), ended: make(chan struct{})}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), env...), &p.output, &p.output
	p.SysProcAttr, p.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	must(t, p.Start())
	go func() {
		defer close(p.ended)
		_ = p.Wait() // ProcessState has the outcome
	}()
	t.Cleanup(func() { p.stop(syscall.SIGKILL) })
	return p
}

func (p *process) over() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// stop signals the process, unless it has ended, and waits for it.
func (p *process) stop(signal os.Signal) {
	_ = p.Process.Signal(signal)
	<-p.ended
}

// await polls until something holds.
func await(t *testing.T, what string, pause time.Duration, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(4 * time.Minute); !holds(); time.Sleep(pause) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// launches returns how often a run has been started, or 0 if it has no manifest.
func launches(dir string) int {
	if m, err := record.ReadManifest(dir); err == nil {
		return len(m.Launches)
	}
	return 0
}

var resultFile = regexp.MustCompile(`(^|/)(tables/.*|population/.*|summary\.json)$`)

// sameResults checks that two folders have the same tables, populations and summaries, byte for byte.
func sameResults(t *testing.T, want, got string) {
	t.Helper()
	read := func(dir string) map[string][]byte {
		files := map[string][]byte{}
		must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
			if err == nil && !e.IsDir() && resultFile.MatchString(name) && !strings.Contains(name, "earlier/") {
				files[name], err = os.ReadFile(filepath.Join(dir, name))
				if strings.HasSuffix(name, ".json") { // saved agents name their brain as the scenario did
					files[name] = bytes.Replace(files[name], []byte(`"external/`), []byte(`"`), 1)
				}
			}
			return err
		}))
		return files
	}
	wanted, found := read(want), read(got)
	if len(wanted) != len(found) || len(wanted) < 2 {
		t.Errorf("there are %d files of results, and should be %d", len(found), len(wanted))
	}
	for name, data := range wanted {
		if !bytes.Equal(data, found[name]) {
			t.Errorf("%s differs", name)
		}
	}
}
