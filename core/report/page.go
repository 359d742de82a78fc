package report

import (
	"cmp"
	"encoding/base64"
	"html/template"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/report/web"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

// A page is all that report.html shows.
type page struct {
	web.Assets
	*record.Findings
	Met      int               // of the verdicts
	Measures []record.Headline // the values that no section has
	Frames   template.HTML
	OverTime []picture
	Sections []section
	Methods  methods
	Problems []error
}

// A section is the result of one analysis.
type section struct {
	Name, Summary, Group string
	Findings             []string
	Pictures             []picture
	Tables               []sheet
	Sounds               []sound
	Files                []link
	Values               []record.Headline
}

type link struct{ Title, File string }

type sound struct {
	Title string
	Data  template.URL
}

// A sheet is the first rows of a table, as text.
type sheet struct {
	link
	Header  []cell
	Rows    [][]cell
	Total   int64
	Partial bool
}

type cell struct {
	Text   string
	Number bool
}

// The most of a table that the page shows. Its file has the rest.
const maxRows, maxColumns = 200, 40

func (w *writer) page() page {
	p := page{Assets: assets(), Findings: w.found, Measures: slices.Clone(w.found.Values), Methods: describe(w.found)}
	for _, v := range p.Verdicts {
		if v.Outcome == record.Met {
			p.Met++
		}
	}
	var err error
	if p.Frames, err = packFrames(w.folder.Path(record.ScenesFile)); err != nil {
		w.problems = append(w.problems, err)
	}
	for _, r := range p.Results {
		s := w.section(r)
		p.Measures = slices.DeleteFunc(p.Measures, func(h record.Headline) bool {
			mine := strings.HasPrefix(h.Name, r.Name+".")
			if mine {
				s.Values = append(s.Values, h)
			}
			return mine
		})
		p.Sections = append(p.Sections, s)
	}
	for _, series := range p.Series {
		pictures := &p.OverTime
		if i := slices.IndexFunc(p.Sections, func(s section) bool { return s.Name == series.Table }); i >= 0 {
			pictures = &p.Sections[i].Pictures
		}
		if f, err := overTime(w.folder.Dir, w.found, series); err != nil {
			w.problems = append(w.problems, err)
		} else if len(f.Panels) > 0 {
			*pictures = append(*pictures, w.draw(f)...)
		}
	}
	p.Problems = w.problems
	return p
}

func (w *writer) section(r sdk.NamedResult) section {
	s := section{Name: r.Name, Group: r.Group, Findings: r.Result.Findings}
	for _, p := range w.found.Plugins {
		if p.Info.Name == r.Plugin {
			s.Summary = p.Info.Summary
		}
	}
	for _, f := range r.Result.Figures {
		f.Name = r.Name + "." + f.Name
		s.Pictures = append(s.Pictures, w.draw(withChanges(f, w.found.Changes))...)
	}
	for _, t := range r.Result.Tables {
		file := "tables/" + r.Name + "." + t.Name + "." + cmp.Or(w.found.Scenario.Get("output", "format").Text, "csv")
		switch err := t.Check(); {
		case err != nil:
			w.problems = append(w.problems, err)
		case t.Title == "":
			s.Files = append(s.Files, link{File: file})
		default:
			s.Tables = append(s.Tables, sheetOf(t, file))
		}
	}
	for _, f := range r.Result.Files {
		if strings.HasSuffix(f.Name, ".wav") {
			data := "data:audio/wav;base64," + base64.StdEncoding.EncodeToString(f.Data)
			s.Sounds = append(s.Sounds, sound{cmp.Or(f.Title, f.Name), template.URL(data)}) //nolint:gosec // base64 holds no markup
		} else {
			s.Files = append(s.Files, link{f.Title, "files/" + r.Name + "." + f.Name})
		}
	}
	return s
}

func sheetOf(t table.Table, file string) sheet {
	s := sheet{
		link: link{t.Title, file}, Rows: make([][]cell, min(t.Len(), maxRows)),
		Total: int64(t.Len()), Partial: t.Len() > maxRows || len(t.Columns) > maxColumns,
	}
	for _, c := range t.Columns[:min(len(t.Columns), maxColumns)] {
		numeric := c.Kind == table.Real || c.Kind == table.Integer
		s.Header = append(s.Header, cell{strings.ReplaceAll(c.Name, "_", " "), numeric})
		for i := range s.Rows {
			s.Rows[i] = append(s.Rows[i], cell{cellText(c, i), numeric})
		}
	}
	return s
}

func cellText(c table.Column, row int) string {
	if c.Kind == table.Text {
		return c.Texts[row]
	}
	switch x := c.Numbers[row]; {
	case math.IsNaN(x):
		return ""
	case c.Kind == table.Integer:
		return strconv.FormatFloat(x, 'f', 0, 64)
	case c.Kind == table.Real:
		return number(x)
	case x == 0:
		return "no"
	}
	return "yes"
}

// number rounds to four significant digits, but keeps the whole of a whole part.
func number(x float64) string {
	text := strconv.FormatFloat(x, 'g', 4, 64)
	if size := math.Abs(x); size >= 1000 && size < 1e15 {
		text = humanize.Comma(int64(math.Round(x)))
	}
	return strings.ReplaceAll(text, "-", "−")
}

func optionalNumber(x *float64) string {
	if x == nil {
		return "none"
	}
	return number(*x)
}
