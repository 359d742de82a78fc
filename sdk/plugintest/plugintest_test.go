package plugintest_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/plugintest"
	"github.com/biotope/biotope/sdk/state"
)

// Each plugin here is sound, unless its parameter names a flaw.
type flawed struct{ Flaw string }

var global atomic.Int64

type brain struct {
	flawed
	workers int
	level   *agent.Column[float32]
	held    map[agent.Slot]float32
}

func (br *brain) Think(b sdk.Batch, seen, actions sdk.Rows) error {
	for i, s := range b.All() {
		level := br.level.At(s)
		*level = (*level + seen.Row(i)[0]) / 2
		if x, ok := br.held[s]; ok && br.Flaw != "loose clamp" {
			*level = x
		}
		row := actions.Row(i)
		row[0], row[1] = *level, 0
		switch br.Flaw {
		case "global":
			row[1] = 1 / float32(global.Add(1))
		case "workers":
			row[1] = 1 / float32(br.workers)
		case "neighbour":
			row[1] = seen.Row(0)[0]
		case "bounds":
			row[1] = 1.5
		case "unwritten":
			continue
		case "panic":
			panic("on purpose")
		}
		row[2] = 1
	}
	return nil
}

func (br *brain) State(a *state.Archive) {
	if br.Flaw != "forgetful" {
		a.Keep(br.level)
	}
}

func (br *brain) Encode(slots []agent.Slot) ([]sdk.Genome, error) {
	if br.Flaw == "genome" {
		return []sdk.Genome{{1, byte(slots[0])}}, nil
	}
	return []sdk.Genome{{1, 2}}, nil
}

func (br *brain) Decode(g sdk.Genome, _ []agent.Slot) error {
	if len(g) != 2 && br.Flaw != "gullible" {
		return errors.New("damaged")
	}
	return nil
}

func (*brain) Units(agent.Slot) ([]string, error) { return []string{"level"}, nil }

func (br *brain) Read(slots []agent.Slot, activity sdk.Rows) error {
	activity.Data[0] = *br.level.At(slots[0])
	return nil
}

func (br *brain) Clamp(slots []agent.Slot, lesions []sdk.Lesion) error {
	br.held[slots[0]], *br.level.At(slots[0]) = lesions[0][0].Value, lesions[0][0].Value
	return nil
}

var brainPlugin = sdk.NewBrain(sdk.About{Name: "brain"}, func(s sdk.Setup, p flawed) (*brain, error) {
	return &brain{p, s.Workers.Size(), agent.NewColumn[float32](s.Roster), map[agent.Slot]float32{}}, nil
}, sdk.PerAgent("level", "", "", func(br *brain, s agent.Slot) float64 {
	switch br.Flaw {
	case "meddling":
		*br.level.At(s) /= 2
	case "nan":
		return math.NaN()
	}
	return float64(*br.level.At(s))
}))

// A ring has a cell for each slot. An agent sees the next cell, and writes its own.
type ring struct {
	flawed
	cells [50]float32
}

func (*ring) Stages() []sdk.Stage {
	return []sdk.Stage{{Name: "turn", Observations: sdk.Ports{{Name: "next", Max: 1}}, Actions: sdk.Ports{{Name: "own", Max: 1}}, Places: 50, Reads: 1, Writes: 1}}
}

func (*ring) Enter(sdk.Batch) error    { return nil }
func (r *ring) State(a *state.Archive) { state.Value(a, &r.cells) }

func (r *ring) Footprints(b sdk.Batch, reads, writes []int32) error {
	for i, s := range b.All() {
		if reads[i], writes[i] = int32(s+1), int32(s); r.Flaw == "hidden read" {
			reads[i]--
		}
	}
	return nil
}

func (r *ring) Observe(b sdk.Batch, seen sdk.Rows) error {
	for i, s := range b.All() {
		seen.Data[i] = r.cells[s+1]
	}
	return nil
}

func (r *ring) Act(b sdk.Batch, actions sdk.Rows) error {
	for i, s := range b.All() {
		if r.cells[s] = actions.Data[i]; r.Flaw == "hidden write" {
			r.cells[s+3] = 0
		}
	}
	return nil
}

var ringPlugin = sdk.NewEnvironment(sdk.About{Name: "ring"}, func(_ sdk.Setup, p flawed) (*ring, error) { return &ring{flawed: p}, nil })

type culler struct {
	flawed
	calls int
}

func (c *culler) Select(candidates sdk.Candidates) ([]sdk.Replacement, error) {
	s := candidates.Slots[0]
	if c.calls++; c.Flaw == "counting" {
		s = candidates.Slots[c.calls]
	} else if c.Flaw == "stranger" {
		s = 999
	}
	return []sdk.Replacement{{Parents: agent.Orphan, Replaced: s}}, nil
}

var cullerPlugin = sdk.NewEvolution(sdk.About{Name: "culler", Stateless: true}, func(_ sdk.Setup, p flawed) (*culler, error) { return &culler{flawed: p}, nil })

func (f flawed) Analyze(lab sdk.Lab) (*sdk.Result, error) {
	column, err := lab.Column("fitness", lab.Agents())
	result := &sdk.Result{Values: []sdk.Value{{Name: "first", Value: column[0]}}}
	if f.Flaw != "" {
		result.Set(f.Flaw, float64(global.Add(1)))
	}
	return result, err
}

var analysisPlugin = sdk.NewAnalysis(sdk.About{Name: "analysis", Stateless: true, Values: []sdk.ValueInfo{{Name: "first"}, {Name: "global"}}},
	func(_ sdk.Setup, p flawed) (flawed, error) { return p, nil })

func TestFlawsAreFoundAndNamed(t *testing.T) {
	for _, c := range []struct {
		plugin               sdk.Plugin
		flaw, check, message string
	}{
		{brainPlugin, "", "", ""},
		{brainPlugin, "global", "same seed", `at step 1 there is a difference in agent 1's actions in the stage "stand-in"`},
		{brainPlugin, "workers", "workers", "where Split cuts"},
		{brainPlugin, "neighbour", "one at a time", "agent 2's actions"},
		{brainPlugin, "bounds", "bounds", `the port "act" of agent 1 is 1.5, outside its bounds of 0 to 1`},
		{brainPlugin, "unwritten", "bounds", "was not written"},
		{brainPlugin, "panic", "runs", "at step 1: panic: on purpose"},
		{brainPlugin, "nan", "runs", `the measure "level" is NaN`},
		{brainPlugin, "meddling", "reading measures", "must not write"},
		{brainPlugin, "forgetful", "restored", "at step 6"},
		{brainPlugin, "genome", "genome", "is not the same"},
		{brainPlugin, "gullible", "genome", "half a genome"},
		{brainPlugin, "loose clamp", "lesion", "after a step reads"},
		{ringPlugin, "", "", ""},
		{ringPlugin, "hidden read", "footprints", "list every place"},
		{ringPlugin, "hidden write", "footprints", "list every place"},
		{cullerPlugin, "", "", ""},
		{cullerPlugin, "counting", "restored", "says that it is stateless"},
		{cullerPlugin, "stranger", "runs", "must be candidates"},
		{analysisPlugin, "", "", ""},
		{analysisPlugin, "global", "same seed", "the result"},
		{analysisPlugin, "secret", "runs", `"secret" is not declared`},
	} {
		findings := plugintest.Check(c.plugin, plugintest.Case{Params: param.Value{}.With(param.TextValue(c.flaw), "flaw")})
		faults := slices.DeleteFunc(findings, func(f plugintest.Finding) bool { return f.Err == nil })
		if c.flaw == "" && len(faults) == 0 {
			continue
		}
		if c.flaw == "" || len(faults) != 1 || !faults[0].Failed() || !strings.Contains(faults[0].Check, c.check) || !strings.Contains(faults[0].Err.Error(), c.message) {
			t.Errorf("%s with the flaw %q should fail the check of %q alone, with %q; the faults are %v", c.plugin.Name, c.flaw, c.check, c.message, faults)
		}
	}
}
