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
	"strings"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
)

// Format is the version of the run folders that this package writes.
const Format = 1

// The files of a run folder.
const (
	ScenarioFile = "scenario.toml"
	ManifestFile = "manifest.json"
	SummaryFile  = "summary.json"
	FindingsFile = "findings.json"
	ReportFile   = "report.html"
	AnalysesDir  = "analyses"
	ScenesFile   = "scenes.jsonl" // a Frame a line
)

const tablesDir = "tables"

// partialSuffix marks a file that is still being written.
const partialSuffix = ".partial"

// TableFile returns the path of a table's CSV file within a run folder.
func TableFile(name string) string { return tablesDir + "/" + name + ".csv" }

// ErrNotEmpty refuses a folder that already holds something.
var ErrNotEmpty = errors.New("is not empty, and is left as it is; choose another folder with --out")

// A Folder is a run folder that this process may write.
type Folder struct {
	Dir     string
	Parquet bool // the format of finished tables, if not CSV

	lock  *flock.Flock
	haste haste
}

// Create makes a run folder, or takes an empty one.
func Create(dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := CheckEmpty(dir); err != nil {
		return nil, err
	}
	f, err := Open(dir)
	if err != nil {
		return nil, err
	}
	// Another runner may have come and gone before the lock was taken.
	if err := CheckEmpty(dir); err != nil {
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

// CheckEmpty refuses a folder that holds more than a runner leaves before its first manifest.
func CheckEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	litter := []string{lockFile, gateFile, "." + ManifestFile + partialSuffix}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !slices.Contains(litter, e.Name()) }) {
		return fmt.Errorf("%s %w", dir, ErrNotEmpty)
	}
	return err
}

// Clear removes all that a run wrote. Later analyses of it stay true, as it will come out the same.
func (f *Folder) Clear() error {
	entries, err := os.ReadDir(f.Dir)
	for _, e := range entries {
		if e.Name() != lockFile && e.Name() != AnalysesDir {
			err = errors.Join(err, os.RemoveAll(f.Path(e.Name())))
		}
	}
	return err
}

// Nest moves a run into a folder within its own. The manifest is copied, so that the outer folder
// always has one.
func (f *Folder) Nest(name string) error {
	top, _, _ := strings.Cut(name, "/")
	entries, err := os.ReadDir(f.Dir)
	if err != nil {
		return err
	}
	manifest, err := os.ReadFile(f.Path(ManifestFile))
	if err != nil {
		return err
	}
	if err := f.WriteBytes(name+"/"+ManifestFile, manifest); err != nil {
		return err
	}
	for _, e := range entries {
		if old := e.Name(); !slices.Contains([]string{lockFile, ManifestFile, top}, old) {
			if err := errors.Join(os.RemoveAll(f.Path(name+"/"+old)), os.Rename(f.Path(old), f.Path(name+"/"+old))); err != nil {
				return err
			}
		}
	}
	return nil
}

// Path returns the full path of a file in the folder.
func (f *Folder) Path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

// Write makes a file appear whole or not at all, with what fill writes. The temporary file has a
// fixed name, which the lock makes safe, so that one left by a kill is reused.
func (f *Folder) Write(name string, fill func(io.Writer) error) error {
	dir, base := filepath.Split(f.Path(name))
	file, err := create(filepath.Join(dir, "."+base+partialSuffix), os.O_TRUNC)
	if err != nil {
		return err
	}
	if err = fill(file); err == nil {
		err = f.sync(name, file)
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return robustio.Rename(file.Name(), f.Path(name)) // on Windows it waits for any reader of the old file
}

// create opens a file for writing, and makes its folder if need be.
func create(path string, flag int) (*os.File, error) {
	flag |= os.O_WRONLY | os.O_CREATE
	if file, err := os.OpenFile(path, flag, 0o666); !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flag, 0o666)
}

// WriteBytes is Write for data in memory.
func (f *Folder) WriteBytes(name string, data []byte) error {
	return f.Write(name, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// readVersioned reads a JSON file of a run folder that has a "format".
func readVersioned[T any](dir, name string, format func(*T) int) (*T, error) {
	path := filepath.Join(dir, name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(data) == 0) {
		return nil, fmt.Errorf("%s has no %s: %w", dir, name, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	// Unmarshal reads on past a key whose type has changed, so a newer file still gives its format.
	v := new(T)
	switch err := json.Unmarshal(data, v); {
	case format(v) > Format:
		return nil, newerFormat(path, format(v), Format)
	case err != nil:
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	case format(v) < 1:
		return nil, fmt.Errorf("%s is not a runner's: it names no format", path)
	}
	return v, nil
}

func newerFormat(path string, found, known int) error {
	return fmt.Errorf("%s has format %d, and this runner reads up to %d; use a newer runner", path, found, known)
}
