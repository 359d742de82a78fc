// Package record reads and writes run folders. It knows what the files hold, and not how a run goes.
package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// Format is the version of the run folders that this package writes.
const Format = 1

// The files of a run folder.
const (
	ScenarioFile = "scenario.toml"
	ManifestFile = "manifest.json"
	SummaryFile  = "summary.json"
	FindingsFile = "findings.json"
	ScenesFile   = "scenes.jsonl" // a Frame a line
	lockFile     = ".lock"
)

// TableFile returns the path of a table within a run folder.
func TableFile(name string) string { return "tables/" + name + ".csv" }

// ErrNotEmpty refuses a folder that already holds something.
var ErrNotEmpty = errors.New("is not empty, and is left as it is; choose another folder with --out")

// A Folder is a run folder that this process alone may write.
type Folder struct {
	Dir  string
	lock *flock.Flock
}

// Create makes a run folder, or takes an empty one.
func Create(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := checkEmpty(dir); err != nil {
		return nil, err
	}
	f, err := Open(dir)
	if err != nil {
		return nil, err
	}
	// Another runner may have come and gone before the lock was taken.
	if err := checkEmpty(dir); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// CreateNumbered makes the first of PREFIX1, PREFIX2, … that does not exist.
func CreateNumbered(prefix string) (*Folder, error) {
	if err := os.MkdirAll(filepath.Dir(prefix+"1"), 0o777); err != nil {
		return nil, err
	}
	for n := 1; ; n++ {
		dir := fmt.Sprint(prefix, n)
		if err := os.Mkdir(dir, 0o777); err == nil {
			return Open(dir)
		} else if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
}

func checkEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != lockFile }) {
		return fmt.Errorf("%s %w", dir, ErrNotEmpty)
	}
	return err
}

// Open takes an existing run folder for writing.
func Open(dir string) (*Folder, error) {
	lock := flock.New(filepath.Join(dir, lockFile))
	if ok, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !ok {
		return nil, fmt.Errorf("another runner is writing %s", dir)
	}
	return &Folder{dir, lock}, nil
}

// Close lets others write the folder.
func (f *Folder) Close() error { return f.lock.Close() }

// Path returns the full path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

// Write makes a file appear whole or not at all, with what fill writes.
func (f *Folder) Write(name string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(f.Path(name)), 0o777); err != nil {
		return err
	}
	return writeAtomically(f.Path(name), fill)
}

// WriteBytes is Write for data in memory.
func (f *Folder) WriteBytes(name string, data []byte) error {
	return f.Write(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// readVersioned reads a JSON file of a run folder that has a "format".
func readVersioned[T any](dir, name string) (*T, error) {
	path := filepath.Join(dir, name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s: %w", dir, name, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	var version struct{ Format int }
	if json.Unmarshal(data, &version) == nil && version.Format > Format {
		return nil, fmt.Errorf("%s has format %d, and this runner reads up to %d; use a newer runner", path, version.Format, Format)
	}
	v := new(T)
	if err := json.Unmarshal(data, v); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return v, nil
}
