package record

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"regexp"
	"runtime"
	"runtime/debug"
	"sync"

	"github.com/biotope/biotope/sdk/vec"
)

// Version returns the version of this module in the running program.
func Version() string {
	const module = "github.com/biotope/biotope"
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == module {
				return m.Version
			}
		}
	}
	return "(devel)"
}

// CPU names the platform, and the kernels in use.
func CPU() string { return runtime.GOOS + "/" + runtime.GOARCH + " " + vec.InUse().String() }

// runner identifies the running program; by its version alone, if it cannot read itself.
var runner = sync.OnceValue(func() Program {
	p := Program{Name: "runner", Version: Version()}
	path, _ := os.Executable()
	if file, err := os.Open(path); err == nil {
		defer file.Close()
		p.BuildID, p.Hash = identify(file)
	}
	return p
})

// identify returns the build ID of a Go executable, or its SHA-256 if it was linked without one. The ID
// ends in the go command's own hash of the file, and hashing it again would take longer than a short run.
func identify(file io.Reader) (buildID, hash string) {
	head, err := io.ReadAll(io.LimitReader(file, 32<<10)) // where the linker puts the ID on every platform
	if id := regexp.MustCompile(`(?:Go\x00\x00|Go build ID: ")([\w-]{20}(?:/[\w-]{20}){3})`).FindSubmatch(head); id != nil {
		return string(id[1]), ""
	}
	sum := sha256.New()
	sum.Write(head)
	if _, rest := io.Copy(sum, file); err != nil || rest != nil {
		return "", ""
	}
	return "", hex.EncodeToString(sum.Sum(nil))
}
