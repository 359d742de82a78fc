package stats

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"github.com/biotope/biotope/sdk/table"
)

// agree compares relatively, so that it also holds tiny p-values to nine digits.
func agree(t *testing.T, what string, want []float64, got ...float64) {
	t.Helper()
	for i, x := range got {
		if table.IsMissing(x) && table.IsMissing(want[i]) {
			continue
		}
		if !(math.Abs(x-want[i]) <= 1e-9*math.Abs(want[i])) {
			t.Errorf("%s: got %v, want %v", what, got, want)
			return
		}
	}
}

func TestAgreesWithSciPy(t *testing.T) {
	text, err := os.ReadFile("testdata/scipy_cases.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		X, Y, Paired, Line, Wilson []float64
		K                          int
		Median                     float64
	}
	if err := json.Unmarshal(text, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		p, r, w := Paired(c.Y, c.X), Regress(c.X, c.Y), Proportion(c.K, len(c.X))
		agree(t, "paired t", c.Paired, p.T, p.P, p.Low, p.High)
		agree(t, "regression", c.Line, r.Slope.Value, r.Intercept, r.Slope.P, r.R2, r.Beta, r.Slope.Low, r.Slope.High)
		agree(t, "Wilson", c.Wilson, w.Low, w.High)
		agree(t, "median", []float64{c.Median}, Median(c.Y))
	}
}

func TestDataWithoutVarianceGiveStatedResults(t *testing.T) {
	missing, flat, ramp := table.Missing, []float64{0.1, 0.1, 0.1}, []float64{1, 2, 3}
	for name, c := range map[string]struct {
		got  Test
		want []float64
	}{
		"no difference":       {Paired(ramp, ramp), []float64{0, 0, 1}},
		"constant difference": {OneSample(flat), []float64{0.1, missing, 0}},
		"one value":           {OneSample(ramp[:1]), []float64{1, missing, 1}},
		"no value":            {OneSample(nil), []float64{missing, missing, 1}},
		"constant x":          {Regress(flat, ramp).Slope, []float64{0, 0, 1}},
		"constant y":          {Regress(ramp, flat).Slope, []float64{0, 0, 1}},
		"perfect line":        {Regress(ramp, ramp).Slope, []float64{1, missing, 0}},
		"two points":          {Regress(ramp[:2], ramp[1:]).Slope, []float64{1, missing, 1}},
	} {
		agree(t, name, c.want, c.got.Value, c.got.T, c.got.P)
	}
}

func TestHolm(t *testing.T) {
	// In rising order the factors are 5, 4, 3, 2 and 1; 0.04·2 is raised to 0.03·3.
	agree(t, "Holm", []float64{0.09, 0.025, 0.7, 0.09, 0.04}, Holm([]float64{0.04, 0.005, 0.7, 0.03, 0.01})...)
	agree(t, "Holm's cap", []float64{1, 1}, Holm([]float64{0.6, 0.9})...)
}
