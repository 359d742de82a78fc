package record

import (
	"io"
	"strings"

	"github.com/parquet-go/parquet-go"

	"github.com/biotope/biotope/sdk/table"
)

const (
	batchRows    = 256             // go to the library together, a column at a time
	rowGroupRows = 512 * batchRows // bounds the rows that it holds in memory
	// Numbers that repeat, as ids and places on a grid do, are quicker to look up than to compress.
	// A column whose dictionary outgrows this is written plain for the rest of its row group.
	dictionaryBytes = 64 << 10
)

var parquetTypes = map[table.Kind]parquet.Node{
	table.Real:    parquet.Encoded(parquet.Leaf(parquet.DoubleType), &parquet.RLEDictionary),
	table.Integer: parquet.Encoded(parquet.Int(64), &parquet.RLEDictionary),
	table.Text:    parquet.Encoded(parquet.String(), &parquet.RLEDictionary),
	table.Boolean: parquet.Leaf(parquet.BooleanType),
}

func parquetFile(csvFile string) string { return strings.TrimSuffix(csvFile, ".csv") + ".parquet" }

// orderedGroup keeps columns in their order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

// A parquetWriter takes a table row by row: set every column, and then call endRow.
type parquetWriter struct {
	out   *parquet.GenericWriter[any] // the schema is known only at run time
	batch [][batchRows]parquet.Value  // by column
	rows  uint
}

func newParquetWriter(w io.Writer, columns []table.Column) *parquetWriter {
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		root.Group[c.Name] = parquet.Optional(parquetTypes[c.Kind])
		root.fields = append(root.fields, parquet.Group{c.Name: root.Group[c.Name]}.Fields()...)
	}
	return &parquetWriter{
		out:   parquet.NewGenericWriter[any](w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Zstd), parquet.DictionaryMaxBytes(dictionaryBytes)),
		batch: make([][batchRows]parquet.Value, len(columns)),
	}
}

// cell returns the place of a column's value in the present row.
func (p *parquetWriter) cell(column int) *parquet.Value { return &p.batch[column][p.rows%batchRows] }

func (p *parquetWriter) endRow() error {
	if p.rows++; p.rows%batchRows > 0 {
		return nil
	}
	if err := p.writeBatch(batchRows); err != nil || p.rows%rowGroupRows > 0 {
		return err
	}
	return p.out.Flush()
}

func (p *parquetWriter) writeBatch(rows uint) error {
	for c, column := range p.out.ColumnWriters() {
		values := p.batch[c][:rows]
		for i := range values {
			if !values[i].IsNull() {
				values[i].SetDefinitionLevel(1)
			}
		}
		if _, err := column.WriteRowValues(values); err != nil {
			return err
		}
	}
	return nil
}

func (p *parquetWriter) close() error {
	if err := p.writeBatch(p.rows % batchRows); err != nil {
		return err
	}
	return p.out.Close()
}

func writeParquet(w io.Writer, columns []table.Column, rows Rows) error {
	out := newParquetWriter(w, columns)
	err := rows(func(cells []Cell) error {
		for i, cell := range cells {
			*out.cell(i) = cell.parquet()
		}
		return out.endRow()
	})
	if err != nil {
		return err
	}
	return out.close()
}

func (c Cell) parquet() parquet.Value {
	switch c.kind {
	case table.Real:
		return parquet.DoubleValue(c.real)
	case table.Integer:
		return parquet.Int64Value(c.whole)
	case table.Boolean:
		return parquet.BooleanValue(c.whole != 0)
	case table.Text:
		return parquet.ByteArrayValue([]byte(c.text))
	}
	return parquet.NullValue()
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
