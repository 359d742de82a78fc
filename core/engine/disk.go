package engine

import (
	"errors"
	"fmt"
	"runtime"
	"syscall"
)

// The error codes of a full disk on Windows.
const windowsDiskFull, windowsHandleDiskFull syscall.Errno = 112, 39

// DiskFull reports whether an error comes from a lack of room for files.
func DiskFull(err error) bool {
	if runtime.GOOS == "windows" {
		return errors.Is(err, windowsDiskFull) || errors.Is(err, windowsHandleDiskFull)
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, syscall.EFBIG)
}

// A noRoom is the error of a full disk, with the folder to resume.
type noRoom struct {
	cause error
	dir   string
}

func (e noRoom) Error() string {
	return fmt.Sprintf("%v\nthere is no room for the results; make some, then: runner resume %s", e.cause, e.dir)
}

func (e noRoom) Unwrap() error { return e.cause }

// Explain tells, if an error is that of a full disk, how to go on with a folder.
func Explain(err error, dir string) error {
	if inner, ok := errors.AsType[noRoom](err); ok {
		err = inner.cause
	} else if !DiskFull(err) {
		return err
	}
	return noRoom{err, dir}
}
