package vowels

import (
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/internal/meanshift"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// draw adds one run's figures and sounds.
func (s *study) draw() {
	figures := []figure.Figure{s.systemFigure()}
	if course := s.courseFigure(); len(course.Panels) > 0 {
		figures = append(figures, course)
	}
	if s.typical.perceptual != nil {
		now := s.snapshot()
		shots := slices.DeleteFunc([]snapshot{s.first, s.early, now}, func(shot snapshot) bool { return shot.agents == nil })
		figures = append(figures, s.mapsFigure(shots), s.fieldsFigure())
		if s.typical.size() > 0 {
			figures = append(figures, s.magnetFigure(shots))
		}
		s.record("before", s.first)
		s.record("after", now)
	}
	s.Figures = figures
}

func (s *study) systemFigure() figure.Figure {
	const mostIslands, mostSpeakers = 12, 200
	f := figure.Figure{Name: "system", Title: "The sound system", Caption: "A dot is one category of one speaker."}
	if s.chart.Vowels {
		f.Caption += " A typical speaker's vowels have the nearest IPA symbols. The line joins the outer vowels of the tract."
	}
	for _, island := range spread(s.islands, mostIslands) {
		sp := typical(island)
		_, title := s.describe(sp)
		if len(s.islands) > 1 {
			title = fmt.Sprintf("Island %d  %s", sp.island, title)
		}
		panel, dots := s.chart.Panel(title), figure.Series{Mark: figure.Points, Color: 1, Weight: figure.Faint}
		if s.chart.Vowels {
			panel = vowel.SystemOf(sp.inventory.sounds).Panel(title)
		}
		for _, other := range spread(island, mostSpeakers) {
			dots = s.chart.Plot(dots, other.inventory.sounds)
		}
		panel.Series = slices.Insert(panel.Series, 0, dots)
		f.Panels = append(f.Panels, panel)
	}
	return f
}

// courseFigure draws the values of the earlier calls, and of this one. It has no panels if there were none.
func (s *study) courseFigure() figure.Figure {
	f := figure.Figure{Name: "crystallisation", Title: "Crystallisation over time", Columns: 2}
	if s.typical.perceptual != nil {
		f.Caption = "The gap in production starts small only because every sound is near one of the many scattered motor vectors."
	}
	history, err := s.History()
	if s.err == nil {
		s.err = err
	}
	add := func(title, unit string, top float64, namesAndLegends ...string) {
		panel := figure.Panel{Title: title, X: figure.Axis{Label: "step"}, Y: figure.Axis{Label: unit, Max: top}}
		for pair := range slices.Chunk(namesAndLegends, 2) {
			line := figure.Series{Mark: figure.Line, Name: pair[1], X: slices.Clone(numbers(history, "step")), Y: slices.Clone(numbers(history, pair[0]))}
			if slices.ContainsFunc(line.Y, func(y float64) bool { return !table.IsMissing(y) }) {
				line.Add(float64(s.Tick().Step), s.Value(pair[0]))
				panel.Series = append(panel.Series, line)
			}
		}
		if len(panel.Series) > 0 {
			f.Panels = append(f.Panels, panel)
		}
	}
	add("Discreteness and re-use", "share", 1, "tightness", "neurons on an attractor", "on_target", "targets on a shared category")
	add("Size of the inventory", "categories", 0, "size", "")
	add("Gap in perception", "distance", 0, "perception_gap", "between neighbours", "island_perception_gap", "between islands", "drift", "from the baseline")
	add("Gap in production", "distance", 0, "production_gap", "between neighbours", "island_production_gap", "between islands")
	return f
}

func (s *study) mapsFigure(shots []snapshot) figure.Figure {
	const mostNeurons = 500
	f := figure.Figure{
		Name: "maps", Title: "The neurons of two speakers", Columns: len(shots),
		Caption: "A perceptual neuron is drawn at its preferred sound, and a motor neuron at the sound of its preferred articulation.",
	}
	for i := range shots[len(shots)-1].agents {
		for _, shot := range shots {
			p := shot.agents[min(i, len(shot.agents)-1)]
			panel := s.chart.Panel(fmt.Sprintf("Agent %d at step %d", p.id, shot.step))
			panel.Series = []figure.Series{
				s.chart.Plot(figure.Series{Mark: figure.Points, Name: "motor", Color: 2, Weight: figure.Faint}, spread(p.produced, mostNeurons)),
				s.chart.Plot(figure.Series{Mark: figure.Points, Name: "perceptual", Color: 1, Weight: figure.Faint}, spread(p.perceptual, mostNeurons)),
			}
			f.Panels = append(f.Panels, panel)
		}
	}
	return f
}

func (s *study) fieldsFigure() figure.Figure {
	f := figure.Figure{
		Name: "fields", Title: "Attractors and their basins", Columns: 2,
		Caption: "An arrow points from a sound toward its population vector. Sounds of one colour end on the same attractor of the inventory; blank ones on none.",
	}
	for _, sp := range s.everyone[:min(2, len(s.everyone))] {
		f.Panels = append(f.Panels, s.fieldPanel(sp))
	}
	return f
}

func (s *study) fieldPanel(sp *speaker) figure.Panel {
	const side, cellsPerArrow = 60, 4
	panel, field := s.chart.Panel(fmt.Sprint("Agent ", sp.id)), sp.field()
	cells := &figure.Cells{Width: side, Scale: figure.Categorical, X0: panel.X.Min, X1: panel.X.Max, Y0: panel.Y.Min, Y1: panel.Y.Max}
	width, height := (cells.X1-cells.X0)/side, (cells.Y1-cells.Y0)/side
	// The same vowel tends to get the same colour in both panels.
	categories := vowel.SystemOf(sp.inventory.sounds).Sorted().Sounds()
	arrows := figure.Series{Mark: figure.Arrows, Color: figure.Ink}
	for j := range side {
		for i := range side {
			x, y := cells.X0+(float64(i)+0.5)*width, cells.Y0+(float64(j)+0.5)*height
			sound, color := s.chart.Sound(x, y), 0
			if field.Density(sound) > 1e-3 {
				end := field.Climb(sound)
				if k, d := meanshift.Nearest(categories, field.Attractors[end]); d <= tight {
					color = k + 1
				}
			}
			if cells.Values = append(cells.Values, float64(color)); color > 0 && i%cellsPerArrow == 2 && j%cellsPerArrow == 2 {
				toX, toY := s.chart.Place(field.Shift(sound))
				scale := min(1, 0.7*cellsPerArrow/math.Hypot((toX-x)/width, (toY-y)/height))
				arrows.Add(x, y)
				arrows.DX, arrows.DY = append(arrows.DX, scale*(toX-x)), append(arrows.DY, scale*(toY-y))
			}
		}
	}
	panel.Cells = cells
	panel.Series = []figure.Series{arrows, s.chart.Plot(figure.Series{Mark: figure.Points, Color: figure.Ink, Weight: figure.Bold}, categories)}
	return panel
}

func (s *study) magnetFigure(shots []snapshot) figure.Figure {
	const points = 120
	sp := s.typical
	centre, direction, length := sp.transect()
	panel := figure.Panel{
		X: figure.Axis{Label: "distance from the category's centre"}, Y: figure.Axis{Label: "perceived difference / true difference"},
		Rules: []figure.Rule{{At: 1, Label: "no warping"}, {At: 0, Vertical: true}, {At: length, Vertical: true}},
	}
	if sp.size() == 1 {
		panel.Rules = panel.Rules[:2]
	}
	line := func(name string, neurons []tract.Sound) {
		series, field := figure.Series{Mark: figure.Line, Name: name}, meanshift.New(neurons, sp.widths.perceptual)
		for i := range points + 1 {
			at := length * (1.5*float64(i)/points - 0.25)
			series.Add(at, discrimination(field, centre, direction, at))
		}
		panel.Series = append(panel.Series, series)
	}
	line(fmt.Sprintf("agent %d at the end", sp.id), sp.perceptual)
	if len(shots) > 1 {
		line(fmt.Sprintf("agent %d at step %d", shots[0].agents[0].id, shots[0].step), shots[0].agents[0].perceptual)
	}
	return figure.Figure{
		Name: "magnet", Title: "The perceptual magnet", Panels: []figure.Panel{panel},
		Caption: "Discrimination of close sounds along the line from one category to its nearest neighbour. Vertical rules mark the categories.",
	}
}

// percent words a share that may be missing.
func percent(share float64) string {
	if table.IsMissing(share) {
		return "none"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}
