package pool

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
)

// mostKeptRows bounds the tables that the findings hold. A longer one is only written to its file.
const mostKeptRows = 5000

// levels returns a column for each factor, with a cell for each level of its axis.
func (p *pool) levels() []table.Column {
	columns := make([]table.Column, len(p.Factors))
	for i, f := range p.Factors {
		c := table.Column{Name: f.Path, Kind: p.kindOf(f)}
		for _, v := range f.Values {
			x, _ := v.Number()
			if c.Kind == table.Text {
				c.Texts = append(c.Texts, experiment.Word(v))
			} else if c.Numbers = append(c.Numbers, x); v.Bool {
				c.Numbers[len(c.Numbers)-1] = 1
			}
		}
		columns[i] = c
	}
	return columns
}

func (p *pool) kindOf(f experiment.Factor) table.Kind {
	all := func(kinds ...param.Kind) bool {
		return !slices.ContainsFunc(f.Values, func(v param.Value) bool { return !slices.Contains(kinds, v.Kind) })
	}
	switch base := p.Base.Resolved.Get(strings.Split(f.Path, ".")...).Kind; {
	case all(param.Bool):
		return table.Boolean
	case !all(param.Int, param.Float):
		return table.Text
	case base == param.Int || (base != param.Float && all(param.Int)):
		return table.Integer
	}
	return table.Real
}

// setting appends the cells that say which condition a row is of.
func (p *pool) setting(cells []record.Cell, condition int) []record.Cell {
	for i, c := range p.factors {
		cells = append(cells, record.CellOf(c, p.Level(condition, p.Factors[i].Axis)))
	}
	return cells
}

// byCondition puts the swept values in front of a table, given the condition of each row.
func (p *pool) byCondition(t table.Table, conditions []int) table.Table {
	var front []table.Column
	for i, levels := range p.factors {
		c := table.Column{Name: levels.Name, Kind: levels.Kind}
		if _, taken := t.Column(c.Name); taken {
			c.Name = "sweep." + c.Name
		}
		for _, condition := range conditions {
			if level := p.Level(condition, p.Factors[i].Axis); c.Kind == table.Text {
				c.Texts = append(c.Texts, levels.Texts[level])
			} else {
				c.Numbers = append(c.Numbers, levels.Numbers[level])
			}
		}
		front = append(front, c)
	}
	t.Columns = append(front, t.Columns...)
	return t
}

func columnsOf(kind table.Kind, names ...string) (columns []table.Column) {
	for _, name := range names {
		columns = append(columns, table.Column{Name: name, Kind: kind})
	}
	return columns
}

// writeRuns writes the table with a row a run.
func (p *pool) writeRuns() error {
	columns := slices.Concat(columnsOf(table.Text, "run"), p.factors, columnsOf(table.Integer, "replicate", "seed"),
		columnsOf(table.Text, "status"), columnsOf(table.Integer, "step"))
	for _, v := range p.variables {
		c := table.Column{Name: v.Name, Kind: table.Real}
		if slices.ContainsFunc(p.factors, func(f table.Column) bool { return f.Name == v.Name }) {
			c.Name += "_at_end" // such as a group's count
		}
		columns = append(columns, c)
	}
	return p.folder.WriteRows(name, append(columns, columnsOf(table.Text, "error")...), func(add func([]record.Cell) error) error {
		var cells []record.Cell
		for run, o := range p.outcomes {
			condition, replicate := p.Split(run)
			cells = p.setting(append(cells[:0], record.Text(p.Name(run))), condition)
			cells = append(cells, record.Int(int64(replicate)), record.Int(p.Seed(run)), record.Text(string(o.status)), record.Int(o.step))
			for _, v := range p.variables {
				cells = append(cells, record.Number(table.Real, v.byRun[run]))
			}
			if cells = append(cells, record.Cell{}); o.error != "" {
				cells[len(cells)-1] = record.Text(o.error)
			}
			if err := add(cells); err != nil {
				return err
			}
		}
		return nil
	})
}

// compare sets the conditions beside each other.
func (p *pool) compare() (result sdk.Result, err error) {
	ordered := p.byInterest()
	varying := slices.DeleteFunc(slices.Clone(ordered), func(v *variable) bool { return !varies(v.byRun) })
	result.Findings = []string{p.design()}
	result.Figures = p.figures(varying)
	var tables []table.Table
	if p.Base.Replicates > 1 || p.Conditions <= fewConditions {
		tables = append(tables, p.means(ordered))
	}
	if p.Base.Replicates > 1 && p.Conditions > 1 {
		tables = append(tables, p.effects(varying))
	}
	if correlations, picture := p.correlations(varying); correlations.Len() > 0 {
		tables, result.Figures = append(tables, correlations), append(result.Figures, picture)
	}
	for _, t := range tables {
		if t.Len() <= mostKeptRows {
			result.Tables = append(result.Tables, t)
		} else if err := p.folder.WriteTable(name+"."+t.Name, t); err != nil {
			return result, err
		}
	}
	return result, nil
}

func (p *pool) design() string {
	text := fmt.Sprintf("There are %d runs", p.Runs())
	if len(p.Factors) > 0 {
		text += fmt.Sprintf(": %d in each of %d conditions", p.Base.Replicates, p.Conditions)
	}
	if p.Base.Paired && p.Conditions > 1 {
		text += ", which all have the same seeds"
	}
	return text + ". The table of runs has a row for each. Headline values are means over all of them, and intervals are at 95%."
}

// byInterest orders the variables: those with expectations, those of analyses, and the rest.
func (p *pool) byInterest() []*variable {
	rank := func(v *variable) int {
		for i, e := range p.Base.Expects {
			if e.Value == v.Name {
				return i - len(p.Base.Expects)
			}
		}
		for _, a := range p.Base.Analyses {
			if strings.HasPrefix(v.Name, a.Name+".") {
				return 0
			}
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(p.variables), func(a, b *variable) int { return rank(a) - rank(b) })
}

func (p *pool) means(variables []*variable) table.Table {
	type row struct {
		Value               string
		Runs                int
		Mean, SD, Low, High float64
	}
	var rows []row
	var conditions []int
	for _, v := range variables {
		for c := range p.Conditions {
			m := momentsOf(p.of(v, c))
			e := m.estimate()
			rows, conditions = append(rows, row{v.Name, int(m.n), e.value, math.Sqrt(m.variance()), e.low, e.high}), append(conditions, c)
		}
	}
	return p.byCondition(table.Of("means", "Means, with 95% intervals", rows), conditions)
}

func (p *pool) effects(variables []*variable) table.Table {
	type row struct {
		Value                          string
		Difference, Low, High, HedgesG float64
	}
	var rows []row
	var conditions []int
	for _, v := range variables {
		for c := 1; c < p.Conditions; c++ {
			these, first := p.of(v, c), p.of(v, 0)
			d := difference(these, first, p.Base.Paired)
			rows, conditions = append(rows, row{v.Name, d.value, d.low, d.high, hedges(momentsOf(these), momentsOf(first))}), append(conditions, c)
		}
	}
	return p.byCondition(table.Of("effects", "Effects, as differences from "+p.Label(0), rows), conditions)
}
