package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// setAside moves what a finished folder showed to earlier/LAUNCH, so that it is neither lost nor taken
// for the results of the extension that begins.
func (f *Folder) setAside(launch int, pooled bool) error {
	if _, err := os.Stat(f.Path(FindingsFile)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	tables, err := os.ReadDir(f.Path(tablesDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	names := []string{SummaryFile, ReportFile, "figures", "files", "population"}
	for _, e := range tables {
		// Those of a run that grow stay. They alone have no dot in their names.
		if pooled || strings.Count(e.Name(), ".") > 1 {
			names = append(names, tablesDir+"/"+e.Name())
		}
	}
	for _, name := range append(names, FindingsFile) {
		if _, err := os.Stat(f.Path(name)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		to := f.Path("earlier/" + strconv.Itoa(launch) + "/" + name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.Rename(f.Path(name), to)); err != nil {
			return err
		}
	}
	return nil
}
