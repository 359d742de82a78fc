// Package hosttest installs plugin programs for tests.
package hosttest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/sdk/proto"
)

// Serving reports whether this test binary was started as a plugin program.
func Serving() bool { return os.Getenv(proto.Handshake.MagicCookieKey) != "" }

// Script installs a shell script as a program in a folder, and returns the folder. In the script,
// $self is the test binary.
func Script(t testing.TB, folder, name, script string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("it needs a POSIX shell")
	}
	self, err := os.Executable()
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, host.Prefix+name), []byte("#!/bin/sh\nself='"+self+"'\n"+script+"\n"), 0o777)
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

// Self installs the test binary as a program in a new folder, and returns the folder.
func Self(t testing.TB, name string) string {
	t.Helper()
	return Script(t, t.TempDir(), name, `exec "$self"`)
}

// Root is the top of the repository. Tests start in a folder below it.
var Root = func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
}()

var python = sync.OnceValue(func() string {
	const probe = "import importlib.util as u; assert all(map(u.find_spec, ['grpc', 'google.protobuf', 'numpy', 'scipy', 'cryptography']))"
	for _, name := range []string{os.Getenv("BIOTOPE_PYTHON"), "python3", "/usr/bin/python3"} {
		if path, err := exec.LookPath(name); err == nil && exec.Command(path, "-c", probe).Run() == nil {
			return path
		}
	}
	return ""
})

// Python returns an interpreter with what the SDK and the examples need. Without one the test is
// skipped, or fails if CI is set.
func Python(t testing.TB) string {
	t.Helper()
	if python() == "" {
		end := t.Skip
		if os.Getenv("CI") != "" {
			end = t.Fatal
		}
		end("it needs a Python with grpcio, protobuf, numpy, scipy and cryptography; BIOTOPE_PYTHON may name one")
	}
	return python()
}

// PythonFile installs a file, named from the top of the repository, as a program in a new folder,
// and returns the folder.
func PythonFile(t testing.TB, name, file string) string {
	t.Helper()
	script := "OPENBLAS_NUM_THREADS=1 PYTHONPATH='" + filepath.Join(Root, "sdk/python/src") + "' exec '" + Python(t) + "' '" + filepath.Join(Root, file) + "'"
	return Script(t, t.TempDir(), name, script)
}
