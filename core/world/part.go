package world

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
)

// A Part is one plugin instance in a world.
type Part struct {
	*sdk.Instance
	Use    scenario.Use
	Params param.Value   // those now in force
	Spent  time.Duration // in its calls, over the steps in which World.Timing was on

	key rng.Key
}

// A Failure is a plugin's error or panic.
type Failure struct {
	Path   string // of the plugin in the scenario
	Plugin string
	Step   int64
	Err    error
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%s (%s) failed at step %d: %v", f.Plugin, f.Path, f.Step, f.Err)
}

func (f *Failure) Unwrap() error { return f.Err }

// enter notes that a part is about to be called. Until the next enter, an error, a panic and
// the time are put down to it; nil stands for the host.
func (w *World) enter(p *Part) {
	if w.Timing {
		w.clock()
	}
	w.current = p
}

func (w *World) clock() {
	now := time.Now()
	if w.current != nil {
		w.current.Spent += now.Sub(w.entered)
	}
	w.entered = now
}

// guard is deferred by everything that calls plugins. It turns an error or a panic into a Failure
// of the part last entered.
func (w *World) guard(outer *Part, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n\n%s", cause, debug.Stack())
	}
	if p := w.current; *err != nil && p != nil {
		if f, ok := errors.AsType[*Failure](*err); !ok || f.Path != p.Use.Path {
			*err = &Failure{Path: p.Use.Path, Plugin: p.Use.Plugin.Name, Step: w.Now, Err: *err}
		}
	}
	w.enter(outer)
}

// Call runs f, which calls the part's instance. Its error or panic comes back as a *Failure.
func (w *World) Call(p *Part, f func() error) (err error) {
	defer w.guard(w.current, &err)
	w.enter(p)
	return f()
}

// Tick returns the present step, with a part's randomness for one kind of call.
func (w *World) Tick(p *Part, purpose string) sdk.Tick { return w.tick(p.key.Named(purpose)) }

func (w *World) tick(key rng.Key) sdk.Tick {
	return sdk.Tick{Step: w.Now, Key: key.With(uint64(w.Now))}
}
