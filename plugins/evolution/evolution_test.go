// Package evolution_test holds the built-in evolutions to the odds that their rules imply.
package evolution_test

import (
	"math"
	"slices"
	"testing"

	"github.com/biotope/biotope/plugins/evolution/generational"
	"github.com/biotope/biotope/plugins/evolution/steadystate"
	"github.com/biotope/biotope/plugins/evolution/turnover"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/table"
)

// candidates returns agents of those fitnesses, by slot, in two groups.
func candidates(fitness ...float64) sdk.Candidates {
	c := sdk.Candidates{Batch: sdk.Batch{Roster: agent.NewRoster(2)}, Fitness: func(s agent.Slot) float64 { return fitness[s] }}
	for i := range fitness {
		c.Slots = append(c.Slots, c.Roster.Add(agent.Group(i%2), agent.Orphan))
	}
	return c
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// checkRates compares how often a step each slot is a first parent, and is replaced, with what is expected.
func checkRates(t *testing.T, e sdk.Evolution, c sdk.Candidates, wantParent, wantReplaced []float64) {
	t.Helper()
	const steps = 20_000
	parent, replaced := make([]float64, len(c.Slots)), make([]float64, len(c.Slots))
	for c.Step = 1; c.Step <= steps; c.Step++ {
		c.Key = rng.Key(1).With(uint64(c.Step))
		births := must(e.Select(c))
		for i, birth := range births {
			if slices.ContainsFunc(births[:i], func(other sdk.Replacement) bool { return other.Replaced == birth.Replaced }) {
				t.Fatalf("an agent is replaced twice in %v", births)
			}
			replaced[birth.Replaced] += 1.0 / steps
			if birth.Parents != agent.Orphan {
				parent[birth.Parents[0]] += 1.0 / steps
			}
		}
	}
	near := func(a, b float64) bool { return math.Abs(a-b) < 0.02 }
	if !slices.EqualFunc(parent, wantParent, near) || !slices.EqualFunc(replaced, wantReplaced, near) {
		t.Errorf("parents %.2f and replaced %.2f; want %.2f and %.2f", parent, replaced, wantParent, wantReplaced)
	}
}

func steady(births int, every int64) sdk.Evolution {
	return must(steadystate.New(sdk.Setup{}, steadystate.Params{Fitness: "f", Births: births, Every: every, Crossover: true}))
}

func generations(tournament, elite int, crossover float64) sdk.Evolution {
	return must(generational.New(sdk.Setup{}, generational.Params{Fitness: "f", Every: 2, Tournament: tournament, Elite: elite, Crossover: crossover}))
}

func renewal(who string) sdk.Evolution {
	return must(turnover.New(sdk.Setup{}, turnover.Params{Every: 2, Births: 2, Replace: who}))
}

func TestSteadyState(t *testing.T) {
	// Of the six pairs, an agent wins as many as there are agents below it.
	wins, losses := []float64{2. / 6, 0, 3. / 6, 1. / 6}, []float64{1. / 6, 3. / 6, 0, 2. / 6}
	checkRates(t, steady(1, 1), candidates(2, table.Missing, 3, -1), wins, losses)
	checkRates(t, steady(5, 2), candidates(2, 0, 3, 1), wins, losses)
	checkRates(t, steady(1, 1), candidates(1, 1), []float64{0.5, 0.5}, []float64{0.5, 0.5})

	want := sdk.Replacement{Parents: agent.Parents{1, 0}, Replaced: 0}
	if got := must(steady(1, 1).Select(candidates(1, 2))); len(got) != 1 || got[0] != want {
		t.Errorf("got %v; the child should be of both, and replace the loser", got)
	}
}

func TestGenerational(t *testing.T) {
	// The best of two draws from three is of each rank in 5, 3 and 1 cases of 9. The fitter of two
	// such parents is the best of four draws: 65, 15 and 1 of 81. There is one birth a step.
	checkRates(t, generations(2, 1, 0), candidates(1, 3, 2), []float64{1. / 9, 5. / 9, 3. / 9}, []float64{0.5, 0, 0.5})
	checkRates(t, generations(2, 1, 1), candidates(1, 3, 2), []float64{1. / 81, 65. / 81, 15. / 81}, []float64{0.5, 0, 0.5})
	checkRates(t, generations(3, 1, 0), candidates(1, 1), []float64{0.25, 0.25}, []float64{0.25, 0.25})
}

func TestTurnover(t *testing.T) {
	c := candidates(0, 0, 0, 0)
	c.Fitness = nil
	c.Roster.Kill(0)
	c.Roster.Settle()
	c.Roster.Add(0, agent.Orphan) // the first slot now holds the youngest
	checkRates(t, renewal("oldest"), c, make([]float64, 4), []float64{0, 0.5, 0.5, 0})
	checkRates(t, renewal("random"), c, make([]float64, 4), []float64{0.25, 0.25, 0.25, 0.25})
}

func TestNobodyAndOneAgent(t *testing.T) {
	for i, c := range []struct {
		sdk.Evolution
		births int // of one agent
	}{{steady(1, 1), 0}, {generations(3, 2, 1), 0}, {generations(3, 0, 1), 1}, {renewal("oldest"), 1}, {renewal("random"), 1}} {
		if none, one := len(must(c.Select(candidates()))), len(must(c.Select(candidates(1)))); none != 0 || one != c.births {
			t.Errorf("case %d: %d births of nobody, and %d of one agent", i, none, one)
		}
	}
}
