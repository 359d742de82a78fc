package record

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/biotope/biotope/sdk/table"
)

// rowGroupRows bounds the rows that a Parquet writer holds in memory.
const rowGroupRows = 1 << 17

var parquetTypes = map[table.Kind]parquet.Node{
	table.Real: parquet.Leaf(parquet.DoubleType), table.Integer: parquet.Int(64),
	table.Boolean: parquet.Leaf(parquet.BooleanType), table.Text: parquet.Encoded(parquet.String(), &parquet.RLEDictionary),
}

func parquetFile(csvFile string) string { return strings.TrimSuffix(csvFile, ".csv") + ".parquet" }

// orderedGroup keeps columns in their order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func writeParquet(w io.Writer, columns []table.Column, rows Rows) error {
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		root.Group[c.Name] = parquet.Optional(parquetTypes[c.Kind])
		root.fields = append(root.fields, parquet.Group{c.Name: root.Group[c.Name]}.Fields()...)
	}
	out := parquet.NewWriter(w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Zstd), parquet.MaxRowsPerRowGroup(rowGroupRows))
	batch := []parquet.Row{make(parquet.Row, len(columns))}
	err := rows(func(cells []Cell) error {
		for i, cell := range cells {
			batch[0][i] = cell.parquet().Level(0, 1, i)
			if cell.kind == "" {
				batch[0][i] = parquet.NullValue().Level(0, 0, i)
			}
		}
		_, err := out.WriteRows(batch)
		return err
	})
	if err != nil {
		return err
	}
	return out.Close()
}

func (c Cell) parquet() parquet.Value {
	switch c.kind {
	case table.Real:
		return parquet.DoubleValue(c.real)
	case table.Integer:
		return parquet.Int64Value(c.whole)
	case table.Boolean:
		return parquet.BooleanValue(c.whole != 0)
	default:
		return parquet.ByteArrayValue([]byte(c.text))
	}
}

func cellOf(v parquet.Value) Cell {
	switch {
	case v.IsNull():
		return Cell{}
	case v.Kind() == parquet.Double:
		return Number(table.Real, v.Double())
	case v.Kind() == parquet.Int64:
		return Int(v.Int64())
	case v.Kind() == parquet.Boolean:
		return Bool(v.Boolean())
	}
	return Text(v.String())
}

// Pack turns a table that has finished growing into Parquet. Only CSV can be cut back to a checkpoint,
// so the table becomes the same CSV again if it is to grow further.
func (f *Folder) Pack(csvFile string) error {
	file, err := os.Open(f.Path(csvFile))
	if err != nil {
		return err
	}
	err = f.Write(parquetFile(csvFile), func(w io.Writer) error { return pack(w, csv.NewReader(file)) })
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	return os.Remove(file.Name())
}

func pack(w io.Writer, in *csv.Reader) error {
	names, err := in.Read()
	if err != nil {
		return err
	}
	in.ReuseRecord = true
	texts, err := in.Read()
	columns, cells := make([]table.Column, len(names)), make([]Cell, len(names))
	for i, name := range names {
		// A real number always has a point or an exponent, and a whole one is never missing.
		switch columns[i].Name = name; {
		case name == "group":
			columns[i].Kind = table.Text
		case name == "step" || name == "id" || (err == nil && texts[i] != "" && !strings.ContainsAny(texts[i], ".e")):
			columns[i].Kind = table.Integer
		default:
			columns[i].Kind = table.Real
		}
	}
	return writeParquet(w, columns, func(add func([]Cell) error) error {
		for ; err == nil; texts, err = in.Read() {
			for i, text := range texts {
				if cells[i], err = parseCell(columns[i].Kind, text); err != nil {
					return err
				}
			}
			if err := add(cells); err != nil {
				return err
			}
		}
		return ignoreEOF(err)
	})
}

func parseCell(kind table.Kind, text string) (Cell, error) {
	switch {
	case kind == table.Text:
		return Text(strings.TrimPrefix(text, "'")), nil // a group's name has no apostrophe of its own
	case kind == table.Integer:
		n, err := strconv.ParseInt(text, 10, 64)
		return Int(n), err
	case text == "":
		return Cell{}, nil
	}
	x, err := strconv.ParseFloat(text, 64)
	return Number(kind, x), err
}

func ignoreEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// OpenGrowing reads one of a run's growing files as it was written, even if it has since been packed.
func OpenGrowing(dir, name string) (io.ReadCloser, error) {
	plain, err := os.Open(filepath.Join(dir, name))
	if !errors.Is(err, fs.ErrNotExist) {
		return plain, err
	}
	packed, missing := os.Open(filepath.Join(dir, parquetFile(name)))
	if missing != nil {
		return nil, err
	}
	r, w := io.Pipe()
	go func() { w.CloseWithError(errors.Join(unpack(w, packed), packed.Close())) }()
	return r, nil
}

func unpack(w io.Writer, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	packed, err := parquet.OpenFile(file, info.Size())
	if err != nil {
		return fmt.Errorf("%s is damaged: %w", file.Name(), err)
	}
	var columns []table.Column
	for _, field := range packed.Schema().Fields() {
		columns = append(columns, table.Column{Name: field.Name()})
	}
	in := parquet.NewReader(packed)
	defer in.Close()
	return writeCSV(w, columns, func(add func([]Cell) error) error {
		var cells []Cell
		for rows := make([]parquet.Row, 256); ; {
			n, end := in.ReadRows(rows)
			for _, row := range rows[:n] {
				cells = cells[:0]
				for _, v := range row {
					cells = append(cells, cellOf(v))
				}
				if err := add(cells); err != nil {
					return err
				}
			}
			if end != nil {
				return ignoreEOF(end)
			}
		}
	})
}

// unpackInPlace makes a packed table CSV again.
func (f *Folder) unpackInPlace(name string) error {
	if _, err := os.Stat(f.Path(parquetFile(name))); err != nil {
		return nil //nolint:nilerr // it is not packed
	}
	err := f.Write(name, func(w io.Writer) error {
		in, err := OpenGrowing(f.Dir, name)
		if err != nil {
			return err
		}
		defer in.Close()
		_, err = io.Copy(w, in)
		return err
	})
	if err != nil {
		return err
	}
	return os.Remove(f.Path(parquetFile(name)))
}
