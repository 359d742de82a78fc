package plugintest_test

import (
	"slices"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/plugintest"
)

// A lamp shows the low bit of each slot and echoes the first thing it sees. As bits, it uses the one at Shift.
type lamp struct{ Shift int }

func (lamp) Stages() []sdk.Stage {
	return []sdk.Stage{{Name: "shine", Observations: sdk.Ports{{Name: "on", Max: 1}}, Actions: sdk.Ports{{Name: "blink", Max: 1}}}}
}
func (lamp) Enter(sdk.Batch) error         { return nil }
func (lamp) Act(sdk.Batch, sdk.Rows) error { return nil }
func (lamp) TakesBits(int) bool            { return true }

func (lamp) Observe(b sdk.Batch, rows sdk.Rows) error {
	for i, s := range b.Slots {
		rows.Data[i] = float32(s & 1)
	}
	return nil
}

func (l lamp) ObserveBits(b sdk.Batch, bits []uint64) error {
	for i, s := range b.Slots {
		bits[i] = uint64(s >> l.Shift & 1)
	}
	return nil
}

func (lamp) Think(b sdk.Batch, seen, actions sdk.Rows) error {
	for i := range actions.Data {
		actions.Data[i] = seen.Row(i / actions.Width)[0]
	}
	return nil
}

func (l lamp) ThinkBits(_ sdk.Batch, bits []uint64, actions sdk.Rows) error {
	for i := range actions.Data {
		actions.Data[i] = float32(bits[i/actions.Width] >> l.Shift & 1)
	}
	return nil
}

func lamps(bits bool, shift int) []sdk.Plugin {
	about := sdk.About{Name: "lamp", Stateless: true, Bits: bits}
	build := func(sdk.Setup, struct{}) (lamp, error) { return lamp{shift}, nil }
	return []sdk.Plugin{sdk.NewEnvironment(about, build), sdk.NewBrain(about, build)}
}

func TestBitsMustEqualRows(t *testing.T) {
	for shift := range 2 {
		for _, p := range lamps(true, shift) {
			if findings := plugintest.Check(p, plugintest.Case{}); slices.ContainsFunc(findings, plugintest.Finding.Failed) != (shift == 1) {
				t.Errorf("the %s with a shift of %d: %v", p.Role, shift, findings)
			}
		}
	}
}

func TestBitsAreUsedOnlyIfDeclared(t *testing.T) {
	for _, p := range lamps(false, 1) {
		if in, err := p.Build(sdk.Setup{}, param.Value{}); err != nil || in.BitObserver != nil || in.BitThinker != nil {
			t.Errorf("the %s is built as %+v, %v", p.Role, in, err)
		}
	}
}
