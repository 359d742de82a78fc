package vowels

import (
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// The colours of the accounts, in every figure.
const (
	runsColor figure.Color = iota + 1
	imitationColor
	dispersionColor
	humanColor = figure.Grey
)

// A column is one account in a comparison.
type column struct {
	*account
	key   string // as a table's column
	color figure.Color
}

// compare sets the runs beside the languages, and beside the rivals if they were played.
func (p *pool) compare(best *optima) {
	columns := []column{{&p.runs, "runs", runsColor}}
	if !p.areVowels {
		p.compareSizes(columns)
		return
	}
	human := column{&account{Survey: *p.languages}, "languages", humanColor}
	p.judge()
	if p.imitation.Total() > 0 {
		columns = append(columns, column{&p.imitation, "imitation", imitationColor})
		sizes, structures := p.imitation.Overlap(p.languages)
		p.Set("imitation_modal_size", float64(p.imitation.ModalSize()))
		p.Set("imitation_size_overlap", sizes)
		p.Set("imitation_structure_overlap", structures)
	}
	p.compareSizes(append(slices.Clip(columns), human))
	if p.imitation.Total() > 0 {
		columns = append(columns, column{p.dispersed(best), "dispersion", dispersionColor})
		p.Findings = append(p.Findings, "Dispersion predicts no sizes. It is given those of "+p.languages.Name+", which flatters its overlap of structures.")
	}
	p.Figures = append(p.Figures, chartsFigure(columns))
	columns = append(columns, human)
	p.Figures = append(p.Figures, structuresFigure(columns))
	p.Tables = append(p.Tables, p.accountsTable(columns), commonestTable(columns), structuresTable(columns))
}

// judge gives the headline values of the comparison with the languages.
func (p *pool) judge() {
	sizes, structures := p.runs.Overlap(p.languages)
	commonest := p.runs.Ranked()[0].Class
	p.Set("size_overlap", sizes)
	p.Set("structure_overlap", structures)
	p.Set("commonest_is_human", number(commonest == p.languages.Ranked()[0].Class))
	p.Set("commonest_share", p.runs.ShareOfClass(commonest))
	p.Set("unknown_share", p.unknown(&p.runs))
	p.Set("corners", float64(p.runs.Corners)/p.runs.Total())
	p.Set("paired", p.runs.Share(vowel.Class.Paired))
	p.Findings[0] += fmt.Sprintf(" In %s it is %d. The commonest structure is %s, with %s of runs and %s of languages. The distributions overlap by %.2f for sizes and %.2f for structures.",
		p.languages.Name, p.languages.ModalSize(), commonest, percent(p.runs.ShareOfClass(commonest)), percent(p.languages.ShareOfClass(commonest)), sizes, structures)
	if p.recent[0].production.sounds != nil {
		p.Findings[0] += " The defaults of neural-maps were tuned partly against UPSID, so agreement with it is a calibration and not a prediction."
	}
}

func (p *pool) unknown(a *account) float64 {
	return a.Share(func(c vowel.Class) bool { return p.languages.ShareOfClass(c) == 0 })
}

// dispersed gives each language the most dispersed system of its size.
func (p *pool) dispersed(best *optima) *account {
	a := &account{Survey: vowel.Survey{Name: "dispersion"}}
	for _, t := range p.languages.Tallies {
		for n, i := t.Class.Size(), 0; n <= mostDispersed && i < t.Systems; i++ {
			a.add(cloud{sounds: best.of(n).Sounds()}, best)
		}
	}
	a.drawn = []vowel.System{best.of(min(p.languages.ModalSize(), mostDispersed))}
	return a
}

type sizeRow struct {
	Account       string
	Size, Systems int
	Share         float64
}

func (p *pool) compareSizes(columns []column) {
	var rows []sizeRow
	panel := figure.Panel{X: figure.Axis{Label: "categories"}, Y: figure.Axis{Label: "share of systems"}}
	for _, c := range columns {
		bars := figure.Series{Mark: figure.Bars, Name: c.Name, Color: c.color}
		for n := range c.Largest() + 1 {
			if share := c.ShareOfSize(n); share > 0 {
				bars.Add(float64(n), share)
				rows = append(rows, sizeRow{c.Name, n, int(math.Round(share * c.Total())), share})
			}
		}
		panel.Series = append(panel.Series, bars)
	}
	p.Tables = append(p.Tables, table.Of("sizes", "", rows))
	p.Figures = append(p.Figures, figure.Figure{Name: "sizes", Title: "Sizes of systems", Panels: []figure.Panel{panel}})
}

func chartsFigure(columns []column) figure.Figure {
	f := figure.Figure{
		Name: "charts", Title: "Where the vowels lie", Columns: len(columns),
		Caption: fmt.Sprintf("A dot is one vowel of one run, for up to %d runs. The line joins the outer vowels of the tract.", drawnRuns),
	}
	for _, c := range columns {
		panel, dots := vowel.System{}.Panel(c.Name), figure.Series{Mark: figure.Points, Color: c.color, Weight: figure.Faint}
		if len(c.drawn) == 1 {
			panel.Title, dots.Weight = fmt.Sprintf("%s, %d vowels", c.Name, len(c.drawn[0])), figure.Bold
		}
		for _, system := range c.drawn {
			dots = tract.Chart{Vowels: true}.Plot(dots, system.Sounds())
		}
		panel.Series = append(panel.Series, dots)
		f.Panels = append(f.Panels, panel)
	}
	return f
}

func structuresFigure(columns []column) figure.Figure {
	const shown = 4
	f := figure.Figure{
		Name: "structures", Title: "The commonest structures", Columns: shown,
		Caption: "A row for each account, the commonest structure first. The charts are schematic: front is to the left, and high at the top.",
	}
	for _, c := range columns {
		ranked := c.Ranked()
		for i := range shown {
			panel := figure.Panel{X: figure.Axis{Hidden: true}, Y: figure.Axis{Hidden: true}, Square: true}
			if i < len(ranked) {
				panel = ranked[i].Class.Panel(c.Name, c.color)
				panel.X.Label = fmt.Sprintf("%s: %s", ranked[i].Class, percent(c.ShareOfClass(ranked[i].Class)))
			}
			f.Panels = append(f.Panels, panel)
		}
	}
	return f
}

type accountRow struct {
	Account                       string
	Systems, ModalSize            int
	Commonest                     string
	SizeOverlap, StructureOverlap float64
	Unknown, Corners, Paired      float64
	EnergyOverOptimum             float64 // a geometric mean
}

func (p *pool) accountsTable(columns []column) table.Table {
	var rows []accountRow
	for _, c := range columns {
		if c.Total() == 0 {
			continue
		}
		sizes, structures := c.Overlap(p.languages)
		energy := c.energy.value()
		if !table.IsMissing(energy) {
			energy = math.Exp(energy)
		}
		switch c.color {
		case dispersionColor:
			sizes = table.Missing
		case humanColor:
			sizes, structures = table.Missing, table.Missing
		}
		rows = append(rows, accountRow{
			c.Name, int(c.Total()), c.ModalSize(), c.Ranked()[0].Class.String(), sizes, structures,
			p.unknown(c.account), float64(c.Corners) / c.Total(), c.Share(vowel.Class.Paired), energy,
		})
	}
	return table.Of("accounts", "The accounts side by side", rows)
}

func commonestTable(columns []column) table.Table {
	t := table.Table{Name: "commonest", Title: "The commonest structure of each size, and its share of all systems"}
	sizes := table.Column{Name: "size", Kind: table.Integer, Numbers: table.Numbers{3, 4, 5, 6, 7, 8, 9}}
	t.Columns = []table.Column{sizes}
	for _, c := range columns {
		cells := table.Column{Name: c.key, Kind: table.Text}
		for _, n := range sizes.Numbers {
			text := ""
			if class, ok := c.Commonest(int(n)); ok {
				text = fmt.Sprintf("%s (%s)", class, percent(c.ShareOfClass(class)))
			}
			cells.Texts = append(cells.Texts, text)
		}
		t.Columns = append(t.Columns, cells)
	}
	return t
}

type structureRow struct {
	Account, Structure string
	Size, Systems      int
	Share              float64
}

func structuresTable(columns []column) table.Table {
	var rows []structureRow
	for _, c := range columns {
		for _, t := range c.Ranked() {
			rows = append(rows, structureRow{c.Name, t.Class.String(), t.Class.Size(), t.Systems, c.ShareOfClass(t.Class)})
		}
	}
	return table.Of("structures", "", rows)
}
