package experiment

import (
	"context"
	"errors"
	"fmt"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/sdk/param"
)

// mostProblems is how many faults are listed before the search for more ends.
const mostProblems = 20

// A Size says how large an experiment's runs are.
type Size struct {
	Steps  float64 // of all runs together
	Memory float64 // bytes, of the largest run
}

// Check resolves and builds every condition, and returns their faults as param.Problems.
// Each value is first resolved on its own, so that the commonest faults come at once however many
// conditions there are.
func (p *Plan) Check(ctx context.Context) (Size, error) {
	c := checker{Plan: p, seen: map[string]bool{}}
	for axis := range p.Axes {
		// The far end comes first, as that is where a range leaves a parameter's bounds.
		levels := p.Axes[axis].Levels()
		c.resolve((levels - 1) * p.stride(axis))
		for level := 0; level < levels-1 && c.open(ctx); level++ {
			if level >= mostProblems && (len(c.problems) > 0 || len(p.Axes) == 1) {
				break // a lone axis is gone through in order below
			}
			c.resolve(level * p.stride(axis))
		}
	}
	var size Size
	for condition, sound := 0, len(c.problems) == 0; sound && condition < p.Conditions && c.open(ctx); condition++ {
		c.note(condition, c.build(condition, &size))
	}
	if len(c.problems) > 0 {
		return size, c.problems
	}
	return size, ctx.Err()
}

type checker struct {
	*Plan
	problems param.Problems
	seen     map[string]bool
}

func (c *checker) open(ctx context.Context) bool {
	return ctx.Err() == nil && len(c.problems) < mostProblems
}

func (c *checker) resolve(condition int) {
	_, err := c.Condition(condition)
	c.note(condition, err)
}

func (c *checker) build(condition int, size *Size) error {
	sc, err := c.Condition(condition)
	if err != nil {
		return err
	}
	size.Steps += float64(sc.Steps) * float64(c.Base.Replicates)
	// One parent that failed should not keep the others from being analysed.
	first := condition * c.Base.Replicates
	for run := first; run < first+c.Base.Replicates; run++ {
		if sc, err := c.Scenario(run, sc); err == nil {
			built, err := engine.New(sc, engine.Options{})
			if c.common.Begun && errors.Is(err, engine.ErrGone) {
				return nil // runs that have begun go on from their own checkpoints
			} else if err != nil {
				return err
			}
			size.Memory = max(size.Memory, built.World.Memory())
			return built.Close()
		}
	}
	return nil
}

// note keeps each fault once, with the first condition that has it.
func (c *checker) note(condition int, err error) {
	problems, ok := errors.AsType[param.Problems](err)
	if !ok && err != nil {
		problems = param.Problems{{Message: err.Error()}}
	}
	for _, problem := range problems {
		if text := problem.Error(); !c.seen[text] {
			if c.seen[text] = true; len(c.Factors) > 0 && c.factor(problem.Path) < 0 {
				problem.Message += fmt.Sprintf(" (with %.200s)", c.Label(condition))
			}
			c.problems = append(c.problems, problem)
		}
	}
}
