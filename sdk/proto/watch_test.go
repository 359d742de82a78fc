package proto

import "testing"

func TestAWatcherRestsWhileItIsInVain(t *testing.T) {
	var w watcher
	watches := 0
	for range 10 * longestRest {
		looked := false
		w.watch(func() bool { looked = true; return false })
		if looked {
			watches++
		}
	}
	if watches < 10 || watches > 20 {
		t.Errorf("it watched in vain %d times", watches)
	}
	for range 50 {
		w.learn(true)
	}
	if w.learn(false); w.resting > 0 {
		t.Errorf("after many successes, one failure makes it rest for %d waits", w.resting)
	}
}
