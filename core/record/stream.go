package record

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// streamBuffer is how many bytes a stream gathers before it writes.
const streamBuffer = 64 << 10

// A Stream is a file that grows by whole lines.
type Stream struct {
	folder  *Folder
	name    string
	file    *os.File
	written int64
	pending []byte
}

// Stream opens a growing file, cut back to its first keep bytes.
func (f *Folder) Stream(name string, keep int64) (*Stream, error) {
	if f.Parquet {
		if err := f.unpackInPlace(name); err != nil {
			return nil, err
		}
	}
	file, err := create(f.Path(name), 0)
	if err != nil {
		return nil, err
	}
	size, err := file.Seek(0, io.SeekEnd)
	if err == nil && size < keep {
		err = fmt.Errorf("%s has %d bytes, and had %d at the checkpoint; it has been edited or cut", file.Name(), size, keep)
	} else if err == nil && size > keep {
		err = file.Truncate(keep)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Stream{folder: f, name: name, file: file, written: keep}, nil
}

// Size returns the length of the file, with the lines not yet written.
func (s *Stream) Size() int64 { return s.written + int64(len(s.pending)) }

// Line adds a line, which has no line end of its own.
func (s *Stream) Line(line []byte) error {
	if s.pending = append(append(s.pending, line...), '\n'); len(s.pending) < streamBuffer {
		return nil
	}
	return s.Flush()
}

// Flush writes the pending lines. If the disk takes only part of them, it takes that part back.
func (s *Stream) Flush() error {
	if len(s.pending) == 0 {
		return nil
	}
	if _, err := s.file.WriteAt(s.pending, s.written); err != nil {
		return errors.Join(err, s.file.Truncate(s.written))
	}
	s.written, s.pending = s.Size(), s.pending[:0]
	return nil
}

// Sync makes the lines so far survive a loss of power.
func (s *Stream) Sync() error {
	if err := s.Flush(); err != nil {
		return err
	}
	return s.folder.sync(s.name, s.file)
}

// Close syncs and closes the file.
func (s *Stream) Close() error { return errors.Join(s.Sync(), s.file.Close()) }
