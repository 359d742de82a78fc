package proto

import (
	"errors"
	"os"
)

// Lifeline returns the host's end of a program's standard input, and the program's.
func Lifeline() (host, program *os.File, err error) {
	program, host, err = os.Pipe()
	return host, program, err
}

// CanShare reports false: on Windows every frame goes on the stream.
func CanShare(*os.File) bool { return false }

// Offer is not supported on Windows.
func Offer(*os.File) (*Segment, error) { return nil, errors.ErrUnsupported }

// Accept is not supported on Windows.
func Accept(*os.File) (*Segment, error) { return nil, errors.ErrUnsupported }

func (*Segment) rung() bool { return true }
