package sdk

import (
	"io"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/state"
)

// An Instance is a built plugin as the host sees it, whether it is linked in or in another process.
// What the plugin does not offer is nil. Plugin authors never make one.
type Instance struct {
	Environment Environment
	Observer    Observer
	BitObserver BitObserver
	Advancer    Advancer
	Picker      Picker
	Footprinter Footprinter
	Apparatus   Apparatus

	Brain      Brain
	BitThinker BitThinker
	Nursery    Nursery
	Genetic    Genetic
	Probe      Probe

	Evolution Evolution

	Analysis   Analysis
	Summarizer Summarizer

	Keeper      state.Keeper
	Exporter    Exporter
	Scener      Scener
	Sizer       Sizer
	Closer      io.Closer
	Reconfigure func(t Tick, params param.Value) error
	// Measure reads Info.Measures[index] into out: one number for a gauge or a counter; one for
	// agent.All and then one a group for a per-group measure; one a slot for a per-agent measure.
	Measure func(index int, slots []agent.Slot, out []float64) error
}

// An Interface names an optional interface.
type Interface string

// The optional interfaces, as `runner plugins` lists them.
const (
	CanObserve     Interface = "observe"
	CanAdvance     Interface = "advance"
	CanPick        Interface = "pick"
	CanFootprint   Interface = "footprints"
	CanTrial       Interface = "trials"
	CanBear        Interface = "births"
	CanEncode      Interface = "genome"
	CanProbe       Interface = "probe"
	CanSummarize   Interface = "summarize"
	CanSnapshot    Interface = "snapshot"
	CanExport      Interface = "exports"
	CanScene       Interface = "scene"
	CanReconfigure Interface = "reconfigure"
)

// as returns v as an I, or nil if it is none.
func as[I, T any](v T) I {
	i, _ := any(v).(I)
	return i
}

func instanceOf[P, T any](v T, measures []Measure[T]) *Instance {
	in := &Instance{
		Environment: as[Environment](v), Observer: as[Observer](v), Advancer: as[Advancer](v),
		Picker: as[Picker](v), Footprinter: as[Footprinter](v), Apparatus: as[Apparatus](v),
		Brain: as[Brain](v), Nursery: as[Nursery](v), Genetic: as[Genetic](v), Probe: as[Probe](v),
		Evolution: as[Evolution](v), Analysis: as[Analysis](v), Summarizer: as[Summarizer](v),
		Keeper: as[state.Keeper](v), Exporter: as[Exporter](v), Scener: as[Scener](v), Sizer: as[Sizer](v),
		Closer: as[io.Closer](v),
		Measure: func(index int, slots []agent.Slot, out []float64) error {
			measures[index].read(v, slots, out)
			return nil
		},
	}
	if r := as[Reconfigurer[P]](v); r != nil {
		in.Reconfigure = func(t Tick, params param.Value) error { return r.Reconfigure(t, param.Decode[P](params)) }
	}
	return in
}

func (in *Instance) interfaces() []Interface {
	var list []Interface
	for _, optional := range []struct {
		name Interface
		has  bool
	}{
		{CanObserve, in.Observer != nil}, {CanAdvance, in.Advancer != nil}, {CanPick, in.Picker != nil},
		{CanFootprint, in.Footprinter != nil}, {CanTrial, in.Apparatus != nil}, {CanBear, in.Nursery != nil},
		{CanEncode, in.Genetic != nil}, {CanProbe, in.Probe != nil}, {CanSummarize, in.Summarizer != nil},
		{CanSnapshot, in.Keeper != nil}, {CanExport, in.Exporter != nil}, {CanScene, in.Scener != nil},
		{CanReconfigure, in.Reconfigure != nil},
	} {
		if optional.has {
			list = append(list, optional.name)
		}
	}
	return list
}
