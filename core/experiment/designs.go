package experiment

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/sheet"
)

// designs is the clean copy of a file of designs that an experiment's folder keeps. Its name holds
// its hash, so that the stored scenario changes whenever a design does.
type designs struct {
	name string
	text []byte
}

// readDesigns adds an axis from a CSV file, with a column a parameter and a row a condition.
func (r *reader) readDesigns(v param.Value) param.Value {
	const at = "sweep." + designsKey
	if v.Text == "" {
		r.Complain(v, at, `write the path of a CSV file, as in designs = "designs.csv"`)
		return v
	}
	s, err := sheet.Read(r.src.Absolute(v), isPath)
	if err == nil && len(s.Rows) == 0 {
		err = s.Errorf(s.Header, "there is no design under the header")
	}
	if err != nil {
		r.Complain(v, at, "%v", err)
		return v
	}
	if !r.room(len(s.Rows), len(s.Header.Cells), v, at) {
		return v
	}
	axis, faults := Axis{Sampled: true}, len(r.Problems)
	header := param.Value{Where: fmt.Sprintf("%s:%d", s.Path, s.Header.Line)}
	for _, column := range r.columns(s, header) {
		path := r.spelling(s.Header.Cells[column])
		values, err := readColumn(s, column, r.field(scenario.SplitPath(path)))
		if err != nil {
			r.Problems = append(r.Problems, param.Problem{Message: err.Error()})
		}
		r.addFactor(&axis, path, header, r.located(path, values))
	}
	if len(r.Problems) == faults {
		r.addAxis(axis, v)
		r.designs = copyOf(axis)
		v.Text = r.designs.name
	}
	return v
}

// annotations are the columns that are for people to read.
var annotations = []string{"notes", "note", "remarks", "comments", "comment", "id", "name", "label", "design"}

func isPath(name string) bool {
	_, known := scenario.Keys.Document.Find(scenario.SplitPath(strings.ToLower(name))[0])
	return known && !strings.Contains(name, " ")
}

// columns lists a sheet's parameters in the order of their names, so that moving a column changes nothing.
func (r *reader) columns(s *sheet.Sheet, header param.Value) (columns []int) {
	names := s.Header.Cells
	for i, name := range names {
		if isPath(name) {
			columns = append(columns, i)
		} else if !sheet.Names(annotations...)(name) || (i == len(names)-1 && len(columns) == 0) {
			r.Complain(header, "", "the column %.60q names no setting; write its whole path, as in environment.NAME, or call it notes to have it ignored", name)
		}
	}
	slices.SortFunc(columns, func(i, j int) int { return strings.Compare(strings.ToLower(names[i]), strings.ToLower(names[j])) })
	return columns
}

// spelling returns a column's name in the letter case that the scenario has.
func (r *reader) spelling(name string) string {
	keys, tree := strings.Split(strings.ToLower(name), "."), r.Base.Resolved
	for i, key := range keys {
		if j := slices.IndexFunc(tree.Keys, sheet.Names(key)); j >= 0 {
			keys[i] = tree.Keys[j]
		}
		tree = tree.Get(keys[i])
	}
	return strings.Join(keys, ".")
}

func readColumn(s *sheet.Sheet, column int, f param.Field) ([]param.Value, error) {
	values := make([]param.Value, len(s.Rows))
	for i, row := range s.Rows {
		text := row.Cells[column]
		if text == "" {
			return nil, s.Errorf(row, "%s: the cell is empty; every design needs a value in every column", s.Header.Cells[column])
		}
		if numeral, err := s.Numeral(row, column); err == nil && !verbatim(f) {
			text = numeral
		} else if !f.List && (f.Type == param.TypeInt || f.Type == param.TypeFloat) {
			return nil, err
		}
		values[i] = cellValue(text, f)
		values[i].Where = fmt.Sprintf("%s:%d", s.Path, row.Line)
	}
	return values, nil
}

func verbatim(f param.Field) bool {
	return !f.List && (f.Type == param.TypeText || f.Type == param.TypePath || f.Type == param.TypeColumn)
}

// cellValue reads a cell as its parameter's type, and as TOML where that does not settle it.
func cellValue(text string, f param.Field) param.Value {
	if i := slices.IndexFunc(f.Choices, sheet.Names(text)); i >= 0 && !f.List {
		text = f.Choices[i]
	}
	if verbatim(f) {
		return param.TextValue(text)
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil {
		return canonical(param.FloatValue(x))
	}
	if sheet.Names("true", "false")(text) {
		text = strings.ToLower(text)
	}
	return scenario.ParseValue(text)
}

func copyOf(axis Axis) designs {
	rows := make([][]string, axis.Levels()+1)
	for _, f := range axis.Factors {
		rows[0] = append(rows[0], f.Path)
		for level, v := range f.Values {
			rows[level+1] = append(rows[level+1], Word(v))
		}
	}
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	if len(axis.Factors) == 1 {
		out.Comma = ';' // what the reader takes a lone column's separator to be
	}
	_ = out.WriteAll(rows) // a buffer takes everything
	return designs{"designs-" + record.Hash(text.Bytes())[:8] + ".csv", text.Bytes()}
}
