package record

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"github.com/biotope/biotope/sdk/table"
)

// Pack turns a table that has finished growing into Parquet. Only CSV can be cut back to a checkpoint,
// so the table becomes the same CSV again if it is to grow further.
func (f *Folder) Pack(csvFile string) error {
	file, err := os.Open(f.Path(csvFile))
	if err != nil {
		return err
	}
	err = f.Write(parquetFile(csvFile), func(w io.Writer) error { return pack(w, file) })
	if err := errors.Join(err, file.Close()); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	return os.Remove(file.Name())
}

// pack splits the rows itself, at several times the speed of encoding/csv: they hold only numbers and
// the names of groups, which are never quoted.
func pack(w io.Writer, file io.Reader) error {
	lines := bufio.NewScanner(file)
	lines.Buffer(make([]byte, streamBuffer), math.MaxInt)
	lines.Scan()
	names, err := csv.NewReader(bytes.NewReader(lines.Bytes())).Read()
	if err != nil {
		return errors.Join(lines.Err(), err)
	}
	more := lines.Scan()
	columns := columnsOf(names, lines.Bytes())
	p := packer{newParquetWriter(w, columns), columns, make([][]byte, len(columns))}
	for ; more; more = lines.Scan() {
		if err := p.row(lines.Bytes()); err != nil {
			return fmt.Errorf("row %d: %w", p.rows+1, err)
		}
		if err := p.endRow(); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return err
	}
	return p.close()
}

// columnsOf tells the kinds of a growing table's columns from its first row.
func columnsOf(names []string, row []byte) []table.Column {
	columns := make([]table.Column, len(names))
	for i, name := range names {
		var text []byte
		text, row, _ = bytes.Cut(row, []byte(","))
		// A real number always has a point or an exponent, and a whole one is never missing.
		switch columns[i].Name = name; {
		case name == "group":
			columns[i].Kind = table.Text
		case name == "step" || name == "id" || (len(text) > 0 && !bytes.ContainsAny(text, ".e")):
			columns[i].Kind = table.Integer
		default:
			columns[i].Kind = table.Real
		}
	}
	return columns
}

type packer struct {
	*parquetWriter
	columns []table.Column
	texts   [][]byte // each column's latest, which the rows that repeat it share
}

// row sets the writer's present row from a line of CSV.
func (p *packer) row(line []byte) error {
	start := 0
	for i := range p.columns {
		if start > len(line) {
			return csv.ErrFieldCount
		}
		size, err := p.parse(i, line[start:])
		if err != nil {
			return err
		}
		start += size + 1
	}
	if start <= len(line) {
		return csv.ErrFieldCount
	}
	return nil
}

// parse sets a column from the cell at the start of a line, and returns the cell's length.
func (p *packer) parse(column int, line []byte) (size int, err error) {
	kind, cell := p.columns[column].Kind, p.cell(column)
	// Most cells are short whole numbers, or the same with ".0", for which strconv is slow.
	var n int64
	for ; size < min(len(line), 15) && line[size]-'0' < 10; size++ {
		n = 10*n + int64(line[size]-'0')
	}
	switch rest := line[size:]; {
	case size == 0:
	case kind == table.Integer && cellEnds(rest):
		*cell = parquet.Int64Value(n)
		return size, nil
	case kind == table.Real && len(rest) >= 2 && string(rest[:2]) == ".0" && cellEnds(rest[2:]):
		*cell = parquet.DoubleValue(float64(n))
		return size + 2, nil
	}
	if size = bytes.IndexByte(line, ','); size < 0 {
		size = len(line)
	}
	switch text := line[:size]; {
	case kind == table.Text:
		text = bytes.TrimPrefix(text, []byte("'")) // a group's name has no apostrophe of its own
		if !bytes.Equal(text, p.texts[column]) {
			p.texts[column] = bytes.Clone(text)
		}
		*cell = parquet.ByteArrayValue(p.texts[column])
	case kind == table.Integer:
		n, err = strconv.ParseInt(string(text), 10, 64)
		*cell = parquet.Int64Value(n)
	case size == 0:
		*cell = parquet.NullValue()
	default:
		var x float64
		x, err = strconv.ParseFloat(string(text), 64)
		*cell = parquet.DoubleValue(x)
	}
	return size, err
}

func cellEnds(rest []byte) bool { return len(rest) == 0 || rest[0] == ',' }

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
