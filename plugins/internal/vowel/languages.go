package vowel

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/sheet"
)

// mostVowels is the size of the largest inventory that is read.
const mostVowels = 100

// Languages names the human languages with which systems are compared.
type Languages struct {
	Inventories param.Path `help:"A CSV of languages to compare with, in place of UPSID. Its column \"vowels\" has IPA symbols, separated by spaces."`
	Qualities   param.Path `help:"A CSV that adds to the IPA symbols or redefines them, with the columns symbol, height (0 low to 6), backness (0 front to 2) and rounded (0 to 1)."`
}

// Survey classifies the languages.
func (l Languages) Survey() (*Survey, error) {
	symbols := Symbols()
	switch {
	case l.Qualities == "":
	case l.Inventories == "":
		return nil, param.Invalid("qualities", "this defines the symbols of inventories, which is not set")
	default:
		if err := readQualities(string(l.Qualities), symbols); err != nil {
			return nil, param.Invalid("qualities", "%v", err)
		}
	}
	if l.Inventories == "" {
		return UPSID(), nil
	}
	survey, err := readInventories(string(l.Inventories), symbols)
	if err != nil {
		return nil, param.Invalid("inventories", "%v", err)
	}
	return survey, nil
}

func readQualities(path string, symbols map[string]tract.Vowel) error {
	names := []string{"symbol", "height", "backness", "rounded"}
	file, err := sheet.Read(path, sheet.Names(names...))
	if err != nil {
		return err
	}
	columns := make([]int, len(names))
	for i, name := range names {
		if columns[i], err = file.Column(name); err != nil {
			return err
		}
	}
	defined := map[string]int{}
	for _, row := range file.Rows {
		var place [3]float64
		for i, most := range []float64{6, 2, 1} {
			if place[i], err = file.Number(row, columns[i+1]); err != nil {
				return err
			}
			if place[i] < 0 || place[i] > most {
				return file.Errorf(row, "%s is %v; it must be from 0 to %v", names[i+1], place[i], most)
			}
		}
		symbol := norm.NFD.String(row.Cells[columns[0]])
		if len(strings.Fields(symbol)) != 1 {
			return file.Errorf(row, "the symbol %q must be one word", symbol)
		}
		if line, ok := defined[symbol]; ok {
			return file.Errorf(row, "the symbol %q is defined on line %d too", symbol, line)
		}
		symbols[symbol], defined[symbol] = Quality(place[0], place[1], place[2]), row.Line
	}
	return nil
}

func readInventories(path string, symbols map[string]tract.Vowel) (*Survey, error) {
	file, err := sheet.Read(path, sheet.Names("vowels", "language", "size"))
	if err != nil {
		return nil, err
	}
	column, err := file.Column("vowels")
	if err != nil {
		return nil, err
	}
	if len(file.Rows) == 0 {
		return nil, file.Errorf(file.Header, "there are no languages below the header")
	}
	survey := &Survey{Name: filepath.Base(path)}
	for _, row := range file.Rows {
		words := slices.Compact(slices.Sorted(strings.FieldsSeq(norm.NFD.String(row.Cells[column]))))
		if len(words) == 0 || len(words) > mostVowels {
			return nil, file.Errorf(row, "a language needs from 1 to %d vowels, and this has %d", mostVowels, len(words))
		}
		var system System
		for _, symbol := range words {
			v, ok := symbols[symbol]
			if !ok {
				return nil, file.Errorf(row, "unknown vowel %.20q; separate symbols with spaces, and define in a file of qualities any but %s",
					symbol, strings.Join(slices.Sorted(maps.Keys(symbols)), " "))
			}
			system = append(system, v)
		}
		survey.Add(system)
	}
	return survey, nil
}
