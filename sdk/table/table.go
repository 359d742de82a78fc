// Package table has the tidy tables that analyses return. It imports only sdk/param.
package table

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"
)

const missingBits = 0x7ff8_0000_6000_0000

// Missing stands for a number that does not exist, such as the mean of nobody. It becomes an empty
// cell, a null, or a gap in a line. It is a NaN with a mark: a measure or a headline value that is
// any other NaN counts as a fault in its plugin.
var Missing = math.Float64frombits(missingBits)

// IsMissing reports whether x is Missing.
func IsMissing(x float64) bool { return math.Float64bits(x) == missingBits }

// Ratio returns a/b, or Missing if b is 0.
func Ratio(a, b float64) float64 {
	if b == 0 {
		return Missing
	}
	return a / b
}

// Numbers are float64s in whose JSON form Missing, and anything else not finite, is null.
type Numbers []float64

// MarshalJSON implements json.Marshaler.
func (n Numbers) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, x := range n {
		if i > 0 {
			text = append(text, ',')
		}
		if math.IsNaN(x) || math.IsInf(x, 0) {
			text = append(text, "null"...)
		} else {
			text = strconv.AppendFloat(text, x, 'g', -1, 64)
		}
	}
	return append(text, ']'), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (n *Numbers) UnmarshalJSON(text []byte) error {
	var cells []*float64
	if err := json.Unmarshal(text, &cells); err != nil {
		return err
	}
	*n = make(Numbers, len(cells))
	for i, cell := range cells {
		if (*n)[i] = Missing; cell != nil {
			(*n)[i] = *cell
		}
	}
	return nil
}

// Kind is the type of a column's cells.
type Kind string

// The kinds of column.
const (
	Real    Kind = "real"
	Integer Kind = "integer" // exact up to 2⁵³
	Boolean Kind = "boolean" // 0 or 1
	Text    Kind = "text"
)

// A Column is a name and its cells: Texts for the kind Text, and Numbers for the others.
type Column struct {
	Name    string   `json:"name"`
	Kind    Kind     `json:"kind"`
	Numbers Numbers  `json:"numbers,omitempty"`
	Texts   []string `json:"texts,omitempty"`
}

// Len returns the number of cells.
func (c Column) Len() int { return max(len(c.Numbers), len(c.Texts)) }

// A Table has a row an observation and a column a variable. The table "pairs" of the analysis
// "comparison" is written to tables/comparison.pairs.csv.
type Table struct {
	Name    string   `json:"name"`
	Title   string   `json:"title,omitempty"` // a table with a title is also shown in the report
	Columns []Column `json:"columns"`
}

// Len returns the number of rows.
func (t Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return t.Columns[0].Len()
}

// Column returns the named column, and whether there is one.
func (t Table) Column(name string) (Column, bool) {
	for _, c := range t.Columns {
		if c.Name == name {
			return c, true
		}
	}
	return Column{}, false
}

// Check returns an error if the columns differ in length or share a name.
func (t Table) Check() error {
	seen := map[string]bool{}
	for _, c := range t.Columns {
		switch {
		case c.Len() != t.Len() || (c.Kind == Text && len(c.Texts) != t.Len()) || (c.Kind != Text && len(c.Numbers) != t.Len()):
			return fmt.Errorf("table %q: column %q should have %d cells of kind %s", t.Name, c.Name, t.Len(), c.Kind)
		case seen[c.Name]:
			return fmt.Errorf("table %q has two columns named %q", t.Name, c.Name)
		}
		seen[c.Name] = true
	}
	return nil
}
