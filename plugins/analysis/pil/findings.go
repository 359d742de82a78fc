package pil

import (
	"fmt"
	"strings"
)

func (r report) findings() []string {
	s := r.sides[0]
	opening := fmt.Sprintf("Agent %d has %d units, and chooses the greater quantity in %.0f%% of trials.", s.Subject.ID, len(s.Units), 100*r.accuracy.Value)
	if !r.discriminates() {
		opening += " That is no better than chance, so there is no comparison to explain: a lesion that sways this agent has built a path that it does not use."
	}
	if len(s.unitsThat(func(u unitTest) bool { return u.noiseless })) == len(s.Units) {
		opening += fmt.Sprintf(" Every repeat of its trials came out alike, so the tests rest on the %d planted quantities alone, and fresh trials only repeat those that chose each lesion: their intervals are too narrow.", len(s.quantities))
	}
	findings := []string{opening}
	for _, s := range r.sides {
		findings = append(findings, r.aboutUnits(s))
		if r.discriminates() {
			findings = append(findings, r.aboutPlants(s))
		}
	}
	return findings
}

func (r report) aboutUnits(s *side) string {
	var sentences []string
	for _, unit := range s.unitsThat(r.named) {
		u := s.tests[unit]
		sentences = append(sentences, fmt.Sprintf(
			"Unit %s carries the %s quantity in a %s code: planting there changes accuracy by %+.1f points when it widens the difference and by %+.1f when it does not, and choices follow the planted quantity (β = %.2f; corrected %s).",
			s.Units[unit], s.name, u.shape, 100*u.consistent.Value, 100*u.inconsistent.Value, u.onChoices.Beta, pValue(u.verdictHolm)))
	}
	if len(sentences) == 0 {
		sentences = append(sentences, fmt.Sprintf("No single unit is shown to carry the %s quantity.", s.name))
	}
	mention := func(what string, passes func(unitTest) bool) {
		if units := s.unitsThat(passes); len(units) > 0 {
			sentences = append(sentences, fmt.Sprintf("%s: %s.", what, strings.Join(s.names(units), ", ")))
		}
	}
	mention(fmt.Sprintf("Passing both tests, but not once corrected for testing %d hypotheses", 2*len(s.Units)),
		func(u unitTest) bool { return r.likely(u) && !r.named(u) })
	mention("Passing only the Filter test", func(u unitTest) bool { return r.filtered(u) && !r.likely(u) })
	return strings.Join(sentences, " ")
}

func pValue(p float64) string {
	if p < 0.001 {
		return "p < 0.001"
	}
	return fmt.Sprintf("p = %.3f", p)
}

func (r report) aboutPlants(s *side) string {
	set, best := bestPlant([]*side{s}, setOfUnits), r.best(s)
	text := fmt.Sprintf("Where a quantity planted on the %s calls for the opposite choice to the true one, the agent follows it in %s of fresh trials with %s held, against %s with no lesion.",
		s.name, percent(set.fresh.fooling), strings.Join(s.names(set.units), ", "), percent(s.unlesioned().fooling))
	if best.method != setOfUnits {
		text += fmt.Sprintf(" Holding one %s of activity gives %s.", best.method, percent(best.fresh.fooling))
	}
	agreement, bound := best.fresh.agreement.estimate(), s.steeringBound()
	switch {
	case best.fresh.fooling.estimate().Low <= 0.5:
		return text + " Erasing the quantity would give 50%, so this does not show that another was put in its place."
	case agreement.Low <= bound:
		return text + fmt.Sprintf(" But only %.0f%% of all its choices are those that the planted quantity calls for, and steering it with no regard to the other side could give %.0f%%.",
			100*agreement.Value, 100*bound)
	}
	text += fmt.Sprintf(" It still heeds the other side: %.0f%% of all its choices are those that the planted quantity calls for, where mere steering could give at most %.0f%%.",
		100*agreement.Value, 100*bound)
	if best.method == fitted {
		text += " That direction was searched for, so it shows that the quantity can be written there, not that the intact agent reads it only there."
	}
	return text
}

func percent(s share) string {
	e := s.estimate()
	return fmt.Sprintf("%.0f%% (%.0f to %.0f)", 100*e.Value, 100*e.Low, 100*e.High)
}
