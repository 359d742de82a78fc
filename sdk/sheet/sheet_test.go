package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/biotope/biotope/sdk/sheet"
)

// read returns the named sizes in a file, or the error.
func read(text string) string {
	s, err := sheet.Parse("f.csv", []byte(text), sheet.Names("name", "size"))
	if err != nil {
		return err.Error()
	}
	name, _ := s.Column("name")
	size, err := s.Column("size")
	if err != nil {
		return err.Error()
	}
	var result string
	for _, row := range s.Rows {
		x, err := s.Number(row, size)
		if err != nil {
			return err.Error()
		}
		result += fmt.Sprintf("%s=%g ", row.Cells[name], x)
	}
	return result
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	const clean = "name,size\nø,0.5\nb,-1.234\n"
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("name\tsize\r\nø\t0,5\r\nb\t-1,234\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for form, text := range map[string]string{
		"clean":           clean,
		"marked":          "\ufeff" + clean,
		"UTF-16 and tabs": wide,
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":      "sep=;\nname;size\nø;0,5\nb;−1,234",
		"quoted commas":   `"name", "size"` + "\n" + `ø,"0,5"` + "\n" + `b,"-1,234"`,
		"titles":          "Sizes of 5\" pots, May, by name\n,\nSize\n\n" + clean,
		"loose":           ", SIZE , Name,\n,,,\n# a note\n, 0.5 , ø\n\n,-1.234,b,,\n",
		"joined":          "name,size\nø,0.5\n\ufeffName,Size\nb,-1.234\n",
	} {
		if got := read(text); got != "ø=0.5 b=-1.234 " {
			t.Errorf("%s: got %s", form, got)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\n,\n":                               "f.csv:2: no column is named size",
		"":                                    "f.csv: the file is empty",
		"name,size\n\xf8,1\n":                 "not Unicode text",
		"PK\x03\x04\x00":                      "not Unicode text",
		"name,Name\n":                         `f.csv:1: two columns are named "Name"`,
		"name,sise\n":                         "f.csv:1: no column is named size; the header has name, sise",
		"name,size\n\na,0,5\n":                `f.csv:3: cell 3 holds "5"`,
		"name,size\na\n":                      "f.csv:2: the row has 1 of the 2 cells",
		"name,size\n\"a,1\nb,2\n":             "f.csv:2: a quote is out of place",
		"name,size\na,NaN\n":                  `f.csv:2: size: "NaN" is not a number`,
		"name,size\na,1e999\n":                "too large",
		"name;size\na;1,234\n":                "write 1.2340 or 1234",
		"name;size\na;1.234\nb;0,5\n":         "f.csv:2: size: \"1.234\" could be",
		strings.Repeat("a", sheet.MaxBytes+1): "limit of 64 MiB",
	} {
		if got := read(text); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %q, want %q", text, got, want)
		}
	}
}
