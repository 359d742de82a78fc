package record

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestTheRunnerHasTheBuildIDThatGoPrints(t *testing.T) {
	path, err := os.Executable()
	must(t, err)
	want, err := exec.Command("go", "tool", "buildid", path).Output()
	must(t, err)
	if got := runner(); got.BuildID != strings.TrimSpace(string(want)) {
		t.Errorf("got %+v, want the build ID %s", got, want)
	}
}

func TestAProgramWithoutABuildIDIsHashed(t *testing.T) {
	// The million letters are a test vector of FIPS 180-2.
	const want = "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0"
	if id, hash := identify(strings.NewReader(strings.Repeat("a", 1e6))); id != "" || hash != want {
		t.Errorf("got %q and %q", id, hash)
	}
}
