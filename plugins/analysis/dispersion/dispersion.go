// Package dispersion finds the vowel systems whose vowels are furthest apart (Liljencrants and
// Lindblom 1972). It needs no agents.
package dispersion

import (
	"fmt"

	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
)

// Plugin is the analysis dispersion.
var Plugin = sdk.NewAnalysis(sdk.About{
	Name:      "dispersion",
	Summary:   "Finds, for each size, the vowel system that minimises Σ 1/distance², and sets it beside human languages.",
	Stateless: true,
	Citations: []string{"Liljencrants and Lindblom (1972). Numerical simulation of vowel quality systems. Language 48."},
	Values: []sdk.ValueInfo{
		{Name: "three_is_iau", Help: "1 if the best three vowels are nearest to i, a and u, and 0 if not."},
		{Name: "sizes_matched", Unit: "sizes", Help: "For how many sizes the best system has the structure that is commonest among the languages."},
		{Name: "languages_matched", Unit: "share", Help: "Share of the languages of these sizes that have the structure of the best system of their size."},
	},
}, New)

// Params are the settings of the search.
type Params struct {
	Smallest int     `default:"3" min:"1" max:"30" unit:"vowels" help:"The least size of system to find."`
	Largest  int     `default:"9" min:"1" max:"30" unit:"vowels" help:"The greatest size of system to find."`
	Effort   float64 `default:"0" min:"0" max:"1000" source:"ours" help:"Cost of each vowel's squared distance from a mid, central, unrounded articulation."`
	Starts   int     `default:"100" min:"1" max:"2000" source:"ours" help:"Random systems from which to descend, for each size."`
	vowel.Languages
}

// An Analysis is the search.
type Analysis struct {
	Params
	languages *vowel.Survey
}

// New reads the languages.
func New(_ sdk.Setup, p Params) (*Analysis, error) {
	if p.Smallest > p.Largest {
		return nil, param.Invalid("smallest", "%d is more than largest, which is %d", p.Smallest, p.Largest)
	}
	languages, err := p.Survey()
	return &Analysis{p, languages}, err
}

type systemRow struct {
	Size               int
	Vowels, Structure  string
	Energy             float64
	CommonestStructure string
	ShareOfLanguages   float64 // of this size, that have the optimum's structure
}

type vowelRow struct {
	Size   int
	Symbol string
	F1     float64 `name:"f1_bark"`
	F2     float64 `name:"f2prime_bark"`
}

// Analyze implements sdk.Analysis.
func (a *Analysis) Analyze(lab sdk.Lab) (*sdk.Result, error) {
	var (
		result                     sdk.Result
		systems                    []systemRow
		vowels                     []vowelRow
		sizes, matched, ofAllSizes float64
	)
	charts := figure.Figure{
		Name: "systems", Title: "The most dispersed vowels of each size", Columns: 4,
		Caption: "Each vowel has the nearest plain IPA symbol. The line joins the outer vowels of the tract.",
	}
	disperser := vowel.NewDisperser(a.Effort)
	for n := a.Smallest; n <= a.Largest; n++ {
		system := disperser.Optimum(n, a.Starts, lab.Tick().Key)
		class, _ := system.Classify()
		row := systemRow{n, system.String(), class.String(), system.Energy(), "", table.Ratio(a.languages.ShareOfClass(class), a.languages.ShareOfSize(n))}
		if commonest, ok := a.languages.Commonest(n); ok {
			if row.CommonestStructure = commonest.String(); commonest == class {
				sizes++
			}
		}
		matched, ofAllSizes = matched+a.languages.ShareOfClass(class), ofAllSizes+a.languages.ShareOfSize(n)
		systems, charts.Panels = append(systems, row), append(charts.Panels, system.Panel(fmt.Sprintf("%d: %s", n, class)))
		for i, symbol := range system.Labels() {
			vowels = append(vowels, vowelRow{n, symbol, system[i].F1, system[i].F2})
		}
		if n == 3 {
			iau := 0.0
			if row.Vowels == "i a u" {
				iau = 1
			}
			result.Set("three_is_iau", iau)
		}
	}
	result.Set("sizes_matched", sizes)
	result.Set("languages_matched", table.Ratio(matched, ofAllSizes))
	result.Findings = []string{fmt.Sprintf("For %.0f of the %d sizes, the most dispersed system has the structure that is commonest in %s.", sizes, len(systems), a.languages.Name)}
	result.Tables = []table.Table{table.Of("systems", "The best system of each size, beside "+a.languages.Name, systems), table.Of("vowels", "", vowels)}
	result.Figures = []figure.Figure{charts}
	return &result, nil
}
