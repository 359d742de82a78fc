// Package work lends a plugin the host's workers, to split one batch among.
// It imports only the standard library.
package work

import "sync"

// A Pool is a fixed number of workers. One goroutine at a time may use it.
type Pool struct{ size int }

// NewPool returns a pool of the given size, counting the caller as one worker.
func NewPool(size int) *Pool { return &Pool{max(size, 1)} }

// Size returns the number of workers.
func (p *Pool) Size() int { return p.size }

// Split covers [0, n) with calls of f on disjoint ranges, at once, and waits for them. No range is
// cut shorter than grain, so choose it to be worth waking a worker for. Calls that run at the same
// time have different worker numbers, below Size. A result must not depend on where the cuts fall.
// Make f once and keep it: a new closure is an allocation.
func (p *Pool) Split(n, grain int, f func(worker, from, to int)) {
	parts := min(p.size, n/max(grain, 1))
	if parts <= 1 {
		f(0, 0, n)
		return
	}
	var wg sync.WaitGroup
	for w := 1; w < parts; w++ {
		wg.Go(func() { f(w, w*n/parts, (w+1)*n/parts) })
	}
	f(0, 0, n/parts)
	wg.Wait()
}

// Close ends the workers. It is for the host.
func (p *Pool) Close() {}
