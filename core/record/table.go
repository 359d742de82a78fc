package record

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strconv"

	"github.com/biotope/biotope/sdk/table"
)

// A Cell is one entry of a table. The zero Cell is empty.
type Cell struct {
	kind  table.Kind
	whole int64
	real  float64
	text  string
}

// Int returns the cell of a whole number.
func Int(n int64) Cell { return Cell{kind: table.Integer, whole: n} }

// Text returns the cell of some text.
func Text(s string) Cell { return Cell{kind: table.Text, text: s} }

// Bool returns the cell of true or false.
func Bool(b bool) Cell {
	if b {
		return Cell{kind: table.Boolean, whole: 1}
	}
	return Cell{kind: table.Boolean}
}

// Number returns a cell of a numeric kind. It is empty if the kind cannot hold x.
func Number(kind table.Kind, x float64) Cell {
	switch size := math.Abs(x); {
	case kind == table.Real && size <= math.MaxFloat64:
		return Cell{kind: kind, real: x}
	case kind == table.Boolean && size <= math.MaxFloat64:
		return Bool(x != 0)
	case kind == table.Integer && size < math.MaxInt64:
		return Int(int64(x))
	}
	return Cell{}
}

// CellOf returns one cell of a column.
func CellOf(c table.Column, row int) Cell {
	if c.Kind == table.Text {
		return Text(c.Texts[row])
	}
	return Number(c.Kind, c.Numbers[row])
}

// Rows passes each row of a table to add, which does not keep it. A cell is of its column's kind, or empty.
type Rows func(add func([]Cell) error) error

// WriteRows writes a table that need not fit in memory. Only the columns' names and kinds count.
func (f *Folder) WriteRows(name string, columns []table.Column, rows Rows) error {
	if f.Parquet {
		return f.Write(parquetFile(TableFile(name)), func(w io.Writer) error { return writeParquet(w, columns, rows) })
	}
	return f.Write(TableFile(name), func(w io.Writer) error { return writeCSV(w, columns, rows) })
}

func writeCSV(w io.Writer, columns []table.Column, rows Rows) error {
	out := bufio.NewWriter(w)
	var line Row
	add := func(cells []Cell) error {
		line = line[:0]
		for _, c := range cells {
			line = line.cell(c)
		}
		_, err := out.Write(append(line.End(), '\n'))
		return err
	}
	var names []Cell
	for _, c := range columns {
		names = append(names, Text(c.Name))
	}
	if err := errors.Join(add(names), rows(add)); err != nil {
		return err
	}
	return out.Flush()
}

// WriteTable writes a whole table under a name.
func (f *Folder) WriteTable(name string, t table.Table) error {
	return f.WriteRows(name, t.Columns, func(add func([]Cell) error) error {
		cells := make([]Cell, len(t.Columns))
		for row := range t.Len() {
			for i, c := range t.Columns {
				cells[i] = CellOf(c, row)
			}
			if err := add(cells); err != nil {
				return err
			}
		}
		return nil
	})
}

// ScanSeries reads a table of numbers, such as one of measures, row by row. An empty cell is
// table.Missing. The slices passed to each are reused.
func ScanSeries(dir, name string, each func(names []string, row []float64)) error {
	path := filepath.Join(dir, TableFile(name))
	file, err := OpenGrowing(dir, TableFile(name))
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
