package lab

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// trialsAtOnce is how many trials of one subject a worker runs side by side: enough for matrix
// products to pay, and few enough for their activity to stay in the cache.
const trialsAtOnce = 512

// benches are one worker's trial worlds, by the settings that they were built with.
type benches map[string]*world.Bench

func (bs benches) close() error {
	var errs []error
	for _, b := range bs {
		errs = append(errs, b.Close())
	}
	return errors.Join(errs...)
}

func benchKey(apparatus param.Plugin, s sdk.Subject) string {
	return fmt.Sprint(apparatus.Value(), s.Brain.Value(), s.Senses)
}

func (l *lab) bench(worker int, apparatus param.Plugin, s sdk.Subject) (*world.Bench, error) {
	key := benchKey(apparatus, s)
	if b := l.benches[worker][key]; b != nil {
		return b, nil
	}
	b, err := newBench(l.w.Scenario, apparatus, s)
	if err != nil {
		return nil, err
	}
	if l.benches[worker] == nil {
		l.benches[worker] = benches{}
	}
	l.benches[worker][key] = b
	return b, nil
}

func newBench(sc *scenario.Scenario, apparatus param.Plugin, s sdk.Subject) (*world.Bench, error) {
	trials, err := sc.ForTrials(apparatus, s)
	if err != nil {
		return nil, err
	}
	return world.NewBench(trials)
}

func (l *lab) Design(apparatus param.Plugin, s sdk.Subject) (sdk.Design, error) {
	b, err := l.bench(0, apparatus, s)
	if err != nil {
		return sdk.Design{}, err
	}
	return b.Design, nil
}

func (l *lab) Units(apparatus param.Plugin, s sdk.Subject) ([]string, error) {
	b, err := l.bench(0, apparatus, s)
	if err != nil {
		return nil, err
	}
	return b.Units(s)
}

func (l *lab) Run(block sdk.Block) (sdk.Outcomes, error) {
	cuts, err := cut(block)
	if err != nil {
		return sdk.Outcomes{}, err
	}
	out := sdk.Outcomes{Choices: make([]int32, len(block.Trials)), Steps: make([]int32, len(block.Trials))}
	if block.Record != sdk.RecordNothing {
		out.Activity = make([][]float32, len(block.Trials))
	}
	var next atomic.Int64
	var wg sync.WaitGroup
	errs := make([]error, min(len(l.benches), len(cuts)-1))
	for worker := range errs {
		wg.Go(func() {
			if errs[worker] = l.work(worker, block, cuts, &next, out); errs[worker] != nil {
				next.Store(int64(len(cuts)))
			}
		})
	}
	wg.Wait()
	for _, err := range errs {
		if err != nil {
			return out, err
		}
	}
	return out, nil
}

// work takes stretches of a block until none is left.
func (l *lab) work(worker int, block sdk.Block, cuts []int, next *atomic.Int64, out sdk.Outcomes) (err error) {
	var b *world.Bench
	subject := int32(-1)
	for i := int(next.Add(1)); i < len(cuts); i = int(next.Add(1)) {
		if err := l.done.Err(); err != nil {
			return err
		}
		if s := block.Trials[cuts[i-1]].Subject; s != subject {
			if b, err = l.bench(worker, block.Apparatus, block.Subjects[s]); err != nil {
				return err
			}
			subject = s
		}
		if factors := len(b.Design.Factors); block.Conditions.Width != factors {
			return fmt.Errorf("a condition has %d levels, and %s has %d factors", block.Conditions.Width, block.Apparatus.Name, factors)
		}
		if err := b.Run(block, cuts[i-1], cuts[i], out); err != nil {
			return err
		}
	}
	return nil
}

// cut checks a block, and returns the bounds of its stretches: runs of trials with one subject.
func cut(block sdk.Block) ([]int, error) {
	cuts := []int{0}
	subjects, conditions, lesions := uint32(len(block.Subjects)), uint32(max(block.Conditions.Len(), 1)), uint32(len(block.Lesions))
	for i, t := range block.Trials {
		if uint32(t.Subject) >= subjects || uint32(t.Condition) >= conditions || uint32(t.Lesion+1) > lesions {
			return nil, fmt.Errorf("trial %d (%+v) refers to a subject, condition or lesion that its block lacks", i, t)
		}
		if end := i + 1; end == len(block.Trials) || block.Trials[end].Subject != t.Subject || end-cuts[len(cuts)-1] == trialsAtOnce {
			cuts = append(cuts, end)
		}
	}
	return cuts, nil
}
