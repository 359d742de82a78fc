package pil

import (
	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/sdk"
)

// A unitTest is the paper's two tests of one unit, for one side.
type unitTest struct {
	shape                    shape
	consistent, inconsistent stats.Test       // R⁺ and R⁻
	published, onChoices     stats.Regression // the Comparison test
	filterHolm, verdictHolm  float64
	noiseless                bool // its repeats were all alike
}

// A p-value for "all of these hold" is the greatest of theirs (Berger's intersection-union test),
// and an effect of the wrong sign has p = 1.

func (u unitTest) filterP() float64 {
	if u.consistent.Value <= 0 || u.inconsistent.Value >= 0 {
		return 1
	}
	return max(u.consistent.P, u.inconsistent.P)
}

func (u unitTest) withFilter(comparison stats.Regression) float64 {
	if comparison.Beta <= 0 {
		return 1
	}
	return max(u.filterP(), comparison.Slope.P)
}

func (u unitTest) verdictP() float64 { return u.withFilter(u.onChoices) }

// correct applies Holm's correction over every unit and both sides.
func correct(sides [2]*side) {
	var tests []*unitTest
	var filter, verdict []float64
	for _, s := range sides {
		for i, u := range s.tests {
			tests, filter, verdict = append(tests, &s.tests[i]), append(filter, u.filterP()), append(verdict, u.verdictP())
		}
	}
	filter, verdict = stats.Holm(filter), stats.Holm(verdict)
	for i, u := range tests {
		u.filterHolm, u.verdictHolm = filter[i], verdict[i]
	}
}

// A cell is the trials of one planted quantity in one repeat: one observation in each test.
type cell struct {
	consistent, inconsistent share // correct choices, where v ≠ p
	asIf, chosen             share // choices correct if the side held p, and choices of the side, where v ≠ p and o ≠ p
	realScore, realChosen    share // the same two where the side really holds p
}

// cellTrials are the trials of all cells. Every lesion meets the same ones as the intact subject,
// with the same keys, while no two cells share a key, which keeps them independent.
type cellTrials struct {
	trials  []sdk.Trial // Lesion is the level of p
	cell    []int
	planted int // those from here on have v = p
	cells   int
}

func (s *side) cellTrials(repeats int) cellTrials {
	c, key := cellTrials{cells: len(s.quantities) * repeats}, s.Key.Named("units").With(uint64(s.index))
	for _, really := range []bool{false, true} {
		c.planted = len(c.trials)
		for i := range c.cells {
			level := i / repeats
			for _, trial := range s.Repeat(nil, 0, int32(level), 1, key.With(uint64(i))) {
				if (s.Pairs[trial.Condition].Level[s.index] == level) == really {
					c.trials, c.cell = append(c.trials, trial), append(c.cell, i)
				}
			}
		}
	}
	return c
}

// tally sorts the choices of the first so many trials into their cells.
func (s *side) tally(c cellTrials, choices []int32) []cell {
	cells := make([]cell, c.cells)
	for i, choice := range choices {
		v, o := s.of(c.trials[i].Condition)
		p, cell := s.quantities[c.trials[i].Lesion], &cells[c.cell[i]]
		right, chosen := choice == s.calledFor(v, o), int(choice) == s.index
		switch {
		case v == p:
			cell.realScore.count(right)
			cell.realChosen.count(chosen)
			continue
		case (p-v)*(v-o) > 0:
			cell.consistent.count(right)
		default:
			cell.inconsistent.count(right)
		}
		if o != p {
			cell.asIf.count(choice == s.calledFor(p, o))
			cell.chosen.count(chosen)
		}
	}
	return cells
}

func (s *side) testUnits(repeats int) error {
	c := s.cellTrials(repeats)
	choices, err := s.Try(nil, withoutLesions(c.trials))
	if err != nil {
		return err
	}
	intact := s.tally(c, choices)
	for unit := range s.Units {
		choices, err := s.Try(s.whole.holdUnits([]int{unit}), c.trials[:c.planted])
		if err != nil {
			return err
		}
		u := testUnit(intact, s.tally(c, choices), repeats)
		u.shape = shapeOf(s.quantities, s.whole.curve(unit))
		s.tests = append(s.tests, u)
	}
	return nil
}

// copies reports whether every repeat of each planted quantity came out as its first did.
func copies(cells []cell, repeats int) bool {
	for i, c := range cells {
		if c != cells[i-i%repeats] {
			return false
		}
	}
	return true
}

// testUnit counts repeats that are mere copies once, as they are no further evidence.
func testUnit(intact, lesioned []cell, repeats int) unitTest {
	var consistent, inconsistent, score, chosen sample
	noiseless := copies(intact, repeats) && copies(lesioned, repeats)
	for i, with := range lesioned {
		if noiseless && i%repeats != 0 {
			continue
		}
		without := intact[i]
		consistent.add(without.consistent, with.consistent)
		inconsistent.add(without.inconsistent, with.inconsistent)
		score.add(without.realScore, with.asIf)
		chosen.add(without.realChosen, with.chosen)
	}
	return unitTest{
		noiseless:    noiseless,
		consistent:   stats.Paired(consistent.lesioned, consistent.intact),
		inconsistent: stats.Paired(inconsistent.lesioned, inconsistent.intact),
		published:    stats.Regress(score.intact, score.lesioned),
		onChoices:    stats.Regress(chosen.intact, chosen.lesioned),
	}
}

// A sample is paired rates, from the cells that have trials of both kinds.
type sample struct{ intact, lesioned []float64 }

func (s *sample) add(intact, lesioned share) {
	if intact.of > 0 && lesioned.of > 0 {
		s.intact, s.lesioned = append(s.intact, intact.rate()), append(s.lesioned, lesioned.rate())
	}
}

func withoutLesions(trials []sdk.Trial) []sdk.Trial {
	intact := make([]sdk.Trial, len(trials))
	for i, trial := range trials {
		trial.Lesion = sdk.Intact
		intact[i] = trial
	}
	return intact
}
