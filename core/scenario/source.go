package scenario

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/biotope/biotope/sdk/param"
)

// maxFileSize bounds a scenario file, in bytes.
const maxFileSize = 256 << 10

// A Source is a scenario as written: parsed, but not yet checked.
type Source struct {
	Name string // the file's name, for messages
	Dir  string // what its relative paths start from
	Tree param.Value
	// Begun says that it is the scenario of a run folder. What that run started from may then be gone,
	// as on another machine, and only starting over needs it.
	Begun bool
}

// Open reads a scenario file.
func Open(path string) (Source, error) {
	f, err := os.Open(path)
	if err != nil {
		return Source{}, err
	}
	defer f.Close()
	return Read(f, path, filepath.Dir(path))
}

// Read parses a scenario in UTF-8, or in UTF-16 with a byte order mark.
func Read(r io.Reader, name, dir string) (Source, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return Source{}, fmt.Errorf("%s: %w", name, err)
	}
	if len(text) > maxFileSize {
		return Source{}, param.Problems{{Where: name, Message: fmt.Sprintf("a scenario may have at most %d KiB", maxFileSize>>10)}}
	}
	tree, err := parse(text, lineOf(name))
	tree.Where = name
	return Source{Name: name, Dir: dir, Tree: tree}, err
}

// Absolute returns the path that a value names. A relative one starts from the scenario's folder, or
// from the current one if it was given on the command line.
func (s Source) Absolute(v param.Value) string {
	name := filepath.FromSlash(v.Text)
	if !filepath.IsAbs(name) && v.Where != CommandLine {
		name = filepath.Join(s.Dir, name)
	}
	if abs, err := filepath.Abs(name); err == nil {
		return abs
	}
	return name
}
