package proto

import (
	"errors"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// A Failure is an error as it crosses between processes: the argument of Fail.
type Failure struct {
	Message  string         `json:"message"`
	Trace    string         `json:"trace,omitempty"`     // the stack of a panic or an exception
	Problems param.Problems `json:"problems,omitempty"`  // parameters that were refused
	NoExport bool           `json:"no_export,omitempty"` // it is sdk.ErrNoExport
}

func (f *Failure) Error() string {
	if f.Trace != "" {
		return f.Message + "\n" + f.Trace
	}
	return f.Message
}

// Unwrap lets errors.Is and errors.As find what they would have found in the other process.
func (f *Failure) Unwrap() error {
	switch {
	case f.NoExport:
		return sdk.ErrNoExport
	case len(f.Problems) == 1:
		return f.Problems[0]
	case len(f.Problems) > 1:
		return f.Problems
	}
	return nil
}

// Failure replaces the frame with a reply that reports err.
func (w *Writer) Failure(err error) {
	f := Failure{Message: err.Error(), NoExport: errors.Is(err, sdk.ErrNoExport)}
	if whole, ok := err.(*Failure); ok { //nolint:errorlint // a wrapped one has more to its message
		f = *whole
	} else if problems, ok := errors.AsType[param.Problems](err); ok {
		f.Problems = problems
	} else if problem, ok := errors.AsType[param.Problem](err); ok {
		f.Problems = param.Problems{problem}
	}
	w.Reset()
	w.Op(Fail)
	w.JSON(f)
}

// Failure reads the argument of Fail, and ends the reading with it.
func (r *Reader) Failure() {
	f := new(Failure)
	r.JSON(f)
	r.Fail(f)
}
