package activity

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/biotope/biotope/plugins/analysis/internal/subject"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// information gathers the stimuli and responses of trials.
type information struct {
	*subject.Probed
	levels      [2][]int    // by side, then trial
	first, mean [][]float32 // by unit, then trial
}

func newInformation(s *subject.Probed) *information {
	return &information{Probed: s, first: make([][]float32, len(s.Units)), mean: make([][]float32, len(s.Units))}
}

func (in *information) add(t subject.Trace) {
	for side, level := range in.Pairs[t.Condition].Level {
		in.levels[side] = append(in.levels[side], level)
	}
	for unit, u := range t.Activity.Row(0) {
		sum := 0.0
		for step := range t.Activity.Len() {
			sum += float64(t.Activity.Row(step)[unit])
		}
		in.first[unit], in.mean[unit] = append(in.first[unit], u), append(in.mean[unit], float32(sum/float64(t.Activity.Len())))
	}
}

// binned sorts values into equally filled bins, keeping equal values together.
func binned(x []float32, bins int) []int {
	sorted, bin := slices.Sorted(slices.Values(x)), make([]int, len(x))
	for i, value := range x {
		below, _ := slices.BinarySearch(sorted, value)
		bin[i] = below * bins / len(x)
	}
	return bin
}

// entropy estimates that of some symbols, in bits, with Miller and Madow's correction for the bias
// of a small sample: H + (symbols seen − 1)/2N, in nats.
func entropy(symbols []int) float64 {
	n, shares := float64(len(symbols)), make([]float64, slices.Max(symbols)+1)
	for _, s := range symbols {
		shares[s]++
	}
	seen := floats.Count(func(count float64) bool { return count > 0 }, shares)
	floats.Scale(1/n, shares)
	return (stat.Entropy(shares) + float64(seen-1)/(2*n)) / math.Ln2
}

// mutual estimates I(X; Y) = H(X) + H(Y) − H(X, Y), and gives 0 for an estimate below it.
func mutual(x, y []int) float64 {
	width, joint := slices.Max(y)+1, make([]int, len(x))
	for i := range joint {
		joint[i] = x[i]*width + y[i]
	}
	if bits := entropy(x) + entropy(y) - entropy(joint); bits > 1e-12 {
		return bits
	}
	return 0
}

type informationRow struct {
	Side, Unit                   string
	FirstStepBits, TrialMeanBits float64
}

func (in *information) report(r *sdk.Result, bins int) {
	bars := figure.Figure{
		Name: "information", Title: "What each unit tells of each quantity", Columns: 1,
		Caption: "Mutual information of a unit's activity with the quantity on each side. A unit can hold information that the agent does not use.",
		Panels:  []figure.Panel{{Title: "at the first step"}, {Title: "mean over the trial"}},
	}
	var rows []informationRow
	text := fmt.Sprintf("In agent %d, at the first step,", in.Subject.ID)
	for side, levels := range in.levels {
		first := figure.Series{Mark: figure.Bars, Name: in.Choices[side]}
		mean := first
		for unit, name := range in.Units {
			row := informationRow{in.Choices[side], name, mutual(binned(in.first[unit], bins), levels), mutual(binned(in.mean[unit], bins), levels)}
			first.Add(float64(unit), row.FirstStepBits)
			mean.Add(float64(unit), row.TrialMeanBits)
			rows = append(rows, row)
		}
		for i, series := range []figure.Series{first, mean} {
			panel := &bars.Panels[i]
			panel.X, panel.Y, panel.Series = figure.Axis{Label: "unit", Names: in.Units}, figure.Axis{Label: "bits"}, append(panel.Series, series)
		}
		best := slices.MaxFunc(rows[side*len(in.Units):], func(a, b informationRow) int { return cmp.Compare(a.FirstStepBits, b.FirstStepBits) })
		r.Set([2]string{"left", "right"}[side]+"_information", best.FirstStepBits)
		text += fmt.Sprintf(" %s tells most of the %s quantity (%.2f of its %.2f bits)%s", best.Unit, best.Side, best.FirstStepBits, entropy(levels), [2]string{", and", "."}[side])
	}
	r.Findings = append(r.Findings, text+" Only a lesion can show whether the agent uses what a unit tells.")
	r.Tables, r.Figures = append(r.Tables, table.Of("information", "", rows)), append(r.Figures, bars)
}
