package pil

import (
	"fmt"

	"github.com/biotope/biotope/sdk/figure"
)

func (r report) figures() []figure.Figure {
	filter := figure.Figure{
		Name: "filter", Title: "The Filter test",
		Caption: "Each point is a unit, held at its mean for a planted quantity. One that carries the quantity helps when the planted " +
			"quantity widens the true difference (R+) and harms otherwise (R−), so it lies at the upper left.",
	}
	tuning := figure.Figure{
		Name: "tuning", Title: "Tuning curves",
		Caption: "Mean activity over all steps of the trials. Units that pass the Filter test are in colour, and the others in grey.",
	}
	fooling := figure.Figure{
		Name: "fooling", Title: "How often a planted quantity fools the agent",
		Caption: "Fresh trials in which the planted and the true quantity call for opposite choices, with 95% intervals. The blank holds " +
			"the same activity at its overall mean. Erasing the quantity altogether would give 0.5.",
	}
	for _, s := range r.sides {
		filter.Panels = append(filter.Panels, r.filterPanel(s))
		tuning.Panels = append(tuning.Panels, r.tuningPanel(s))
		fooling.Panels = append(fooling.Panels, foolingPanel(s))
	}
	return []figure.Figure{filter, tuning, fooling}
}

func (r report) filterPanel(s *side) figure.Panel {
	kinds := []figure.Series{
		{Mark: figure.Points, Name: "fails", Color: figure.Grey},
		{Mark: figure.Points, Name: "passes", Color: 1},
		{Mark: figure.Points, Name: "named by the verdict", Color: 2, Weight: figure.Bold},
	}
	for unit, u := range s.tests {
		kind := &kinds[0]
		if r.filtered(u) {
			if kind = &kinds[1]; r.named(u) {
				kind = &kinds[2]
			}
			kind.Labels = append(kind.Labels, s.Units[unit])
		}
		kind.Add(u.inconsistent.Value, u.consistent.Value)
	}
	panel := figure.Panel{
		Title: s.name, X: figure.Axis{Label: "R−, change in accuracy"}, Y: figure.Axis{Label: "R+, change in accuracy"},
		Rules: []figure.Rule{{}, {Vertical: true}},
	}
	for _, kind := range kinds {
		if len(kind.X) > 0 {
			panel.Series = append(panel.Series, kind)
		}
	}
	return panel
}

func (r report) tuningPanel(s *side) figure.Panel {
	panel := figure.Panel{Title: s.name, X: figure.Axis{Label: s.name + " quantity"}, Y: figure.Axis{Label: "mean activity"}}
	for _, unit := range s.unitsThat(func(u unitTest) bool { return !r.filtered(u) }) {
		panel.Series = append(panel.Series, figure.Series{Mark: figure.Line, X: s.quantities, Y: s.whole.curve(unit), Color: figure.Grey, Weight: figure.Faint})
	}
	for i, unit := range s.unitsThat(r.filtered) {
		panel.Series = append(panel.Series, figure.Series{
			Mark: figure.Line, Name: fmt.Sprintf("%s, %s", s.Units[unit], s.tests[unit].shape),
			X: s.quantities, Y: s.whole.curve(unit), Color: figure.Color(i + 1),
		})
	}
	return panel
}

func foolingPanel(s *side) figure.Panel {
	panel := figure.Panel{
		Title: s.name, X: figure.Axis{Label: "what is held"}, Y: figure.Axis{Label: "fooling rate", Max: 1}, Rules: []figure.Rule{{At: 0.5}},
		Series: []figure.Series{{Mark: figure.Bars, Name: "planted", Color: 1}, {Mark: figure.Bars, Name: "blank", Color: figure.Grey}},
	}
	for _, bar := range []struct {
		name   string
		method method
	}{{"nothing", noLesion}, {"unit", oneUnit}, {"set", setOfUnits}, {"regression", regression}, {"fitted", fitted}} {
		p := bestPlant([]*side{s}, bar.method)
		if p.side == nil {
			continue
		}
		for i, score := range []score{p.fresh, p.blank} {
			rate, series := score.fooling.estimate(), &panel.Series[i]
			series.Add(float64(len(panel.X.Names)), rate.Value)
			series.Low, series.High = append(series.Low, rate.Low), append(series.High, rate.High)
		}
		panel.X.Names = append(panel.X.Names, bar.name)
	}
	return panel
}
