package work

import (
	"runtime"
	"sync/atomic"
	"time"
)

// Waking a thread takes longer than most batches, so a worker watches for this long before it sleeps.
const (
	helperSpin = 300 * time.Microsecond // covers the serial part of a step of some thousand agents
	callerSpin = 100 * time.Microsecond
)

// cacheLine keeps what one core writes apart from what another reads.
type cacheLine [128]byte

// The states of a signal.
const (
	idle = iota
	posted
	asleep
)

// A signal wakes one goroutine. Posts that it has not yet seen count as one.
type signal struct {
	state atomic.Int32
	bell  chan struct{}
	_     cacheLine
}

func newSignal() *signal { return &signal{bell: make(chan struct{}, 1)} }

func (s *signal) post() {
	if s.state.Swap(posted) == asleep {
		s.bell <- struct{}{}
	}
}

func (s *signal) wait(spin time.Duration) {
	if !s.watch(spin) && s.state.CompareAndSwap(idle, asleep) {
		<-s.bell
	}
	s.state.Store(idle)
}

// watch reports whether a post came within the time given.
func (s *signal) watch(spin time.Duration) bool {
	const looks = 20_000 // a few microseconds
	var start time.Time
	for {
		for range looks {
			if s.state.Load() == posted {
				return true
			}
		}
		if start.IsZero() {
			start = time.Now()
		} else if time.Since(start) > spin {
			return false
		}
		runtime.Gosched()
	}
}
