package scaffold

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/biotope/biotope/core/host"
)

const module = "github.com/biotope/biotope"

func (p Project) goFiles(context.Context) ([]file, error) {
	files := []file{
		{name: "plugin.go", template: "go/" + string(p.Role)},
		{name: "plugin_test.go", template: "go/test"},
		{name: "cmd/" + host.Prefix + p.Name() + "/main.go", template: "go/program"},
		{name: "cmd/runner/main.go", template: "go/runner"},
	}
	heading := "module example.org/" + p.Name()
	if p.SDK == "" {
		if !strings.HasPrefix(p.Version, "v") || strings.Contains(p.Version, "+") {
			return nil, errors.New("this runner is not of a published version, so a Go project needs its source: add --sdk PATH, the checkout of Biotope")
		}
		return append(files, file{name: "go.mod", text: heading + "\n"}), nil
	}
	// With the checkout's own requirements and sums, the project builds from what is downloaded already.
	mod, err := os.ReadFile(filepath.Join(p.SDK, "go.mod"))
	if err != nil {
		return nil, err
	}
	sums, err := os.ReadFile(filepath.Join(p.SDK, "go.sum"))
	text := strings.Replace(string(mod), "module "+module, heading, 1) + fmt.Sprintf("\nrequire %s v0.0.0\n\nreplace %[1]s => %q\n", module, p.SDK)
	return append(files, file{name: "go.mod", text: text}, file{name: "go.sum", text: string(sums)}), err
}

// fetchModule has the project require the version of Biotope that the runner was built from.
func (p Project) fetchModule(ctx context.Context) error {
	for _, arguments := range [][]string{{"get", module + "@" + p.Version}, {"mod", "tidy"}} {
		cmd := exec.CommandContext(ctx, "go", arguments...)
		cmd.Dir = p.Folder
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%sgo %s: %w\nto use a checkout of Biotope instead, add --sdk PATH", output, strings.Join(arguments, " "), err)
		}
	}
	return nil
}
