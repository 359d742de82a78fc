// Package installed finds the other programs that some tests need.
package installed

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of the first of the names that is on PATH. If none is, it skips the
// test, or fails it when CI is set.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must install %s", names[0])
	}
	t.Skipf("%s is not installed", names[0])
	return ""
}
