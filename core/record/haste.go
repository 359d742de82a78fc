package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// haste is a span in which a folder does not wait for the disk, and the files written in it.
type haste struct {
	until time.Time
	files []string
}

// Hurry skips fsync for a while, which suits a run that is quicker to repeat than to make safe.
// A manifest written in that time lists the files at risk, for Intact. If the run goes on for longer,
// they are all synced after all.
func (f *Folder) Hurry(span time.Duration) { f.haste.until = time.Now().Add(span) }

// sync makes a file survive a loss of power, unless the folder is in a hurry.
func (f *Folder) sync(name string, file *os.File) error {
	if time.Now().Before(f.haste.until) {
		f.haste.files = append(f.haste.files, name)
		return nil
	}
	return errors.Join(f.catchUp(), file.Sync())
}

func (f *Folder) catchUp() error {
	for _, name := range f.haste.files {
		file, err := os.OpenFile(f.Path(name), os.O_WRONLY, 0)
		if err == nil {
			err = errors.Join(file.Sync(), file.Close())
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	f.haste.files = nil
	return nil
}

// unsynced returns the sizes of the files at risk.
func (f *Folder) unsynced() map[string]int64 {
	sizes := map[string]int64{}
	if time.Now().Before(f.haste.until) {
		for _, name := range f.haste.files {
			if info, err := os.Stat(f.Path(name)); err == nil && name != ManifestFile {
				sizes[name] = info.Size()
			}
		}
	}
	return sizes
}

// Intact reports whether all that a hurried run wrote has reached the disk.
func (m *Manifest) Intact(dir string) bool {
	for name, size := range m.Unsynced {
		if strings.HasPrefix(name, checkpointDir+"/") {
			continue // it has a checksum, and may have been deleted to make room
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Size() != size {
			return false
		}
	}
	return true
}
