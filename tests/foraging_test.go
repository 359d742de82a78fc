package tests

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/plugins/environment/foragetorus"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
)

// A queuedTorus gives no footprints, so that its agents think one at a time.
type queuedTorus struct{ sdk.Environment }

func (q queuedTorus) Stages() []sdk.Stage {
	stages := q.Environment.Stages()
	stages[0].Places, stages[0].Reads, stages[0].Writes = 0, 0, 0
	return stages
}

func TestForagersInWavesEqualForagersOneAtATime(t *testing.T) {
	queued := foragetorus.Plugin
	queued.Build = func(s sdk.Setup, params param.Value) (*sdk.Instance, error) {
		in, err := foragetorus.Plugin.Build(s, params)
		if err == nil {
			in.Environment, in.Footprinter = queuedTorus{in.Environment}, nil
		}
		return in, err
	}
	const crowd = `
		steps = 300
		agents.networks = { count = 30, brain = "rnn", evolution = "steady-state" }
		agents.rule = { count = 10, brain = { plugin = "greedy", weber = 0.2 } }
		environment.plugin = "forage-torus"
		record.measures.every = 1
		record.bodies = { every = 100, columns = ["environment.x", "environment.y", "environment.eaten"] }`
	for _, side := range []int{3, 8, 30} {
		size := []string{fmt.Sprint("environment.width=", side), fmt.Sprint("environment.height=", side+1)}
		sameResults(t, execute(t, resolve(t, crowd, size...), 1).Dir, execute(t, resolveWith(t, []sdk.Plugin{queued}, crowd, size...), 1).Dir)
	}
}

func TestFoodFollowsARampOfDensityAndIsThenConserved(t *testing.T) {
	const famine = `
		environment = { plugin = "forage-torus", width = 20, height = 20 }
		agents.foragers = { count = 30, brain = "rnn", evolution = "steady-state" }
		change = [{ at = 15, until = 64, set = { "environment.density" = 0.3 } }]
		steps = 1`
	for _, steps := range []string{"steps=67", "steps=333"} {
		run := execute(t, resolve(t, famine, steps), 1)
		if food, debt := run.value(t, "environment.food"), run.value(t, "environment.debt"); food+debt != 0.3*5*400 || debt == 0 {
			t.Errorf("%s: %g food and a debt of %g; want 600 in all", steps, food, debt)
		}
	}
}

// A habitBrain moves at once, to the side that its habit says.
type habitBrain struct{ habitParams }

type habitParams struct {
	Habit string `choices:"coin,right,thermometer,still" default:"coin" live:"true" help:"How it chooses."`
}

var habitPlugin = []sdk.Plugin{sdk.NewBrain(sdk.About{Name: "habit", Stateless: true},
	func(_ sdk.Setup, p habitParams) (*habitBrain, error) { return &habitBrain{p}, nil })}

func (h *habitBrain) Reconfigure(_ sdk.Tick, p habitParams) error {
	h.habitParams = p
	return nil
}

func (h *habitBrain) Think(b sdk.Batch, observations, actions sdk.Rows) error {
	for i, s := range b.All() {
		r := b.Rand(s)
		// A thermometer is read at its first sensor that is off, which says little in another code.
		level := func(field int) int {
			return slices.Index(append(slices.Clone(observations.Row(i)[9*field:][:9]), 0), 0)
		}
		action := []float32{1, 0, 1, 1}
		switch {
		case h.Habit == "still":
			clear(action)
		case h.Habit == "right", h.Habit == "coin" && r.Chance(0.5), h.Habit == "thermometer" && level(2) > level(0):
			action[0], action[1] = 0, 1
		}
		copy(actions.Row(i), action)
	}
	return nil
}

func habitScenario(t *testing.T, habit string, sets ...string) *scenario.Scenario {
	t.Helper()
	return resolveWith(t, habitPlugin, `
		steps = 50
		environment = { plugin = "forage-torus", code = "thermometer" }
		agents.all = { count = 10, brain.plugin = "habit" }
		analysis.comparison = { repeats = 5, fresh_repeats = 20 }`, append(sets, "agents.all.brain.habit="+habit)...)
}

func wantComparison(t *testing.T, run outcome, want map[string]float64) {
	t.Helper()
	for name, x := range want {
		if got := run.value(t, "comparison."+name); got != x && (!table.IsMissing(got) || !table.IsMissing(x)) {
			t.Errorf("%s is %g, not %g", name, got, x)
		}
	}
}

func TestAgentsOfAThermometerWorldAreTestedOnAThermometer(t *testing.T) {
	wantComparison(t, execute(t, habitScenario(t, "thermometer"), 1), map[string]float64{"best_accuracy": 1, "median_accuracy": 1, "weber_fraction": 0})
	scattered := execute(t, habitScenario(t, "thermometer", "environment.code=random-position"), 1)
	if accuracy := scattered.value(t, "comparison.best_accuracy"); accuracy > 0.85 {
		t.Errorf("this brain scores %g on random positions, so the test shows nothing", accuracy)
	}
}

func TestComparisonOfAgentsThatDoNotCompare(t *testing.T) {
	wantComparison(t, execute(t, habitScenario(t, "right"), 1), map[string]float64{
		"best_accuracy": 0.5, "discriminators": 0, "side_bias": 1, "shared_bias": 1, "undecided": 0,
		"size_slope": 0, "distance_slope": 0, "reaction_slope": 0, "weber_fraction": table.Missing,
	})
	wantComparison(t, execute(t, habitScenario(t, "still", "analysis.comparison.environment={plugin='mini-world',max_steps=3}"), 1), map[string]float64{
		"best_accuracy": 0, "undecided": 1, "side_bias": 0, "reaction_slope": table.Missing, "weber_fraction": table.Missing,
	})
}

func TestComparisonDatesAPlantedHistory(t *testing.T) {
	run := execute(t, habitScenario(t, "coin", "analysis.comparison.every=10",
		`change=[{at=15,set={"agents.all.brain.habit"="right"}},{at=35,set={"agents.all.brain.habit"="thermometer"}}]`), 1)
	wantComparison(t, run, map[string]float64{"bias_onset": 20, "discrimination_onset": 40})
}

// A forager with noise in proportion to quantity has a known accuracy on every pair.
func TestComparisonMatchesTheTheoryOfANoisyForager(t *testing.T) {
	const w = 0.25
	correct := func(a, b float64) float64 { return (1 + math.Erf((b-a)/(w*math.Hypot(a, b))/math.Sqrt2)) / 2 }
	var accuracy, sizeSlope, distanceSlope float64
	for a := 1.0; a < 9; a++ {
		for b := a + 1; b <= 9; b++ {
			// Over the 36 pairs, a and b − a each have the mean 10/3 and the sum of squares 140.
			accuracy += correct(a, b) / 36
			sizeSlope += correct(a, b) * (a - 10./3) / 140
			distanceSlope += correct(a, b) * (b - a - 10./3) / 140
		}
	}
	for _, code := range []string{"random-position", "thermometer", "one-hot"} {
		run := execute(t, resolve(t, `
			steps = 0
			environment.plugin = "forage-torus"
			agents.noisy = { count = 3, brain = { plugin = "greedy", weber = 0.25 } }
			analysis.comparison = {}`, "environment.code="+code), 2)
		for name, want := range map[string]float64{
			"best_accuracy": accuracy, "size_slope": sizeSlope, "distance_slope": distanceSlope, "weber_fraction": w,
			"size_slope_at_equal_distance": (sizeSlope + distanceSlope/2) / 0.75, // the two predictors correlate at −½
		} {
			if got := run.value(t, "comparison."+name); !(math.Abs(got-want) < 0.005) {
				t.Errorf("%s: %s is %.4f, and in theory %.4f", code, name, got, want)
			}
		}
	}
}

// takeovers counts the seeds in which the first group of the scenario rivals is the one left.
func takeovers(t *testing.T, seeds int, sets ...string) int {
	t.Helper()
	wins := 0
	for seed := range seeds {
		w := found(t, resolve(t, "rivals", append(sets, fmt.Sprint("seed=", seed))...))
		for w.Roster.Count(0) > 0 && w.Roster.Count(1) > 0 {
			must(t, w.Step())
		}
		wins += min(1, w.Roster.Count(0))
	}
	return wins
}

func TestEqualRivalsEachTakeOverAboutHalfTheTime(t *testing.T) {
	// 200 fair coins fall outside these bounds less than once in 1,000 tries.
	wins := takeovers(t, 200, "agents.ctrnn.brain=rnn", "agents.rnn.count=8", "agents.ctrnn.count=8", "environment.width=20", "environment.height=20")
	if wins < 77 || wins > 123 {
		t.Errorf("the first group took over in %d runs of 200", wins)
	}
}

func TestNetworksTakeOverFromRandomForagers(t *testing.T) {
	if wins := takeovers(t, 8, "agents.ctrnn.brain=random"); wins != 8 {
		t.Errorf("the networks took over in %d runs of 8", wins)
	}
}

func TestComparisonOfAGroupThatDiedOut(t *testing.T) {
	run := execute(t, resolve(t, `
		steps = 500
		environment = "forage-torus"
		evolution = "steady-state"
		agents.rule = { count = 10, brain = "greedy" }
		agents.dice = { count = 5, brain = "random" }
		analysis.comparison = { group = "dice", every = 250 }`), 1)
	wantComparison(t, run, map[string]float64{"best_accuracy": table.Missing, "median_accuracy": table.Missing})
	if !table.IsMissing(run.value(t, "environment.efficiency.dice")) || run.value(t, "agents.rule.count") != 15 {
		t.Error("the dice should be gone, and have no efficiency")
	}
	files := results(t, run.Dir)
	if text := string(files["tables/comparison.csv"]); !strings.Contains(text, "\n500,,,") || strings.Contains(text+string(files["tables/measures.csv"]), "NaN") {
		t.Errorf("the dead should leave empty cells:\n%s", text)
	}
}
