package record

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/param"
)

// Findings are what a run, or a pool of runs, showed. With the tables they are all that a report is
// drawn from, so that it can be redrawn where the plugins are not installed.
type Findings struct {
	Format      int         `json:"format"`
	Title       string      `json:"title"`
	Description string      `json:"description,omitempty"`
	Step        int64       `json:"step"`
	Notes       []string    `json:"notes,omitempty"` // such as why the run ended early
	Scenario    param.Value `json:"scenario"`        // resolved
	Plugins     []Plugin    `json:"plugins"`
	Groups      []sdk.Group `json:"groups,omitempty"`
	Stages      []sdk.Stage `json:"stages,omitempty"`

	Values   []Headline        `json:"values"`
	Verdicts []Verdict         `json:"verdicts,omitempty"`
	Series   []Series          `json:"series,omitempty"`
	Changes  []Change          `json:"changes,omitempty"`
	Results  []sdk.NamedResult `json:"results,omitempty"`
}

// A Plugin is one that took part. Its parameters are in the scenario, at Path.
type Plugin struct {
	Path string   `json:"path"`
	Info sdk.Info `json:"info"`
}

// A Headline is one entry of summary.json.
type Headline struct {
	Name  string   `json:"name"`
	Value *float64 `json:"value"` // nil if there is no such number, as for a group that died out
	Unit  string   `json:"unit,omitempty"`
	Help  string   `json:"help,omitempty"`
}

// A Series is a table with the column "step" and one for each of its measures.
type Series struct {
	Table    string             `json:"table"`
	Analysis bool               `json:"analysis,omitempty"` // the values of the analysis of that name
	Measures []scenario.Measure `json:"measures"`
}

// A Change marks where a parameter was set, or ramped.
type Change struct {
	At    int64  `json:"at"`
	Until int64  `json:"until"`
	Label string `json:"label"`
}

// A Frame is one line of scenes.jsonl.
type Frame struct {
	Step   int64          `json:"step"`
	Panels []figure.Panel `json:"panels"`
}

// Outcome is how an expectation fared.
type Outcome string

// The outcomes.
const (
	Met      Outcome = "met"
	Missed   Outcome = "missed"
	Unjudged Outcome = "not judged" // it is about several runs, and this is one
)

// A Verdict sets an expectation beside what was found.
type Verdict struct {
	Name     string   `json:"name"`
	Value    *float64 `json:"value"`
	Expected string   `json:"expected"` // such as "at least 5"
	Outcome  Outcome  `json:"outcome"`
	Claim    string   `json:"claim,omitempty"`
	Source   string   `json:"source,omitempty"`
}

// Judge sets the verdicts from the values. pooled says whether they are of several runs.
func (f *Findings) Judge(sc *scenario.Scenario, pooled bool) {
	f.Verdicts = nil
	for _, e := range sc.Expects {
		v := Verdict{Name: e.Value, Expected: expected(e), Outcome: Missed, Claim: e.Claim, Source: e.Source}
		if i := slices.IndexFunc(f.Values, func(h Headline) bool { return h.Name == e.Value }); i >= 0 {
			v.Value = f.Values[i].Value
		}
		if !pooled && (e.When.Kind != param.Absent || (v.Value == nil && sc.Pooled(e.Value))) {
			v.Outcome = Unjudged
		} else if v.Value != nil && !scenario.Outside(*v.Value, e.Min, e.Max) {
			v.Outcome = Met
		}
		f.Verdicts = append(f.Verdicts, v)
	}
}

func expected(e scenario.Expect) string {
	least, hasLeast := e.Min.Number()
	most, hasMost := e.Max.Number()
	switch {
	case !hasMost:
		return fmt.Sprintf("at least %g", least)
	case !hasLeast:
		return fmt.Sprintf("at most %g", most)
	case least == most:
		return fmt.Sprintf("%g", least)
	}
	return fmt.Sprintf("%g to %g", least, most)
}

// WriteFindings writes the results' tables and files, then summary.json and findings.json.
func (f *Folder) WriteFindings(found *Findings) error {
	stored := *found
	stored.Format = Format
	for _, r := range found.Results {
		for _, t := range r.Result.Tables {
			if err := f.WriteTable(r.Name+"."+t.Name, t); err != nil {
				return err
			}
		}
		for _, file := range r.Result.Files {
			if err := f.WriteBytes("files/"+r.Name+"."+file.Name, file.Data); err != nil {
				return err
			}
		}
	}
	summary, separator := []byte("{"), ""
	for _, h := range found.Values {
		value := "null"
		if h.Value != nil {
			value = string(Row{}.Real(*h.Value).End())
		}
		summary, separator = fmt.Appendf(summary, "%s\n  %s: %s", separator, param.TextValue(h.Name), value), ","
	}
	if err := f.WriteBytes(SummaryFile, append(summary, "\n}\n"...)); err != nil {
		return err
	}
	return f.Write(FindingsFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(stored) })
}

// ReadSummary reads a finished run's headline values. One that does not exist is nil.
func ReadSummary(dir string) (values map[string]*float64, err error) {
	path := filepath.Join(dir, SummaryFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &values); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return values, nil
}

// ReadFindings reads what a finished run showed.
func ReadFindings(dir string) (*Findings, error) {
	return readVersioned(dir, FindingsFile, func(f *Findings) int { return f.Format })
}
