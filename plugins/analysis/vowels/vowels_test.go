package vowels

import (
	"bytes"
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"github.com/go-audio/wav"
	"gonum.org/v1/gonum/dsp/fourier"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
	"github.com/biotope/biotope/sdk/work"
)

// A planted is an agent with its neurons where a test put them.
type planted struct {
	island            float32
	perceptual, motor []tract.Sound
}

// A garden is a lab of planted agents, in whose tract a sound is its articulation.
type garden struct {
	sdk.Lab
	agents []planted
	vowels float32
	step   int64
	during bool
}

func (g garden) Tick() sdk.Tick                { return sdk.Tick{Step: g.step} }
func (g garden) Final() bool                   { return !g.during }
func (g garden) History() (table.Table, error) { return table.Table{}, nil }
func (g garden) Agents() []agent.Slot          { return []agent.Slot{0, 1, 2, 3}[:len(g.agents)] }

func (g garden) Export(name string, s agent.Slot, in sdk.Rows) (sdk.Rows, error) {
	switch name {
	case speech.ExportSpace:
		return sdk.Rows{Data: []float32{g.vowels}, Width: 1}, nil
	case speech.ExportSound:
		return in, nil
	case speech.ExportIsland:
		return sdk.Rows{Data: []float32{g.agents[s].island}, Width: 1}, nil
	case speech.ExportWidths:
		return sdk.Rows{Data: []float32{0.03, 0.06}, Width: 2}, nil
	case speech.ExportPerceptual:
		return tract.Rows(g.agents[s].perceptual, 2), nil
	case speech.ExportMotor:
		return tract.Rows(g.agents[s].motor, 2), nil
	}
	return sdk.Rows{}, sdk.ErrNoExport
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func analysis(t *testing.T) *Analysis {
	setup := sdk.Setup{Roster: agent.NewRoster(1), Workers: work.NewPool(1)}
	for range 4 {
		setup.Roster.Add(0, agent.Orphan)
	}
	a, err := New(setup, param.Defaults[Params]())
	must(t, err)
	return a
}

func analyze(t *testing.T, a *Analysis, g garden) *sdk.Result {
	r, err := a.Analyze(g)
	must(t, err)
	return r
}

// heap returns n neurons on each of the places, moved along the second axis.
func heap(n int, shift float64, places ...tract.Sound) (neurons []tract.Sound) {
	for _, p := range places {
		neurons = append(neurons, slices.Repeat([]tract.Sound{{p[0], p[1] + shift}}, n)...)
	}
	return neurons
}

func check(t *testing.T, r *sdk.Result, want map[string]float64) {
	t.Helper()
	for name, x := range want {
		if got := r.Value(name); !(math.Abs(got-x) < 1e-4) && !(table.IsMissing(got) && table.IsMissing(x)) {
			t.Errorf("%s is %v, want %v", name, got, x)
		}
	}
}

var left, right, stray = tract.Sound{0.1, 0.2}, tract.Sound{0.9, 0.2}, tract.Sound{0.5, 0.9}

func TestPlantedPopulation(t *testing.T) {
	// A fifth of each ear is astray. The second agent hears 0.02 off, and says one category 0.1 off.
	pair := func(island float32, shift float64) []planted {
		return []planted{
			{island, append(heap(40, shift, left, right), heap(20, 0, stray)...), append(heap(75, shift, left), heap(25, shift, right)...)},
			{island, append(heap(40, shift+0.02, left, right), heap(20, 0, stray)...), append(heap(75, shift, left), heap(25, shift+0.1, right)...)},
		}
	}
	within := map[string]float64{"size": 2, "tightness": 0.8, "perception_gap": 0.02, "production_gap": 0.025, "on_target": 0.875, "magnet": 0}
	r := analyze(t, analysis(t), garden{agents: pair(0, 0)})
	check(t, r, within)
	check(t, r, map[string]float64{"island_perception_gap": table.Missing, "energy": table.Missing, "sensitivity": 1})

	r = analyze(t, analysis(t), garden{agents: append(pair(0, 0), pair(1, 0.2)...)})
	check(t, r, within)
	check(t, r, map[string]float64{"island_perception_gap": 0.2})
	if islands, _ := r.Table("islands"); islands.Len() != 2 {
		t.Errorf("the table of islands has %d rows", islands.Len())
	}

	a := analysis(t)
	check(t, analyze(t, a, garden{agents: pair(0, 0.3), step: 5000, during: true}), map[string]float64{"drift": table.Missing})
	check(t, analyze(t, a, garden{agents: pair(0, 0), step: 6000, during: true}), map[string]float64{"drift": 0})
	check(t, analyze(t, a, garden{agents: pair(0, 0.04), step: 7000}), map[string]float64{"drift": 0.04})
}

func TestPooling(t *testing.T) {
	run := func(sounds []tract.Sound, vowels float32) *sdk.Result {
		a := analysis(t)
		a.Figures = false
		return analyze(t, a, garden{vowels: vowels, agents: []planted{{0, heap(9, 0, sounds...), heap(9, 0, sounds...)}, {0, heap(9, 0.01, sounds...), heap(9, 0, sounds...)}}})
	}
	pool := func(runs ...*sdk.Result) *sdk.Result {
		r, err := analysis(t).Summarize(len(runs), func(i int) (*sdk.Result, error) { return runs[i], nil })
		must(t, err)
		return r
	}
	check(t, pool(run(heap(1, 0, left, right), 0), run(heap(1, 0.1, left, right), 0)), map[string]float64{
		"modal_size": 2, "between_run_perception_gap": 0.1, "between_run_production_gap": 0.1, "perception_gap_ratio": 10, "size_overlap": table.Missing,
	})

	v := vowel.Symbols()
	five, one := run(vowel.System{v["i"], v["e"], v["a"], v["o"], v["u"]}.Sounds(), 1), run(vowel.System{v["a"]}.Sounds(), 1)
	check(t, pool(five, one, five, five, &sdk.Result{}), map[string]float64{
		"modal_size": 5, "size_overlap": 122. / 451, "structure_overlap": 106. / 451, "commonest_is_human": 1, "commonest_share": 0.75,
		"unknown_share": 0.25, "corners": 0.75, "paired": 0.75,
	})
	check(t, pool(&sdk.Result{}), map[string]float64{"modal_size": table.Missing})
}

func TestAWAVFileSoundsAtItsFormants(t *testing.T) {
	track := sdk.Rows{Data: slices.Repeat([]float32{720, 1800, 2760, 3600}, frameRate), Width: formants}
	decoder := wav.NewDecoder(bytes.NewReader(encodeWAV(synthesize(track))))
	pcm, err := decoder.FullPCMBuffer()
	must(t, err)
	if pcm.NumFrames() != 16000 || decoder.SampleRate != 16000 || decoder.BitDepth != 16 || decoder.NumChans != 1 {
		t.Fatalf("one second is %d frames in the format %v", pcm.NumFrames(), decoder)
	}
	spectrum := fourier.NewFFT(len(pcm.Data)).Coefficients(nil, pcm.AsFloatBuffer().Data) // a bin a hertz
	for _, hertz := range []int{720, 1800, 2760} {
		if peak := cmplx.Abs(spectrum[hertz]); peak < 2*cmplx.Abs(spectrum[hertz-240]) || peak < 2*cmplx.Abs(spectrum[hertz+240]) {
			t.Errorf("there is no peak at %d Hz", hertz)
		}
	}
}
