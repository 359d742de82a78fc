package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/cli"
	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/core/host/hosttest"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/sdk"
)

// typed runs a command line of the runner that must succeed.
func typed(t *testing.T, args ...string) {
	t.Helper()
	var log strings.Builder
	if status := cli.Run(t.Context(), args, &log, &log, plugins.All()...); status != 0 {
		t.Fatalf("runner %s gave the status %d:\n%s", strings.Join(args, " "), status, &log)
	}
}

// newProjects scaffolds a project for each role, in a folder whose name a shell would trip on.
func newProjects(t *testing.T, flags ...string) (parent string) {
	parent = filepath.Join(t.TempDir(), "it's $here")
	must(t, os.Mkdir(parent, 0o777))
	for _, role := range sdk.Roles {
		typed(t, append([]string{"plugin", "new", filepath.Join(parent, "my-"+string(role)), "--role", string(role), "--sdk", hosttest.Root}, flags...)...)
	}
	return parent
}

// tryProjects runs each project's scenario, and the brain in a shipped one that lesions it.
func tryProjects(t *testing.T, parent string, programs func(project string) string) {
	for _, role := range sdk.Roles {
		name := "my-" + string(role)
		project := filepath.Join(parent, name)
		path, folder := filepath.Join(project, "scenario.toml"), programs(project)
		typed(t, "run", path, "--plugin-dir", folder, "--set", "steps=5", "--quiet", "--out", filepath.Join(project, "out"))
		typed(t, "plugin", "check", name, "--plugin-dir", folder)
		if role == sdk.RoleBrain {
			src, err := scenario.Open(filepath.Join(hosttest.Root, "scenarios", "foraging.toml"))
			must(t, err)
			src, err = src.Set("agents.foragers.brain.plugin=" + name)
			must(t, err)
			execute(t, miniature(t, src, outside(t, plugins.All(), folder)), 1).value(t, "pil.accuracy")
		}
	}
}

func TestNewPythonProjectsWork(t *testing.T) {
	t.Parallel()
	tryProjects(t, newProjects(t, "--lang", "python", "--python", hosttest.Python(t)), func(project string) string { return project })
}

func TestNewGoProjectsWork(t *testing.T) {
	t.Parallel()
	parent := newProjects(t, "--lang", "go")
	// Linking is slow, so the brain's project takes in the others' sources, and one program serves all four.
	project := filepath.Join(parent, "my-brain")
	main := filepath.Join(project, "cmd", host.Prefix+"my-brain", "main.go")
	text, err := os.ReadFile(main)
	must(t, err)
	for _, role := range []string{"environment", "evolution", "analysis"} {
		must(t, os.Mkdir(filepath.Join(project, role), 0o777))
		must(t, os.Link(filepath.Join(parent, "my-"+role, "plugin.go"), filepath.Join(project, role, "plugin.go")))
		text = regexp.MustCompile(`plugin "example.org/my-brain"`).ReplaceAll(text, []byte(`$0; `+role+` "example.org/my-brain/`+role+`"`))
		text = regexp.MustCompile(`plugin\.Plugin`).ReplaceAll(text, []byte(`$0, `+role+`.Plugin`))
	}
	must(t, os.WriteFile(main, text, 0o666))
	for _, args := range [][]string{{"build", "./cmd/" + host.Prefix + "my-brain"}, {"test", "-vet=off", "."}, {"list", "-deps", "./cmd/runner"}} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = project
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", args[0], err, output)
		}
	}
	tryProjects(t, parent, func(string) string { return project })
}
