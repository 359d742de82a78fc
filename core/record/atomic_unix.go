//go:build !windows

package record

import (
	"io"
	"path/filepath"

	"github.com/google/renameio/v2"
)

func writeAtomically(path string, fill func(io.Writer) error) error {
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it does nothing after a replace, and otherwise the first error counts
	if err := fill(file); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}
