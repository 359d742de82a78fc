package tests

import (
	"fmt"
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk/table"
)

// smallVocal is vocal-linear with a tenth of the neurons, few agents and faster learning.
const smallVocal = `
steps = 700
[environment]
plugin = "vocal-population"
tract = "linear"
babbles = 40
[agents.speakers]
count = 5
brain = { plugin = "neural-maps", neurons = 96, perceptual_width = 0.05, motor_width = 0.04, perceptual_rate = 0.024, motor_rate = 0.006 }
[analysis.vowels]
figures = false
[record.measures]
every = 1000
[output]
scenes = 0
final_checkpoint = false
`

// overSeeds runs a scenario on seeds from 1, and returns a reader of the mean of a value.
func overSeeds(t *testing.T, seeds int, scenario string, sets ...string) func(name string) float64 {
	var runs []outcome
	for seed := range seeds {
		runs = append(runs, execute(t, resolve(t, scenario, append(slices.Clip(sets), fmt.Sprint("seed=", seed+1), "replicates=1")...), 1))
	}
	return func(name string) (mean float64) {
		for _, run := range runs {
			mean += run.value(t, name) / float64(seeds)
		}
		return mean
	}
}

func TestSoundsBecomeDiscreteAndSharedOnlyByHearingAndLearning(t *testing.T) {
	t.Parallel()
	together := overSeeds(t, 2, smallVocal)
	if !(together("vowels.tightness") > 0.85 && together("vowels.on_target") > 0.7 && together("vowels.perception_gap") < 0.03 && together("vowels.size") >= 3) {
		t.Errorf("together: tightness %v, on target %v, gap %v, size %v",
			together("vowels.tightness"), together("vowels.on_target"), together("vowels.perception_gap"), together("vowels.size"))
	}
	if alone := overSeeds(t, 2, smallVocal, "agents.speakers.count=1"); !(alone("vowels.tightness") > 0.85) {
		t.Errorf("alone: tightness %v", alone("vowels.tightness"))
	}
	if unheard := overSeeds(t, 2, smallVocal, "environment.hearers=0"); !(unheard("vowels.perception_gap") > 0.06 && unheard("vowels.on_target") < 0.25) {
		t.Errorf("unheard: gap %v, on target %v", unheard("vowels.perception_gap"), unheard("vowels.on_target"))
	}
	if unlearnt := overSeeds(t, 2, smallVocal, "agents.speakers.brain.learn_own=false"); !(unlearnt("vowels.on_target") < 0.4) {
		t.Errorf("with no learning from one's own sounds: on target %v", unlearnt("vowels.on_target"))
	}
}

func TestIslandsPartUnlessAgentsMigrate(t *testing.T) {
	t.Parallel()
	ratio := func(migration string) float64 {
		mean := overSeeds(t, 2, smallVocal, "environment.islands=2", "agents.speakers.count=10", "steps=1400", "environment.migration="+migration)
		return mean("vowels.island_perception_gap") / mean("vowels.perception_gap")
	}
	if apart, mixed := ratio("0"), ratio("1"); !(apart > 3 && mixed < 1.3) {
		t.Errorf("the gap between islands is %v times that within with no migration, and %v times with free migration", apart, mixed)
	}
}

func TestVocalRunsDoNotDependOnWorkers(t *testing.T) {
	t.Parallel()
	sets := []string{"steps=300", "analysis.vowels.every=100", "agents.speakers.evolution.plugin=turnover", "agents.speakers.evolution.every=50", "environment.tract=de-boer"}
	sameResults(t, execute(t, resolve(t, smallVocal, sets...), 1).Dir, execute(t, resolve(t, smallVocal, sets...), 3).Dir)
}

// The host fails a run in which a value is NaN, so finishing is itself a check.
func TestOddVocalRunsGiveSoundResults(t *testing.T) {
	t.Parallel()
	const brain = "agents.speakers.brain."
	for _, c := range []struct {
		name string
		sets []string
		size float64
	}{
		{"nobody has woken", []string{"steps=0"}, table.Missing},
		{"one neuron", []string{brain + "neurons=1"}, 1},
		{"one vowel", []string{brain + "perceptual_width=1", "analysis.vowels.method=relaxation", brain + "perceptual_rate=0.5", brain + "motor_lateral=true"}, 1},
		{"no vowel", []string{brain + "perceptual_width=0.001", "environment.babbles=0", "analysis.vowels.least_share=0.5"}, 0},
		{"one sample", []string{"environment.min_targets=1", "environment.max_targets=1", "environment.rest=1", brain + "perceptual_width=1"}, 1},
	} {
		sets := append([]string{"steps=40", "environment.tract=de-boer", "analysis.vowels.figures=true"}, c.sets...)
		if size := execute(t, resolve(t, smallVocal, sets...), 1).value(t, "vowels.size"); size != c.size && (!table.IsMissing(size) || !table.IsMissing(c.size)) {
			t.Errorf("%s: the size is %v, want %v", c.name, size, c.size)
		}
	}
}

func TestImitationSucceedsAndNoiseLeavesFewerVowels(t *testing.T) {
	t.Parallel()
	quiet := []string{"output.scenes=0", "analysis.vowels.figures=false"}
	usual, noisy := overSeeds(t, 4, "imitation-game", quiet...), overSeeds(t, 4, "imitation-game", append(quiet, "environment.noise=0.3")...)
	if !(usual("environment.success") >= 0.85 && noisy("environment.vowels") < usual("environment.vowels")-1) {
		t.Errorf("success is %v; there are %v vowels, and %v with more noise", usual("environment.success"), usual("environment.vowels"), noisy("environment.vowels"))
	}
}

func TestAttunementEndsDiscreteSharedAndInFlatZones(t *testing.T) {
	t.Parallel()
	linear, quantal := overSeeds(t, 8, "attunement-game", "output.scenes=0"), overSeeds(t, 8, "attunement-game", "output.scenes=0", "environment.map=quantal")
	for _, name := range []string{"environment.discreteness", "environment.sharing", "environment.contrast"} {
		if !(linear(name) > 0.9 && quantal(name) > 0.9) {
			t.Errorf("%s is %v with the linear map and %v with the quantal one", name, linear(name), quantal(name))
		}
	}
	ends := map[float64]bool{}
	for seed := range 5 {
		ends[execute(t, resolve(t, "attunement-game", "output.scenes=0", "replicates=1", fmt.Sprint("seed=", seed+1)), 1).value(t, "environment.first")] = true
	}
	if len(ends) < 3 {
		t.Errorf("five runs end on only the values %v", ends)
	}
	if flat := "environment.flatness"; !(linear(flat) < 0.8 && quantal(flat) > 0.9) {
		t.Errorf("flat zones take %v with the linear map and %v with the quantal one", linear(flat), quantal(flat))
	}
}
