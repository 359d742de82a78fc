package pil

import (
	"slices"
	"strings"

	"github.com/biotope/biotope/plugins/analysis/internal/stats"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

// A report puts what was found in one subject into values, tables, figures and words.
type report struct {
	sides    [2]*side
	accuracy stats.Estimate
	alpha    float64
}

func (r report) result() *sdk.Result {
	result := &sdk.Result{Findings: r.findings(), Tables: r.tables(), Figures: r.figures()}
	result.Set("accuracy", r.accuracy.Value)
	count := func(name string, passes func(unitTest) bool, sides ...*side) {
		n := 0
		for _, s := range sides {
			n += len(s.unitsThat(passes))
		}
		result.Set(name+"_passes", float64(n))
	}
	count("filter", r.filtered, r.sides[:]...)
	count("published", func(u unitTest) bool { return u.withFilter(u.published) < r.alpha }, r.sides[:]...)
	count("choice", r.likely, r.sides[:]...)
	count("verdict", r.named, r.sides[:]...)
	count("left", r.named, r.sides[0])
	count("right", r.named, r.sides[1])
	for _, form := range []shape{rising, falling, peaked, dipped} {
		count(string(form), func(u unitTest) bool { return r.named(u) && u.shape == form }, r.sides[:]...)
	}
	set, best := bestPlant(r.sides[:], setOfUnits), r.best(r.sides[:]...)
	result.Set("unit_fooling_rate", bestPlant(r.sides[:], oneUnit).fresh.fooling.rate())
	result.Set("set_fooling_rate", set.fresh.fooling.rate())
	result.Set("unlesioned_fooling_rate", set.side.unlesioned().fooling.rate())
	result.Set("regression_fooling_rate", bestPlant(r.sides[:], regression).fresh.fooling.rate())
	result.Set("best_fooling_rate", best.fresh.fooling.rate())
	result.Set("best_unlesioned_fooling_rate", best.side.unlesioned().fooling.rate())
	result.Set("best_blank_fooling_rate", best.blank.fooling.rate())
	result.Set("best_agreement", best.fresh.agreement.rate())
	return result
}

func (r report) discriminates() bool { return r.accuracy.Low > 0.5 }

// best returns the best set or direction. A fitted one does not count in an agent that does not
// compare, since the search can find a way to steer even such an agent.
func (r report) best(sides ...*side) plant {
	if !r.discriminates() {
		return bestPlant(sides, setOfUnits, regression)
	}
	return bestPlant(sides, setOfUnits, regression, fitted)
}

func (r report) filtered(u unitTest) bool { return u.filterP() < r.alpha }
func (r report) likely(u unitTest) bool   { return u.verdictP() < r.alpha }
func (r report) named(u unitTest) bool    { return u.verdictHolm < r.alpha }

func (s *side) unitsThat(pass func(unitTest) bool) []int {
	var units []int
	for unit, u := range s.tests {
		if pass(u) {
			units = append(units, unit)
		}
	}
	return units
}

func (s *side) names(units []int) []string {
	names := make([]string, len(units))
	for i, unit := range units {
		names[i] = s.Units[unit]
	}
	return names
}

func (s *side) unlesioned() score { return s.plants[0].fresh }

func (s share) estimate() stats.Estimate { return stats.Proportion(s.yes, s.of) }

// bestPlant returns the plant, of any of the methods, with the most agreement in training.
func bestPlant(sides []*side, methods ...method) plant {
	best := plant{training: -1}
	for _, s := range sides {
		for _, p := range s.plants {
			if slices.Contains(methods, p.method) && p.training > best.training {
				best = p
			}
		}
	}
	return best
}

type unitRow struct {
	Side, Unit, Shape                      string
	RPlus, RPlusT, RPlusP                  float64
	RMinus, RMinusT, RMinusP               float64
	FilterP, FilterHolmP                   float64
	PublishedBeta, PublishedR2, PublishedP float64
	ChoiceBeta, ChoiceR2, ChoiceP          float64
	VerdictP, VerdictHolmP                 float64
	Filter, Verdict                        bool
}

type regressionRow struct {
	Side, Unit, Shape                      string
	PublishedBeta, PublishedR2, PublishedP float64
	ChoiceBeta, ChoiceR2, ChoiceP          float64
	VerdictHolmP                           float64
	Verdict                                bool
}

type tuningRow struct {
	Side, Unit                string
	Quantity, Mean, OnsetMean float64
}

type plantRow struct {
	Side, Lesion, Means, Units           string
	FoolingRate, FoolingLow, FoolingHigh float64
	BlankFoolingRate, Agreement          float64
}

type directionRow struct {
	Side, Lesion, Means, Unit string
	Weight                    float64
}

func (r report) tables() []table.Table {
	var (
		units       []unitRow
		regressions []regressionRow
		tunings     []tuningRow
		plants      []plantRow
		directions  []directionRow
	)
	for _, s := range r.sides {
		for unit, u := range s.tests {
			name, plus, minus, paper, choice := s.Units[unit], u.consistent, u.inconsistent, u.published, u.onChoices
			units = append(units, unitRow{
				s.name, name, string(u.shape), plus.Value, plus.T, plus.P, minus.Value, minus.T, minus.P, u.filterP(), u.filterHolm,
				paper.Beta, paper.R2, paper.Slope.P, choice.Beta, choice.R2, choice.Slope.P, u.verdictP(), u.verdictHolm, r.filtered(u), r.named(u),
			})
			if r.filtered(u) {
				regressions = append(regressions, regressionRow{
					s.name, name, string(u.shape), paper.Beta, paper.R2, paper.Slope.P, choice.Beta, choice.R2, choice.Slope.P, u.verdictHolm, r.named(u),
				})
			}
			for level, q := range s.quantities {
				tunings = append(tunings, tuningRow{s.name, name, q, s.whole.means[level][unit], s.onset.means[level][unit]})
			}
		}
		for _, p := range s.plants {
			rate := p.fresh.fooling.estimate()
			plants = append(plants, plantRow{
				s.name, string(p.method), p.window, strings.Join(s.names(p.units), " "),
				rate.Value, rate.Low, rate.High, p.blank.fooling.rate(), p.fresh.agreement.rate(),
			})
			for unit, weight := range p.direction {
				directions = append(directions, directionRow{s.name, string(p.method), p.window, s.Units[unit], weight})
			}
		}
	}
	return []table.Table{
		table.Of("regression", "The Comparison test of the units that pass the Filter test", regressions),
		table.Of("fooling", "Sets and directions on fresh trials", plants),
		table.Of("units", "", units), table.Of("tuning", "", tunings), table.Of("directions", "", directions),
	}
}
