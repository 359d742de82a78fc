package record

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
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
func (r Row) Number(kind table.Kind, x float64) Row {
	switch {
	case kind == table.Real || !(math.Abs(x) < math.MaxInt64):
		return r.Real(x)
	case kind == table.Boolean:
		return append(strconv.AppendBool(r, x != 0), ',')
	default:
		return r.Int(int64(x))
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

// WriteTable writes a whole table under a name.
func (f *Folder) WriteTable(name string, t table.Table) error {
	var names []string
	for _, c := range t.Columns {
		names = append(names, c.Name)
	}
	text := append(Header(names...), '\n')
	for i := range t.Len() {
		r := Row(text)
		for _, c := range t.Columns {
			if c.Kind == table.Text {
				r = r.Text(c.Texts[i])
			} else {
				r = r.Number(c.Kind, c.Numbers[i])
			}
		}
		text = append(r.End(), '\n')
	}
	return f.WriteBytes(TableFile(name), text)
}

// ScanSeries reads a table of numbers, such as one of measures, row by row. An empty cell is
// table.Missing. The slices passed to each are reused.
func ScanSeries(dir, name string, each func(names []string, row []float64)) error {
	path := filepath.Join(dir, TableFile(name))
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	in := csv.NewReader(file)
	names, err := in.Read()
	in.ReuseRecord = true
	row := make([]float64, len(names))
	for err == nil {
		var cells []string
		cells, err = in.Read()
		for i := 0; err == nil && i < len(row); i++ {
			if row[i] = table.Missing; cells[i] != "" {
				row[i], err = strconv.ParseFloat(cells[i], 64)
			}
		}
		if err == nil {
			each(names, row)
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}
