package report

import (
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/report/chart"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// written returns the report of some findings, and the error in drawing it.
func written(t *testing.T, found record.Findings) (string, error) {
	t.Helper()
	folder := record.Folder{Dir: t.TempDir()}
	if err := folder.WriteFindings(&found); err != nil {
		t.Fatal(err)
	}
	report, err := Write(folder.Dir, chart.SVG)
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(folder.Path(record.ReportFile))
	if err != nil {
		t.Fatal(err)
	}
	return string(text), errors.Join(report.LeftOut...)
}

func line(name, xLabel string) figure.Figure {
	series := figure.Series{Mark: figure.Line, X: table.Numbers{0, 100}, Y: table.Numbers{0, 1}}
	return figure.Figure{Name: name, Panels: []figure.Panel{{X: figure.Axis{Label: xLabel}, Series: []figure.Series{series}}}}
}

func TestAResultIsShownWhole(t *testing.T) {
	type row struct {
		Unit   string
		P      float64
		Passed bool
	}
	rows := make([]row, 1500)
	rows[0], rows[1].P = row{"<i>h1", 0.0123456, true}, table.Missing
	text, err := written(t, record.Findings{
		Values:   []record.Headline{{Name: "test.accuracy", Value: new(0.87654)}, {Name: "environment.energy"}},
		Verdicts: []record.Verdict{{Name: "test.accuracy", Value: new(0.87654), Expected: "at least 0.9", Outcome: record.Missed, Claim: "nearly always"}},
		Changes:  []record.Change{{At: 40, Until: 60, Label: "environment.density = 0.4"}},
		Results: []sdk.NamedResult{{Name: "test", Result: sdk.Result{
			Findings: []string{"a < b"},
			Tables:   []table.Table{table.Of("units", "Units", rows)},
			Figures:  []figure.Figure{line("course", "step"), line("tuning", "quantity")},
			Files:    []sdk.File{{Name: "a.wav", Data: []byte("RIFF")}},
		}}},
	})
	if err != nil {
		t.Fatal(err)
	}
	for want, times := range map[string]int{
		"0 of 1 met": 1, "nearly always": 1, "<b>0.8765</b>": 2, "<b>none</b>": 1, "a &lt; b": 1, "NaN<": 0,
		`<td>&lt;i&gt;h1<td class="number">0.01235<td>yes`: 1, "all 1,500 rows": 1, "<td>no</tr>": maxRows - 1,
		`src="data:audio/wav;base64,UklGRg=="`: 1,
		// The two ends of the ramp, on the time plot alone.
		"stroke-dasharray": 2, ">density = 0.4</text>": 1,
	} {
		if got := strings.Count(text, want); got != times {
			t.Errorf("%q is there %d times, want %d", want, got, times)
		}
	}
}

func TestABadFigureCostsOnlyItself(t *testing.T) {
	crooked := line("crooked", "")
	crooked.Panels[0].Series[0].Y = nil
	text, err := written(t, record.Findings{Results: []sdk.NamedResult{{Name: "test", Result: sdk.Result{
		Figures: []figure.Figure{crooked, line("a/b", ""), line("sound", "")},
	}}}})
	if err == nil || strings.Count(text, "Left out of this report") != 2 || strings.Count(text, "<svg") != 1 {
		t.Errorf("error %v, and %d figures", err, strings.Count(text, "<svg"))
	}
}

func TestARuleOrARangeMayBeMissing(t *testing.T) {
	odd := line("odd", "")
	p := &odd.Panels[0]
	p.Rules, p.Y.Max = []figure.Rule{{At: table.Missing}, {At: 0.5}}, math.Inf(1)
	p.Cells = &figure.Cells{Width: 1, Values: table.Numbers{1}, Min: table.Missing, X1: table.Missing}
	text, err := written(t, record.Findings{Results: []sdk.NamedResult{{Name: "test", Result: sdk.Result{Figures: []figure.Figure{odd}}}}})
	if rules := strings.Count(text, "stroke-dasharray"); err != nil || rules != 1 {
		t.Errorf("error %v, and %d rules", err, rules)
	}
}

func TestMethodsGiveNoOneValueToWhatIsSwept(t *testing.T) {
	src, err := scenario.Read(strings.NewReader(`
steps = 77
schedule = "simultaneous"
agents = { blue.count = 1234, red.count = 56 }
[sweep]
steps = [10, 20]
hypercube = { samples = 5, "agents.blue.count" = { from = 1, to = 9 } }
`), "test.toml", "")
	if err != nil {
		t.Fatal(err)
	}
	text, _ := written(t, record.Findings{Scenario: src.Tree, Stages: []sdk.Stage{{Name: "settle"}}})
	for phrase, want := range map[string]bool{
		"1,234": false, "77 steps": false, "starts with 56 agents": true,
		"same view": false, // with no ports, nobody observes before acting
	} {
		if strings.Contains(text, phrase) != want {
			t.Errorf("%q is there: %v", phrase, !want)
		}
	}
}

func TestScenesLoseOnlyDecimals(t *testing.T) {
	const (
		long  = `{"step":12345678,"x":[0.00123456789,-12.3456789,123456.78,1.23456789e-10],"a\"1.23456789":"\\","y":0.5}`
		short = `{"step":12345678,"x":[0.0012345,-12.345,123456.7,1.2345e-10],"a\"1.23456789":"\\","y":0.5}`
	)
	var out strings.Builder
	s := shortener{out: &out}
	for i := range len(long) {
		if _, err := s.Write([]byte{long[i]}); err != nil {
			t.Fatal(err)
		}
	}
	if out.String() != short {
		t.Errorf("got  %s\nwant %s", &out, short)
	}
}
