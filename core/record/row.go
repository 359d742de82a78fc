package record

import (
	"math"
	"strconv"
	"strings"

	"github.com/biotope/biotope/sdk/table"
)

// A Row is one line of CSV in the making. Each cell is followed by a comma, which End drops.
type Row []byte

// Int adds a whole number.
func (r Row) Int(n int64) Row { return append(strconv.AppendInt(r, n, 10), ',') }

// Real adds the shortest text that reads back as x. It always has a point or an exponent, so that
// readers give the column a real type. A number that is not finite leaves the cell empty.
func (r Row) Real(x float64) Row {
	switch size := math.Abs(x); {
	case !(size <= math.MaxFloat64):
	case size < 1e15 && x == math.Trunc(x):
		r = append(strconv.AppendInt(r, int64(x), 10), ".0"...)
	case size < 1e15 && size >= 1e-5:
		r = strconv.AppendFloat(r, x, 'f', -1, 64)
	default:
		r = strconv.AppendFloat(r, x, 'e', -1, 64)
	}
	return append(r, ',')
}

// Text adds text. What a spreadsheet would run as a formula gets a leading apostrophe.
func (r Row) Text(s string) Row {
	if s != "" && strings.ContainsRune("=+-@\t\r", rune(s[0])) {
		s = "'" + s
	}
	if strings.ContainsAny(s, "\",;\t\r\n") {
		s = `"` + strings.ReplaceAll(s, `"`, `""`) + `"`
	}
	return append(append(r, s...), ',')
}

// Number adds a cell of a numeric kind.
func (r Row) Number(kind table.Kind, x float64) Row { return r.cell(Number(kind, x)) }

func (r Row) cell(c Cell) Row {
	switch c.kind {
	case table.Real:
		return r.Real(c.real)
	case table.Integer:
		return r.Int(c.whole)
	case table.Boolean:
		return append(strconv.AppendBool(r, c.whole != 0), ',')
	default:
		return r.Text(c.text)
	}
}

// End returns the finished line, without a line end.
func (r Row) End() []byte { return r[:max(len(r)-1, 0)] }

// Header returns the first line of a table.
func Header(names ...string) []byte {
	var r Row
	for _, name := range names {
		r = r.Text(name)
	}
	return r.End()
}
