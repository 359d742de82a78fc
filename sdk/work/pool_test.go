package work

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestSplitCoversEachIndexOnce(t *testing.T) {
	for _, size := range []int{1, 2, 5} {
		p := NewPool(size)
		busy := make([]atomic.Bool, size)
		for n := range 300 {
			grain, seen := n%7, make([]int, n)
			p.restUntil = time.Time{}
			p.Split(n, grain, func(worker, from, to int) {
				if busy[worker].Swap(true) || to-from < min(grain, n) {
					t.Errorf("worker %d is in use, or [%d, %d) is under the grain of %d", worker, from, to, grain)
				}
				for i := from; i < to; i++ {
					seen[i]++
				}
				busy[worker].Store(false)
			})
			if slices.ContainsFunc(seen, func(count int) bool { return count != 1 }) {
				t.Fatalf("%d workers: visits %v", size, seen)
			}
			if n%100 == 0 {
				time.Sleep(3 * helperSpin)
			}
		}
		p.Close()
	}
}

func TestEachWorkerBeginsWithItsOwnShare(t *testing.T) {
	p := NewPool(3)
	defer p.Close()
	for range 20 {
		var arrived sync.WaitGroup
		arrived.Add(3)
		p.restUntil = time.Time{}
		p.Split(3, 1, func(worker, from, _ int) {
			arrived.Done()
			if arrived.Wait(); from != worker {
				t.Errorf("worker %d took piece %d", worker, from)
			}
		})
	}
}

// Each piece waits for all the others, so this ends only if they run at once.
func TestPiecesRunAtOnceAndPanicsReachTheCaller(t *testing.T) {
	p := NewPool(3)
	defer p.Close()
	defer func() {
		if text := fmt.Sprint(recover()); !strings.HasPrefix(text, "helper fell") || !strings.Contains(text, "pool_test.go") {
			t.Errorf("recovered %q, want the helper's message and stack", text)
		}
	}()
	var arrived sync.WaitGroup
	arrived.Add(3)
	p.Split(3, 1, func(worker, _, _ int) {
		arrived.Done()
		if arrived.Wait(); worker == 2 {
			panic("helper fell")
		}
	})
}

func TestWorksAloneAfterALoss(t *testing.T) {
	p := NewPool(2)
	defer p.Close()
	start := time.Now().Add(-time.Second)
	if p.account(start, time.Hour); !p.restUntil.IsZero() {
		t.Error("a gain led to a rest")
	}
	if p.account(start, 0); !p.restUntil.After(start.Add(time.Second)) {
		t.Error("a loss of a second led to no rest")
	}
	p.restUntil = time.Now().Add(time.Hour)
	p.Split(100, 1, func(int, int, int) {})
	if len(p.helpers) > 0 {
		t.Error("a helper was started during a rest")
	}
	p.Split(100, 1, func(worker, _, _ int) {
		if worker == 0 {
			p.restUntil = time.Time{}
		}
	})
	if len(p.helpers) == 0 {
		t.Error("a job that outlasted the rest got no helper")
	}
}

func BenchmarkEmptySplit(b *testing.B) {
	p := NewPool(2)
	defer p.Close()
	b.ReportAllocs()
	for b.Loop() {
		p.Split(2, 1, func(_, _, _ int) {})
	}
}
