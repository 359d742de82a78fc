package engine

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"path/filepath"

	"github.com/biotope/biotope/core/record"
)

// checkTables refuses, before anything is written, to continue a table that is not as the checkpoint
// left it, or whose columns are not the scenario's.
func (r *Run) checkTables() error {
	if r.restored == nil {
		return nil
	}
	for _, g := range r.plan() {
		if size := r.restored.Streams[g.file]; size > 0 {
			if err := r.checkTable(g, size); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Run) checkTable(g growing, size int64) error {
	dir := r.Dir
	if r.parent != "" {
		dir = r.parent
	}
	file, err := record.OpenGrowing(dir, g.file)
	if err != nil {
		return fmt.Errorf("a file that the checkpoint continues cannot be read: %w", err)
	}
	defer file.Close()
	path, in := filepath.Join(dir, g.file), bufio.NewReaderSize(file, len(g.header)+len("\r\n"))
	if start, _ := in.Peek(len(g.header) + 1); g.header != nil && !bytes.Equal(start, append(bytes.Clone(g.header), '\n')) {
		return fmt.Errorf("%s has other columns than this scenario gives it, or was saved by another program, so it cannot be continued; "+
			"put it back as it was, or record to a table of a new name in a branch", path)
	}
	if r.parent != "" {
		return nil // every condition of a sweep comes here, and copying notices a short file
	}
	_, _ = io.CopyN(io.Discard, in, size-1) // the next read fails too
	if last, err := in.ReadByte(); err != nil || last != '\n' {
		return fmt.Errorf("%s has been edited or cut since the checkpoint, so it cannot be continued; put it back as it was", path)
	}
	return nil
}
