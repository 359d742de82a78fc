package proto

import "time"

const (
	// watchFor is a few times what it takes to wake a process on an idle core.
	watchFor = 50 * time.Microsecond
	// longestRest is the most waits for which a watcher gives up.
	longestRest = 1024
)

// A watcher looks out for a frame for a moment before its side goes to sleep. That is in vain if the other
// side is slow, or is waiting for this very core, so each time that it is, the watcher rests for longer.
type watcher struct{ resting, rest int }

// watch returns when ready reports true, or it is time to sleep.
func (w *watcher) watch(ready func() bool) {
	if w.resting > 0 {
		w.resting--
		return
	}
	start := time.Now()
	if ready() {
		return // which says nothing, as the other side may have run in this one's place
	}
	for time.Since(start) < watchFor {
		if ready() {
			w.learn(time.Since(start) < watchFor)
			return
		}
	}
	w.learn(false)
}

func (w *watcher) learn(inTime bool) {
	if inTime {
		w.rest = w.rest * 7 / 8
	} else {
		w.resting, w.rest = w.rest, min(4*w.rest+1, longestRest)
	}
}
