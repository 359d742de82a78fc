package sdk

import (
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// An Analysis measures a population, or experiments on copies of it. It cannot change the run.
type Analysis interface {
	// Analyze is called at the end of the run, and at the steps that the scenario's `every` and `at`
	// name. Of the calls before the end, only Values and Ranking are kept.
	Analyze(lab Lab) (*Result, error)
}

// A Result is what an analysis found. Names in it are of letters, digits, '-' and '_'.
type Result struct {
	Values   []Value         `json:"values,omitempty"`   // declared in About.Values; they go to summary.json
	Findings []string        `json:"findings,omitempty"` // paragraphs of plain words, for the report
	Tables   []table.Table   `json:"tables,omitempty"`
	Figures  []figure.Figure `json:"figures,omitempty"`
	Files    []File          `json:"files,omitempty"`
	Ranking  []agent.ID      `json:"ranking,omitempty"` // best first, for later analyses to pick subjects from
}

// A Value is a headline number.
type Value struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// A File is any other output. The report has a player for one whose name ends in ".wav".
type File struct {
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	Data  []byte `json:"data"`
}

// Set adds a headline value, unless it is table.Missing.
func (r *Result) Set(name string, x float64) {
	if !table.IsMissing(x) {
		r.Values = append(r.Values, Value{name, x})
	}
}

// Value returns a headline value, or table.Missing.
func (r *Result) Value(name string) float64 {
	for _, v := range r.Values {
		if v.Name == name {
			return v.Value
		}
	}
	return table.Missing
}

// Table returns the named table, and whether there is one.
func (r *Result) Table(name string) (table.Table, bool) {
	for _, t := range r.Tables {
		if t.Name == name {
			return t, true
		}
	}
	return table.Table{}, false
}

// A Summarizer is an analysis that pools its own results over replicates.
type Summarizer interface {
	// Summarize is called on a fresh instance with an empty roster, once for each condition of a sweep.
	// read loads the final result of one of the runs, numbered from 0; keep only what you need of each.
	// The values returned are those declared as Pooled.
	Summarize(runs int, read func(run int) (*Result, error)) (*Result, error)
}
