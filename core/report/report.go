// Package report draws the figures and report.html of a run folder, or of the pooled folder of several
// runs. It reads only the folder, so it needs no plugin.
package report

import (
	_ "embed" // for the page
	"fmt"
	"html/template"
	"io"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/report/chart"
	"github.com/biotope/biotope/core/report/web"
	"github.com/biotope/biotope/sdk/figure"
)

var (
	//go:embed report.html
	markup string
	//go:embed methods.html
	methodsMarkup string
	//go:embed report.css
	style string
	//go:embed replay.js
	script string

	assets = sync.OnceValue(func() web.Assets { return web.With(style, script) })
	layout = sync.OnceValue(func() *template.Template {
		functions := template.FuncMap{"number": optionalNumber, "comma": humanize.Comma, "join": strings.Join}
		return template.Must(template.New("report").Funcs(functions).Parse(markup + methodsMarkup))
	})
)

// Written says what went into a report.
type Written struct {
	Figures int
	LeftOut []error // a part that cannot be drawn costs the report nothing else, and the page names it
}

// Write draws figures/*.svg and report.html in a finished folder, which the caller holds. With
// another format than SVG, it draws each figure in that too.
func Write(dir string, format chart.Format) (Written, error) {
	found, err := record.ReadFindings(dir)
	if err != nil {
		return Written{}, err
	}
	w := writer{folder: &record.Folder{Dir: dir}, format: format, found: found}
	content := w.page()
	err = w.folder.Write(record.ReportFile, func(out io.Writer) error { return layout().Execute(out, content) })
	return Written{w.figures, w.problems}, err
}

// A writer gathers a page, and writes its figures on the way.
type writer struct {
	folder   *record.Folder
	format   chart.Format
	found    *record.Findings
	figures  int
	problems []error
}

// A picture is a figure as the page shows it.
type picture struct {
	SVG     template.HTML
	Caption string
	File    string
}

// draw writes a figure's files under its name. It returns no picture if it cannot.
func (w *writer) draw(f figure.Figure) []picture {
	if strings.ContainsAny(f.Name, `/\:`) {
		w.problems = append(w.problems, fmt.Errorf("figure %q: its name cannot be that of a file", f.Name))
		return nil
	}
	save := func(format chart.Format) ([]byte, error) {
		file, err := chart.Draw(f, format)
		if err != nil {
			return nil, err
		}
		return file, w.folder.WriteBytes("figures/"+f.Name+"."+string(format), file)
	}
	svg, err := save(chart.SVG)
	if err == nil && w.format != chart.SVG {
		_, err = save(w.format)
	}
	if err != nil {
		w.problems = append(w.problems, err)
		return nil
	}
	w.figures++
	return []picture{{template.HTML(svg), f.Caption, "figures/" + f.Name + ".svg"}} //nolint:gosec // chart escapes all text
}
