package tests

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/cli"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/scenarios"
)

// fixture is the one file of the repository, besides the scenarios, that a page runs.
const fixture = "tests/experiments/testdata/fixture.toml"

var (
	fence      = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```")
	code       = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	fileName   = regexp.MustCompile(`^# (\S+\.toml)`)
	command    = regexp.MustCompile(`^(?:\w+=\S+ )?(?:runner|go run \./cmd/runner) (.*?)(?: > (\S+))?(?: +#.*)?$`)
	word       = regexp.MustCompile(`(?:'[^']*'|[^' ])+`)
	inlineLink = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)
)

// markdown reads the repository's pages, by their path from its root.
func markdown(t *testing.T) map[string]string {
	pages := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(".."), ".", func(name string, e fs.DirEntry, err error) error {
		if err == nil && e.IsDir() && (name == "runs" || name == "dist" || strings.HasPrefix(name, ".") && name != ".") {
			return fs.SkipDir
		}
		if err == nil && strings.HasSuffix(name, ".md") {
			pages[name] = repositoryFile(t, name)
		}
		return err
	}))
	return pages
}

func TestLinksLeadSomewhere(t *testing.T) {
	for name, page := range markdown(t) {
		for _, link := range inlineLink.FindAllStringSubmatch(code.ReplaceAllString(page, ""), -1) {
			if _, err := os.Stat(filepath.Join("..", filepath.Dir(name), link[1])); err != nil {
				t.Errorf("%s links to %s, which is not there", name, link[1])
			}
		}
	}
}

// Each page is followed from top to bottom in a folder of its own, with its runs made tiny. A TOML
// block whose first line names a file is saved under that name. The plugin tutorial has its own tests.
func TestTheManualWorks(t *testing.T) {
	t.Setenv("PATH", "") // so that `submit` finds no cluster
	for name, page := range markdown(t) {
		if name != "README.md" && !strings.HasPrefix(name, "docs/") || name == "docs/plugins.md" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			must(t, os.CopyFS(filepath.Join(dir, "scenarios"), scenarios.Files))
			must(t, os.MkdirAll(filepath.Join(dir, filepath.Dir(fixture)), 0o777))
			must(t, os.WriteFile(filepath.Join(dir, fixture), []byte(repositoryFile(t, fixture)), 0o666))
			t.Chdir(dir)
			for _, block := range fence.FindAllStringSubmatch(page, -1) {
				switch block[1] {
				case "toml":
					tryScenario(t, block[2])
				case "sh":
					for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", " ")) {
						tryCommand(t, strings.TrimSpace(line))
					}
				}
			}
		})
	}
}

func tryScenario(t *testing.T, text string) {
	name := "example.toml"
	if m := fileName.FindStringSubmatch(text); m != nil {
		name = m[1]
	}
	must(t, os.WriteFile(name, []byte(text), 0o666))
	tryCommand(t, "runner run "+name+" --out "+strings.ReplaceAll(t.TempDir(), " ", "' '"))
}

func tryCommand(t *testing.T, line string) {
	m := command.FindStringSubmatch(line)
	if m == nil {
		return
	}
	args := word.FindAllString(m[1], -1)
	for i := range args {
		args[i] = strings.ReplaceAll(args[i], "'", "")
	}
	out := runner(t, shrink(t, args)...)
	if m[2] != "" {
		must(t, os.MkdirAll(filepath.Dir(m[2]), 0o777))
		must(t, os.WriteFile(m[2], out, 0o666))
	}
}

func runner(t *testing.T, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := cli.Run(t.Context(), args, &stdout, &stderr, plugins.All()...); status != 0 {
		t.Fatalf("runner %.300s: status %d\n%s", strings.Join(args, " "), status, &stderr)
	}
	return stdout.Bytes()
}

// shrink makes a command quick, once its scenario has passed as written.
func shrink(t *testing.T, args []string) []string {
	args = slices.DeleteFunc(args, func(arg string) bool { return arg == "--check" || arg == "--paused" })
	var settings []string
	for i, arg := range args {
		if small, ok := map[string]string{"--listen": "127.0.0.1:0", "--linger": "0s", "--steps": "30"}[arg]; ok {
			args[i+1] = small
		} else if arg == "--set" || arg == "--seed" || arg == "--replicates" {
			settings = append(settings, arg, args[i+1])
		}
	}
	name, keys := args[min(1, len(args)-1)], []string{"steps", "environment", "agents", "analysis", "change"}
	switch {
	case args[0] == "submit":
		return append(args, "--dry-run")
	case args[0] == "analyze" && len(args) > 2 && !strings.HasPrefix(args[2], "-"):
		name, keys = args[2], []string{"analysis"}
	case args[0] != "run":
		return args
	}
	text := runner(t, append([]string{"validate", "--resolved", name}, settings...)...)
	src, err := scenario.Read(bytes.NewReader(text), name, "")
	must(t, err)
	small := miniature(t, src, scenario.Linked(plugins.All())).Resolved
	for _, c := range scenario.Differences("", src.Tree, small, 0) {
		if path := strings.Join(c.Keys, "."); slices.Contains(keys, c.Keys[0]) {
			args = append(args, "--set", fmt.Sprintf("%s=%s", path, c.To))
		}
	}
	if args[0] == "run" && src.Tree.Get("replicates").Int > 2 {
		args = append(args, "--set", "replicates=2")
	}
	return append(args, "--quiet")
}
