package sheet

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	numeral = regexp.MustCompile(`^[+\-−]?(\d+[.,]?\d*|[.,]\d+)([eE][+\-−]?\d+)?$`)
	grouped = regexp.MustCompile(`^[+\-−]?[1-9]\d{0,2}[.,]\d{3}$`) // its mark may separate thousands
	plain   = strings.NewReplacer(",", ".", "−", "-")
)

// marks says which decimal marks a sheet is sure to use.
type marks struct{ point, comma bool }

func (m *marks) note(cell string) {
	point, comma := !m.point && strings.Contains(cell, "."), !m.comma && strings.Contains(cell, ",")
	if (point || comma) && numeral.MatchString(cell) && !grouped.MatchString(cell) {
		m.point, m.comma = m.point || point, m.comma || comma
	}
}

// Numeral returns a cell's number as text with a decimal point, for a caller that needs it exactly.
// It is an error if the cell is no number, or if the rest of the sheet does not settle whether one
// like 1,234 is more than a thousand.
func (s *Sheet) Numeral(row Row, column int) (string, error) {
	cell, name := row.Cells[column], s.Header.Cells[column]
	if !numeral.MatchString(cell) {
		return "", s.Errorf(row, "%s: %.60q is not a number; write one like 1234.5, with no unit and no mark between thousands", name, cell)
	}
	sure := !s.marks.comma
	if strings.Contains(cell, ",") {
		sure = s.marks.comma && !s.marks.point
	}
	text := plain.Replace(cell)
	if !sure && grouped.MatchString(cell) {
		return "", s.Errorf(row, "%s: %q could be a fraction or a whole number; write %s0 or %s", name, cell, text, strings.Replace(text, ".", "", 1))
	}
	return text, nil
}

// Number returns a cell's finite number, on the terms of Numeral.
func (s *Sheet) Number(row Row, column int) (float64, error) {
	text, err := s.Numeral(row, column)
	if err != nil {
		return 0, err
	}
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, s.Errorf(row, "%s: %.60s is too large", s.Header.Cells[column], text)
	}
	return x, nil
}
