package cli

import (
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/experiment"
)

// How often progress is shown.
const (
	barEvery  = 150 * time.Millisecond
	lineEvery = 10 * time.Second
)

// A progress shows how far some work has got: as a bar on a terminal, and as plain lines elsewhere.
// The work only stores to done. It is also the Monitor of a single run.
type progress struct {
	done  atomic.Int64
	total int64
	unit  string
	log   io.Writer
	quiet bool

	first   int64 // done, at the start
	started time.Time
	bars    *mpb.Progress // nil off a terminal
	stop    func()        // nil unless it is showing
}

var _ engine.Monitor = (*progress)(nil)

func (a *app) newProgress(total int64, unit string, quiet bool) *progress {
	return &progress{total: total, unit: unit, log: a.log, quiet: quiet}
}

// begin starts showing, from an amount already done.
func (p *progress) begin(done int64) {
	p.done.Store(done)
	if p.first, p.started = done, time.Now(); p.quiet || done >= p.total {
		return
	}
	every, draw, end := lineEvery, func() { fmt.Fprintln(p.log, p.status()) }, func() {}
	if file, ok := p.log.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.bars = mpb.New(mpb.WithOutput(p.log), mpb.WithWidth(30), mpb.WithRefreshRate(barEvery))
		bar := p.bars.AddBar(p.total, mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return p.status() })))
		every, draw = barEvery, func() { bar.SetCurrent(p.done.Load()) }
		end = func() { draw(); bar.Abort(false); p.bars.Wait(); p.bars = nil }
	}
	quit, gone := make(chan struct{}), make(chan struct{})
	p.stop = func() { close(quit); <-gone; end() }
	go func() {
		defer close(gone)
		for tick := time.Tick(every); ; {
			select {
			case <-tick:
				draw()
			case <-quit:
				return
			}
		}
	}()
}

// end stops showing.
func (p *progress) end() {
	if p.stop != nil {
		p.stop()
		p.stop = nil
	}
}

func (p *progress) status() string {
	done, elapsed := p.done.Load(), time.Since(p.started)
	status := fmt.Sprintf("%3.0f%%  %s of %s %s", 100*float64(done)/float64(p.total), humanize.Comma(done), humanize.Comma(p.total), p.unit)
	if done == p.first {
		return status
	}
	rate := float64(done-p.first) / elapsed.Seconds()
	if status += "  " + humanize.SIWithDigits(rate, 1, "/s"); done >= p.total {
		return status + "  in " + elapsed.Round(time.Second).String()
	}
	left := time.Duration(min(float64(p.total-done)/rate, 1e9)) * time.Second
	return status + "  " + left.String() + " left"
}

// say prints a warning, above the bar if there is one.
func (p *progress) say(line string) {
	if p.bars != nil {
		fmt.Fprintln(p.bars, line)
	} else {
		fmt.Fprintln(p.log, line)
	}
}

func (p *progress) Start(r *engine.Run) { p.begin(r.World.Now) }

func (p *progress) Step(_ context.Context, r *engine.Run) { p.done.Store(r.World.Now) }

func (p *progress) Analyzing(_ *engine.Run, name string) {
	if p.end(); !p.quiet {
		p.say("analysing: " + name)
	}
}

func (p *progress) End(*engine.Run, error) { p.end() }

// follow shows one bar for all of a batch's runs, until stop is called.
func (a *app) follow(batch *experiment.Batch, quiet bool) (bar *progress, stop func()) {
	bySteps := batch.Steps > 0 && batch.Steps < math.MaxInt64/2
	bar = a.newProgress(int64(batch.Runs), "runs", quiet)
	if bySteps {
		bar = a.newProgress(int64(batch.Steps), "steps in "+count(batch.Runs, "run"), quiet)
	}
	done := func() int64 {
		steps, runs := batch.Progress()
		if !bySteps {
			return int64(runs)
		} else if runs < batch.Runs {
			steps = min(steps, batch.Steps-1) // the last analyses are still to come
		}
		return int64(steps)
	}
	bar.begin(done())
	quit, gone := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(gone)
		for tick := time.Tick(barEvery); ; {
			select {
			case <-tick:
				bar.done.Store(done())
			case <-quit:
				bar.done.Store(done())
				return
			}
		}
	}()
	return bar, func() { close(quit); <-gone; bar.end() }
}
