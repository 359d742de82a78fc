package main

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// A bench is the programs under test, and a folder for what they write.
type bench struct {
	forage, vocal, python string
	cpuTime               bool
	programs, dir         string
}

// A command is one call of a program. Its methods return changed copies.
type command struct {
	program  string // the runner if empty
	args     []string
	scenario string // if not empty, the command runs it
	sets     []string
	workers  int
	level    string // for BIOTOPE_CPU
	evolved  bool   // whether it reads the folder of bench.evolve
}

func scenario(name string) command { return command{scenario: name, workers: 1} }

func (c command) set(key string, value any) command {
	c.sets = append(slices.Clip(c.sets), fmt.Sprint(key, "=", value))
	return c
}

func (c command) with(args ...string) command {
	c.args = append(slices.Clip(c.args), args...)
	return c
}

func (c command) on(workers int) command {
	c.workers = workers
	return c
}

func (c command) plain() command {
	c.level = "generic"
	return c
}

// A cost is the time of a command, less that of another if it is given, for each unit of work.
type cost struct {
	command
	less     *command
	units    float64
	repeats  int  // of a command too brief to time once
	reported bool // the command prints its own time, as the foraging baseline does
}

//go:embed random_brain.py
var pythonBrain string

// install writes the plugin in Python, and builds the programs unless they were given.
func (b *bench) install(ctx context.Context) error {
	if b.python != "" {
		python, err := exec.LookPath(b.python)
		if err != nil {
			return err
		}
		script := "#!" + python + "\n" + pythonBrain
		if err := os.WriteFile(filepath.Join(b.dir, "biotope-plugin-python-random"), []byte(script), 0o755); err != nil {
			return err
		}
	}
	if b.programs != b.dir {
		return nil
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", b.dir, "github.com/biotope/biotope/cmd/...")
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%v: %w\n%s", build, err, out)
	}
	return nil
}

func (b *bench) evolvedDir() string { return filepath.Join(b.dir, "evolved") }

// evolve makes, once, a run whose agents can choose: trials of agents that cannot last far longer.
func (b *bench) evolve(ctx context.Context) error {
	if _, err := os.Stat(b.evolvedDir()); err == nil {
		return nil
	}
	const seed = 4 // the first in which they can by then
	_, _, err := b.run(ctx, foraging(usualAgents, usualHidden).set("seed", seed).set("analysis.comparison.repeats", 50), b.evolvedDir())
	return err
}

// measure returns a cost in seconds.
func (b *bench) measure(ctx context.Context, c cost) (float64, error) {
	if c.evolved {
		if err := b.evolve(ctx); err != nil {
			return 0, err
		}
	}
	total, out, err := b.time(ctx, c.command, max(c.repeats, 1))
	if err != nil {
		return 0, err
	}
	if c.reported {
		var report struct {
			Nanoseconds float64 `json:"ns_per_agent_step"`
		}
		if err := json.Unmarshal(out, &report); err != nil {
			return 0, fmt.Errorf("%s did not print its time as JSON: %w", c.program, err)
		}
		return report.Nanoseconds / 1e9, nil
	}
	var rest float64
	if c.less != nil {
		rest, _, err = b.time(ctx, *c.less, max(c.repeats, 1))
	}
	return (total - rest) / c.units, err
}

// time returns the mean seconds of some runs of a command, and what the last printed.
func (b *bench) time(ctx context.Context, c command, repeats int) (seconds float64, out []byte, err error) {
	dir := filepath.Join(b.dir, "out")
	for range repeats {
		var took time.Duration
		if err = os.RemoveAll(dir); err == nil {
			took, out, err = b.run(ctx, c, dir)
		}
		if err != nil {
			return 0, nil, err
		}
		seconds += took.Seconds() / float64(repeats)
	}
	return seconds, out, nil
}

func (b *bench) run(ctx context.Context, c command, dir string) (time.Duration, []byte, error) {
	if c.program == "" {
		c.program = b.programs + string(filepath.Separator) + "runner" // Join would drop a leading "."
	}
	if c.scenario != "" {
		c.args = append([]string{"run", c.scenario, "--quiet", "--out", dir, "--workers", strconv.Itoa(c.workers)}, c.args...)
	}
	for _, set := range c.sets {
		c = c.with("--set", set)
	}
	var out, log bytes.Buffer
	process := exec.CommandContext(ctx, c.program, c.args...)
	process.Stdout, process.Stderr = &out, &log
	if c.level != "" {
		process.Env = append(os.Environ(), "BIOTOPE_CPU="+c.level)
	}
	start := time.Now()
	if err := process.Run(); err != nil {
		return 0, nil, fmt.Errorf("%v: %w\n%s", process, err, &log)
	}
	took := time.Since(start)
	if b.cpuTime {
		took = process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	}
	return took, out.Bytes(), nil
}
