// Package work lends a plugin the host's workers, to split one batch among.
// It imports only the standard library.
package work

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// piecesEach pieces a worker even out late starts and uneven costs.
	piecesEach = 4
	// mostCredit bounds the saved time that is set against later losses.
	mostCredit = 2 * time.Millisecond
	// After losing time the pool works alone for restFactor times as long, and at most for longestRest.
	restFactor  = 50
	longestRest = 200 * time.Millisecond
)

// A Pool is a fixed number of workers. One goroutine at a time may use it.
//
// The caller starts on a job at once, and helpers take pieces as they arrive, so a helper that is
// slow to wake costs nothing. Each begins with its own share, the same from job to job, so that it finds
// that data in its cache. When splitting still loses time, as on a busy machine, the caller
// works alone for a while.
type Pool struct {
	size    int
	helpers []*signal // started when first needed
	running sync.WaitGroup
	closed  atomic.Bool

	credit    time.Duration
	restUntil time.Time

	_ cacheLine
	// The job. A worker reads it only while it holds a piece, and so while Split waits.
	f               func(worker, from, to int)
	n, pieces, each int     // each is the pieces in a share
	shares          []share // by worker
	undone          atomic.Int64
	failure         atomic.Pointer[workerPanic]
	done            *signal
}

// A share counts the pieces that nobody has claimed, of those meant for one worker.
type share struct {
	unclaimed atomic.Int64
	_         cacheLine
}

// NewPool returns a pool of the given size, counting the caller as one worker.
func NewPool(size int) *Pool {
	size = max(size, 1)
	return &Pool{size: size, shares: make([]share, size), done: newSignal()}
}

// Size returns the number of workers.
func (p *Pool) Size() int { return p.size }

// Split covers [0, n) with calls of f on disjoint ranges, at once, and waits for them. No range is
// cut shorter than grain, so choose it to be worth waking a worker for: ten microseconds or more.
// A worker may get several ranges or none. Calls that run at the same time have different worker
// numbers, below Size. A result must not depend on where the cuts fall. If f panics, so does Split.
// Make f once and keep it: a new closure is an allocation.
func (p *Pool) Split(n, grain int, f func(worker, from, to int)) {
	pieces := n / max(grain, 1)
	workers := min(p.size, pieces)
	if workers <= 1 {
		f(0, 0, n)
		return
	}
	p.f, p.n, p.each = f, n, min(pieces/workers, piecesEach)
	p.pieces = workers * p.each
	p.undone.Store(int64(p.pieces))
	for worker := range workers {
		p.shares[worker].unclaimed.Store(int64(p.each))
	}
	left, now := p.pieces, time.Now()
	for ; left > 0 && now.Before(p.restUntil); left, now = left-1, time.Now() {
		p.take(0)
	}
	if left > 0 {
		p.spread(now, left, workers)
	} else {
		p.done.wait(callerSpin)
	}
	if failure := p.failure.Swap(nil); failure != nil {
		panic(failure)
	}
}

// spread does the pieces that are left together with helpers, and waits for them.
func (p *Pool) spread(start time.Time, left, workers int) {
	p.wake(workers - 1)
	woken, own := time.Since(start), 0
	for p.take(0) {
		own++
	}
	worked := time.Since(start) - woken
	p.done.wait(callerSpin)
	// If one side did all, the other had no core, and may have taken time from it unseen.
	var alone time.Duration
	if 0 < own && own < left {
		alone = worked * time.Duration(left) / time.Duration(own)
	}
	p.account(start, alone)
}

// account sets a job's time against the estimate of what the caller would have taken alone.
func (p *Pool) account(start time.Time, alone time.Duration) {
	took := time.Since(start)
	if p.credit = min(p.credit+alone-took, mostCredit); p.credit < -mostCredit {
		p.restUntil, p.credit = start.Add(took+min(-p.credit*restFactor, longestRest)), 0
	}
}

func (p *Pool) wake(helpers int) {
	for len(p.helpers) < helpers {
		job := newSignal()
		p.helpers = append(p.helpers, job)
		worker := len(p.helpers)
		p.running.Go(func() {
			for job.wait(helperSpin); !p.closed.Load(); job.wait(helperSpin) {
				for more := true; more; {
					more = p.take(worker)
				}
			}
		})
	}
	for _, job := range p.helpers[:helpers] {
		job.post()
	}
}

// take does a piece, and reports whether there was one.
func (p *Pool) take(worker int) bool {
	for i := range p.size {
		owner := (worker + i) % p.size
		unclaimed := &p.shares[owner].unclaimed
		if unclaimed.Load() <= 0 {
			continue
		}
		left := int(unclaimed.Add(-1))
		if left < 0 {
			continue // another worker came first
		}
		if p.do(worker, (owner+1)*p.each-1-left); p.undone.Add(-1) == 0 {
			p.done.post()
		}
		return true
	}
	return false
}

func (p *Pool) do(worker, piece int) {
	defer func() {
		if value := recover(); value != nil {
			p.failure.CompareAndSwap(nil, &workerPanic{fmt.Sprint(value), debug.Stack()})
		}
	}()
	p.f(worker, piece*p.n/p.pieces, (piece+1)*p.n/p.pieces)
}

// A workerPanic carries a panic to the caller of Split, with the stack on which it happened.
type workerPanic struct {
	message string
	stack   []byte
}

func (w *workerPanic) Error() string { return w.message + "\n\n" + string(w.stack) }

// Close ends the workers. It is for the host.
func (p *Pool) Close() {
	p.closed.Store(true)
	p.wake(len(p.helpers))
	p.running.Wait()
}
