package scaffold

import (
	"cmp"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/biotope/biotope/core/host"
)

func (p Project) pythonFiles(ctx context.Context) ([]file, error) {
	source := ""
	if p.SDK != "" {
		source = filepath.Join(p.SDK, "sdk", "python", "src")
	}
	python, err := p.interpreter(ctx, source)
	if err != nil {
		return nil, err
	}
	launcher := file{name: host.Prefix + p.Name(), executable: true, text: shellLauncher(python, source)}
	if runtime.GOOS == "windows" {
		launcher.name, launcher.text = launcher.name+".cmd", batchLauncher(python, source)
	}
	return []file{launcher, {name: "plugin.py", template: "python/" + string(p.Role)}, {name: "test_plugin.py", template: "python/test"}}, nil
}

// interpreter returns the full path of the Python to use, once it has shown that it can import the SDK.
func (p Project) interpreter(ctx context.Context, source string) (string, error) {
	const probe = "import sys; sys.path[:1] = filter(None, sys.argv[1:]); from biotope import serve; print(sys.executable)"
	python := cmp.Or(p.Python, "python3")
	if runtime.GOOS == "windows" {
		python = cmp.Or(p.Python, "python")
	}
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, python, "-c", probe, source)
	cmd.Stderr = &complaint
	path, err := cmd.Output()
	if err == nil {
		return strings.TrimSpace(string(path)), nil
	}
	lines := strings.Split(strings.TrimSpace(complaint.String()), "\n")
	return "", fmt.Errorf("%s cannot import the package biotope: %s\ninstall it with `%[1]s -m pip install %[3]s`, or name another interpreter with --python",
		python, cmp.Or(lines[len(lines)-1], err.Error()), quote(filepath.Join(cmp.Or(p.SDK, "CHECKOUT"), "sdk", "python")))
}

func shellLauncher(python, source string) string {
	text := "#!/bin/sh\n# Starts plugin.py with the Python that this project was made for. To install it, link to this file.\n"
	if source != "" {
		text += "export PYTHONPATH=" + quote(source) + `"${PYTHONPATH:+:$PYTHONPATH}"` + "\n"
	}
	return text + "exec " + quote(python) + ` "$(dirname "$(readlink -f "$0")")/plugin.py"` + "\n"
}

func batchLauncher(python, source string) string {
	literal := strings.NewReplacer("%", "%%").Replace
	text := "@echo off\r\nrem Starts plugin.py with the Python that this project was made for.\r\n"
	if source != "" {
		text += `set "PYTHONPATH=` + literal(source) + `;%PYTHONPATH%"` + "\r\n"
	}
	return text + `"` + literal(python) + `" "%~dp0plugin.py"` + "\r\n"
}
