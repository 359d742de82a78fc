package tests

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/population"
	"github.com/biotope/biotope/plugins/brain/rnn"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
)

// The units of the wired networks.
const (
	leftUnit  = iota // rises with the left quantity
	rightUnit        // falls with the right quantity
	decoyUnit        // a twin of leftUnit that drives nothing
	biasUnit         // always ½
	wiredUnits
)

// The effectors of a forager.
const turnsLeft, turnsRight, stepsOn = 0, 1, 2

// wiredSenses is a network that steps forward whenever it can, and does not steer. Uneven weights
// make its counts noisy, so that there are errors for a lesion to mend.
func wiredSenses() rnn.Wiring {
	const sensors, rightField, effectors = 36, 18, 4
	w := rnn.NewWiring(sensors, wiredUnits, effectors)
	for i := range 9 {
		weight := 0.01 + 0.22*float32(i%2)
		w.FromSensor[i][leftUnit], w.FromSensor[i][decoyUnit], w.FromSensor[rightField+i][rightUnit] = weight, weight, -weight
	}
	w.ToEffector[stepsOn][biasUnit] = 20
	return w
}

// wiredComparer turns left when leftUnit + rightUnit > 1, which is when it counts more on the left.
func wiredComparer() rnn.Wiring {
	const gain = 2000
	w := wiredSenses()
	for effector, sign := range map[int]float32{turnsLeft: 1, turnsRight: -1} {
		row := w.ToEffector[effector]
		row[leftUnit], row[rightUnit], row[biasUnit] = sign*gain, sign*gain, -2*sign*gain
	}
	return w
}

func wiredRightTurner() rnn.Wiring {
	w := wiredSenses()
	w.ToEffector[turnsLeft][biasUnit], w.ToEffector[turnsRight][biasUnit] = -20, 20
	return w
}

// studyWired saves a network as an agent without memory, and runs one analysis on that file.
func studyWired(t *testing.T, w rnn.Wiring, analysis string, sets ...string) outcome {
	t.Helper()
	path := filepath.Join(t.TempDir(), "wired.json")
	file, err := os.Create(path)
	must(t, err)
	settings := param.Value{Kind: param.Table}
	header := population.Header{
		Format: population.Format, Group: "wired", NextID: 2, Senses: settings,
		Brain: param.Plugin{Name: "rnn", Params: settings.With(param.FloatValue(0), "retention")},
	}
	must(t, population.Write(file, header, func(yield func(population.Agent, error) bool) {
		yield(population.Agent{ID: 1, Genome: w.Genome()}, nil)
	}))
	must(t, file.Close())
	text := fmt.Sprintf("steps = 0\n[analysis.%s]\nfile = %q\nenvironment = { plugin = 'mini-world', max_steps = 4 }", analysis, path)
	return execute(t, resolve(t, text, sets...), 1)
}

// lesionColumn returns a column of a table of a run's only analysis.
func lesionColumn(t *testing.T, o outcome, tableName, name string) table.Column {
	t.Helper()
	found, _ := o.Results[0].Result.Table(tableName)
	column, ok := found.Column(name)
	if !ok {
		t.Fatalf("there is no column %s.%s", tableName, name)
	}
	return column
}

func wantBetween(t *testing.T, what string, x, low, high float64) {
	t.Helper()
	if !(low <= x && x <= high) {
		t.Errorf("%s is %g, want %g to %g", what, x, low, high)
	}
}

func TestPILNamesTheWiredUnitsAndClearsTheDecoy(t *testing.T) {
	for seed := 1; seed <= 3; seed++ {
		o := studyWired(t, wiredComparer(), "pil", fmt.Sprint("seed=", seed), "analysis.pil.search_rounds=8")
		column := func(name string) table.Column { return lesionColumn(t, o, "units", name) }
		var named []string
		for i, verdict := range column("verdict").Numbers {
			if verdict == 1 {
				named = append(named, column("side").Texts[i]+" "+column("unit").Texts[i]+" "+column("shape").Texts[i])
			}
		}
		if want := []string{"left h0 rising", "right h1 falling"}; !slices.Equal(named, want) {
			t.Errorf("seed %d: the verdict names %q, want %q", seed, named, want)
		}
		for name, want := range map[string]float64{"filter": 2, "verdict": 2, "left": 1, "right": 1, "rising": 1, "falling": 1, "peaked": 0} {
			wantBetween(t, name+"_passes", o.value(t, "pil."+name+"_passes"), want, want)
		}
		wantBetween(t, "the set's fooling rate", o.value(t, "pil.set_fooling_rate"), 0.85, 1)
		wantBetween(t, "the rate without a lesion", o.value(t, "pil.unlesioned_fooling_rate"), 0, 0.1)
		wantBetween(t, "the rate with the left unit blanked", lesionColumn(t, o, "fooling", "blank_fooling_rate").Numbers[1], 0.45, 0.55)
		text := strings.Join(o.Results[0].Result.Findings, "\n")
		for _, want := range []string{"h0 carries the left quantity in a rising code", "h1 carries the right quantity in a falling code", "still heeds the other side"} {
			if !strings.Contains(text, want) {
				t.Errorf("seed %d: the findings lack %q:\n%s", seed, want, text)
			}
		}
	}
}

// A loud decoy that mixes both sides spoils the regression direction. The search must turn away from it.
func TestPILFitsADirectionPastTheDecoy(t *testing.T) {
	w := wiredComparer()
	for i := range 9 {
		w.FromSensor[i][decoyUnit], w.FromSensor[18+i][decoyUnit] = 0.5, -0.5
	}
	o := studyWired(t, w, "pil", "analysis.pil.repeats=2")
	best := map[string]float64{}
	for i, agreement := range lesionColumn(t, o, "fooling", "agreement").Numbers {
		if lesion := lesionColumn(t, o, "fooling", "lesion").Texts[i]; lesionColumn(t, o, "fooling", "side").Texts[i] == "left" {
			best[lesion] = max(best[lesion], agreement)
		}
	}
	wantBetween(t, "the fitted direction's agreement", best["fitted direction"], best["one unit"]-0.03, 1)
	wantBetween(t, "the gain over the regression", best["fitted direction"]-best["regression direction"], 0.1, 1)
}

func TestPILFindsNothingInAnAgentThatAlwaysGoesRight(t *testing.T) {
	o := studyWired(t, wiredRightTurner(), "pil", "analysis.pil.search_rounds=2")
	for name, want := range map[string]float64{"accuracy": 0.5, "filter_passes": 0, "verdict_passes": 0, "best_fooling_rate": 0.5, "unlesioned_fooling_rate": 0.5} {
		wantBetween(t, name, o.value(t, "pil."+name), want, want)
	}
	// The published Comparison test is fooled by this agent, and the one on choices is not.
	for i, beta := range lesionColumn(t, o, "units", "published_beta").Numbers {
		wantBetween(t, "the published β", beta, 0.99, 1)
		wantBetween(t, "β on choices", lesionColumn(t, o, "units", "choice_beta").Numbers[i], 0, 0)
	}
	if opening := o.Results[0].Result.Findings[0]; !strings.Contains(opening, "no better than chance") {
		t.Errorf("the findings open with %q", opening)
	}
}

// A placeboBrain compares noisy counts, and has two units that show them. A lesion changes only its
// luck: were that left alone too, paired trials would be identical and no test could ever pass.
type placeboBrain struct{ minds *agent.Column[placeboMind] }

type placeboMind struct {
	counts [2]float32
	luck   uint64
}

func (p placeboBrain) Think(b sdk.Batch, observations, actions sdk.Rows) error {
	for row, s := range b.All() {
		mind, seen := p.minds.At(s), observations.Row(row)
		mind.counts = [2]float32{}
		for i := range 9 {
			mind.counts[0], mind.counts[1] = mind.counts[0]+seen[i], mind.counts[1]+seen[18+i]
		}
		random, turn := b.Key.With(uint64(b.Roster.ID(s))).With(mind.luck).Stream(), turnsRight
		if float64(mind.counts[0]-mind.counts[1]) > random.Uniform(-5, 5) {
			turn = turnsLeft
		}
		clear(actions.Row(row))
		actions.Row(row)[turn], actions.Row(row)[stepsOn] = 1, 1
	}
	return nil
}

func (placeboBrain) Units(agent.Slot) ([]string, error) { return []string{"left", "right"}, nil }

func (p placeboBrain) Read(slots []agent.Slot, activity sdk.Rows) error {
	for i, s := range slots {
		copy(activity.Row(i), p.minds.At(s).counts[:])
	}
	return nil
}

func (p placeboBrain) Clamp(slots []agent.Slot, lesions []sdk.Lesion) error {
	for i, s := range slots {
		for _, hold := range lesions[i] {
			p.minds.At(s).luck = uint64(hold.Unit) + 1
		}
	}
	return nil
}

func TestPILIsSeldomWrongAboutLesionsThatDoNothing(t *testing.T) {
	const runs = 40
	placebo := sdk.NewBrain(sdk.About{Name: "placebo", Stateless: true}, func(s sdk.Setup, _ struct{}) (placeboBrain, error) {
		return placeboBrain{agent.NewColumn[placeboMind](s.Roster)}, nil
	})
	o := execute(t, resolveWith(t, []sdk.Plugin{placebo}, fmt.Sprintf(`
		steps = 0
		environment = { plugin = "forage-torus" }
		agents.subjects = { count = %d, brain = { plugin = "placebo" } }
		analysis.pil = { top = %[1]d, tuning_repeats = 1, set_size = 1, search_rounds = 0, fresh_repeats = 1 }`, runs)), 2)
	wantBetween(t, "false verdicts a run", o.value(t, "pil.verdict_passes"), 0, 0.05)
	// Each test alone must err about as often as it says: 16 times in these 320.
	p := slices.Concat(lesionColumn(t, o, "units", "r_plus_p").Numbers, lesionColumn(t, o, "units", "r_minus_p").Numbers)
	wantBetween(t, "the number of t-tests", float64(len(p)), 8*runs, 8*runs)
	wantBetween(t, "t-tests below 0.05", float64(len(slices.DeleteFunc(p, func(p float64) bool { return p >= 0.05 }))), 6, 28)
}

func TestShapleyCreditsTheWiredUnitsAlone(t *testing.T) {
	o := studyWired(t, wiredComparer(), "shapley", "analysis.shapley.undecided=0.5")
	total := 0.0
	for i, unit := range lesionColumn(t, o, "contributions", "unit").Texts {
		contribution := lesionColumn(t, o, "contributions", "contribution").Numbers[i]
		if total += contribution; unit == "h0" || unit == "h1" {
			wantBetween(t, unit, contribution, 0.15, 0.25)
		} else {
			wantBetween(t, unit, contribution, 0, 0)
		}
	}
	wantBetween(t, "the wholly lesioned score", o.value(t, "shapley.lesioned_accuracy"), 0.5, 0.5)
	wantBetween(t, "the sum's error", math.Abs(total-o.value(t, "shapley.intact_accuracy")+0.5), 0, 1e-12)
	// Either count alone gives most of what both give.
	wantBetween(t, "the strongest interaction", lesionColumn(t, o, "interactions", "interaction").Numbers[0], -0.2, -0.03)
	wantBetween(t, "sure interactions", o.value(t, "shapley.interactions"), 1, 1)
}

func TestActivitySeesTheDecoyAsWellAsTheWiredUnits(t *testing.T) {
	o := studyWired(t, wiredComparer(), "activity", "analysis.activity.trials=[{left=9,right=1}]")
	bits := lesionColumn(t, o, "information", "first_step_bits").Numbers
	left, right := bits[:wiredUnits], bits[wiredUnits:]
	wantBetween(t, "h0 about the left", left[leftUnit], 1, 3)
	wantBetween(t, "the decoy about the left", left[decoyUnit], left[leftUnit], left[leftUnit])
	wantBetween(t, "h1 about the right", right[rightUnit], 1, 3)
	wantBetween(t, "h1 about the left", left[rightUnit], 0, 0.05)
	wantBetween(t, "the bias about the left", left[biasUnit], 0, 0)
	wantBetween(t, "the variance in a plane", o.value(t, "activity.plane_variance"), 1-1e-9, 1+1e-9)
	// Nine food turn on all nine sensors, whose weights sum to 0.97.
	want := 1 / (1 + math.Exp(-0.97))
	wantBetween(t, "h0's trace", lesionColumn(t, o, "traces", "activity").Numbers[leftUnit], want-1e-6, want+1e-6)
}

// BenchmarkPIL sets the whole of pil, on the best of a briefly evolved population of 25-unit
// networks, against 50,000 steps of that population's evolution.
func BenchmarkPIL(b *testing.B) {
	const fixedSize = "agents.foragers.brain.resize_chance=0"
	evolved := execute(b, resolve(b, "benchmarks/foraging", fixedSize, "steps=100000", "analysis.comparison={repeats=5}"), 1)
	best := filepath.Join(evolved.Dir, "population", "foragers.best.json")
	for name, run := range map[string][]string{
		"pil":       {fmt.Sprintf("steps = 0\nanalysis.pil.file = %q", best)},
		"evolution": {"benchmarks/foraging", fixedSize, "steps=50000"},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				execute(b, resolve(b, run[0], run[1:]...), 1)
			}
		})
	}
}

func TestPILTakesNoEvidenceFromRepeatsWithoutNoise(t *testing.T) {
	var p [2][]float64
	for i, repeats := range []int{2, 6} {
		o := execute(t, resolve(t, fmt.Sprintf(`
			steps = 0
			environment = { plugin = "forage-torus", code = "thermometer" }
			agents.subjects = { count = 30, brain = { plugin = "rnn", min_hidden = 6, max_hidden = 6 } }
			analysis.comparison = { repeats = 1 }
			[analysis.pil]
			environment = { plugin = "mini-world", max_steps = 8 }
			repeats = %d
			tuning_repeats = 1
			set_size = 1
			search_rounds = 0
			fresh_repeats = 1`, repeats)), 1)
		o.Results = o.Results[1:]
		p[i] = lesionColumn(t, o, "units", "r_minus_p").Numbers
		if opening := o.Results[0].Result.Findings[0]; !strings.Contains(opening, "rest on the 9 planted quantities") {
			t.Errorf("the findings open with %q", opening)
		}
	}
	if !slices.Equal(p[0], p[1]) || slices.Min(p[0]) == 1 {
		t.Errorf("two repeats give the p-values %v, and six %v; want the same, and not all 1", p[0], p[1])
	}
}
