// Package sheet reads the tables that users bring, as spreadsheets and people really save them: in
// UTF-8 or marked UTF-16, with any line ending, separated by commas, semicolons, tabs or bars, with
// decimal commas, empty rows, comments that begin with "# ", and titles above the header.
// It imports no other package of Biotope.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 64 << 20

// The header must be among the first rows and bytes.
const headRows, headBytes = 50, 1 << 20

// A Sheet is a table of text. Its cells are trimmed of spaces, and every row is as wide as the header.
type Sheet struct {
	Path   string
	Header Row // in the case in which it was written; no two names are alike
	Rows   []Row

	separator rune
	marks     marks
}

// A Row is the cells that begin on one line of the file.
type Row struct {
	Line  int
	Cells []string
}

// Names returns a test, for Read, of whether a name is one of these.
func Names(names ...string) func(string) bool {
	return func(name string) bool {
		return slices.ContainsFunc(names, func(known string) bool { return strings.EqualFold(known, name) })
	}
}

// Read reads a file. Its header is the first row with the most known names, which are passed in lower
// case; if no row has one, it is the first of the widest.
func Read(path string, known func(name string) bool) (*Sheet, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return Parse(path, data, known)
}

// Parse is Read for a file's contents.
func Parse(path string, data []byte, known func(name string) bool) (*Sheet, error) {
	s := &Sheet{Path: path}
	text, err := s.decode(data)
	if err != nil {
		return nil, err
	}
	if s.findHeader(text[:min(len(text), headBytes)], known); s.Header.Line == 0 {
		return nil, fmt.Errorf("%s: the file is empty; it needs a row of column names, and rows of values", path)
	}
	// A column with no name is dropped, and must be empty.
	names := s.Header.Cells
	s.Header.Cells = slices.DeleteFunc(slices.Clone(names), isEmpty)
	seen := map[string]bool{}
	for _, name := range s.Header.Cells {
		if seen[strings.ToLower(name)] {
			return nil, s.Errorf(s.Header, "two columns are named %.60q", name)
		}
		seen[strings.ToLower(name)] = true
	}
	if err := s.readRows(text, names); err != nil {
		return nil, err
	}
	return s, nil
}

func isEmpty(cell string) bool { return cell == "" }

func (s *Sheet) decode(data []byte) (string, error) {
	if len(data) > MaxBytes {
		return "", fmt.Errorf("%s: the file is larger than the limit of %d MiB", s.Path, MaxBytes>>20)
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", fmt.Errorf(`%s: the file is not Unicode text; save it as "CSV UTF-8"`, s.Path)
	}
	// Joined files have a byte-order mark at each seam.
	return strings.NewReplacer("\r\n", "\n", "\r", "\n", "\ufeff", "").Replace(string(data)), nil
}

// nextRow returns the next row that holds anything, and io.EOF after the last.
func nextRow(reader *csv.Reader) (Row, error) {
	for {
		cells, err := reader.Read()
		if err != nil {
			return Row{}, err
		}
		blank := true
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
			blank = blank && cells[i] == ""
		}
		// A # with no space after it begins a value, such as #N/A or a hashtag.
		if !blank && !strings.HasPrefix(cells[0], "# ") {
			line, _ := reader.FieldPos(0)
			return Row{line, cells}, nil
		}
	}
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// findHeader tries each separator. The comma comes late, so that a lone column may have decimal commas.
func (s *Sheet) findHeader(head string, known func(string) bool) {
	mostKnown, widest := 0, 0
	for _, separator := range ";\t,|" {
		reader := newReader(head, separator)
		for range headRows {
			row, err := nextRow(reader)
			if errors.Is(err, io.EOF) {
				break
			}
			hits, width := 0, 0
			for _, cell := range row.Cells {
				if cell == "" {
					continue
				}
				if width++; known(strings.ToLower(cell)) {
					hits++
				}
			}
			if hits > mostKnown || hits == mostKnown && width > widest {
				s.Header, s.separator, mostKnown, widest = row, separator, hits, width
			}
		}
	}
}

func (s *Sheet) readRows(text string, names []string) error {
	reader := newReader(text, s.separator)
	for {
		row, err := nextRow(reader)
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			if bad.StartLine < s.Header.Line {
				continue
			}
			return s.Errorf(Row{Line: bad.StartLine}, `a quote is out of place; enclose the whole cell in quotes, and write "" for one inside`)
		}
		if err != nil {
			return nil //nolint:nilerr // a string can fail only by ending
		}
		if row.Line <= s.Header.Line {
			continue
		}
		if len(row.Cells) < len(names) && slices.ContainsFunc(names[len(row.Cells):], func(name string) bool { return name != "" }) {
			return s.Errorf(row, "the row has %d of the %d cells that the header on line %d names", len(row.Cells), len(s.Header.Cells), s.Header.Line)
		}
		kept := row.Cells[:0]
		for i, cell := range row.Cells {
			if i < len(names) && names[i] != "" {
				kept = append(kept, cell)
				s.marks.note(cell)
			} else if cell != "" {
				return s.Errorf(row, "cell %d holds %.60q, but the header on line %d has no name for it", i+1, cell, s.Header.Line)
			}
		}
		if !slices.EqualFunc(kept, s.Header.Cells, strings.EqualFold) { // joined files repeat their header
			s.Rows = append(s.Rows, Row{row.Line, kept})
		}
	}
}

// Column returns the index of the column with the first of these names that the sheet has, in any case.
func (s *Sheet) Column(names ...string) (int, error) {
	for _, name := range names {
		if i := slices.IndexFunc(s.Header.Cells, Names(name)); i >= 0 {
			return i, nil
		}
	}
	return 0, s.Errorf(s.Header, "no column is named %s; the header has %.200s",
		strings.Join(names, " or "), strings.Join(s.Header.Cells, ", "))
}

// Errorf returns an error that begins with the file and the row's line.
func (s *Sheet) Errorf(row Row, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", s.Path, row.Line, fmt.Sprintf(format, args...))
}
