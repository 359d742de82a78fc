package host_test

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/proto"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/table"
)

// canned is a stream that gives some replies, and then ends.
type canned [][]byte

func (*canned) SendMsg(any) error { return nil }

func (c *canned) RecvMsg(m any) error {
	if len(*c) == 0 {
		return io.EOF
	}
	m.(*wrapperspb.BytesValue).Value, *c = bytes.Clone((*c)[0]), (*c)[1:]
	return nil
}

func frame(op proto.Op, write func(w *proto.Writer)) []byte {
	var w proto.Writer
	w.Op(op)
	write(&w)
	return w.Bytes()
}

// strictLab panics, as the real one would, on a slot that is not there.
type strictLab struct {
	sdk.Lab
	roster *agent.Roster
}

var errLab = errors.New("the lab refuses")

func (strictLab) Tick() sdk.Tick                                       { return sdk.Tick{} }
func (strictLab) Final() bool                                          { return true }
func (strictLab) Agents() []agent.Slot                                 { return nil }
func (strictLab) Earlier() []sdk.NamedResult                           { return nil }
func (strictLab) History() (table.Table, error)                        { return table.Table{}, nil }
func (strictLab) Load(param.Path) ([]sdk.Subject, error)               { return nil, errLab }
func (strictLab) Design(param.Plugin, sdk.Subject) (sdk.Design, error) { return sdk.Design{}, errLab }
func (strictLab) Units(param.Plugin, sdk.Subject) ([]string, error)    { return nil, errLab }
func (strictLab) Run(sdk.Block) (sdk.Outcomes, error)                  { return sdk.Outcomes{}, errLab }

func (l strictLab) Subjects(slots []agent.Slot) (subjects []sdk.Subject, err error) {
	for _, s := range slots {
		subjects = append(subjects, sdk.Subject{ID: l.roster.ID(s)})
	}
	return subjects, nil
}

func (l strictLab) Column(_ string, slots []agent.Slot) ([]float64, error) {
	_, err := l.Subjects(slots)
	return nil, err
}

func (strictLab) Export(_ string, _ agent.Slot, in sdk.Rows) (sdk.Rows, error) { return in, nil }

// calls makes each call of an instance that has a reply to read.
func calls(in *sdk.Instance, roster *agent.Roster) []func() error {
	b := sdk.Batch{Slots: []agent.Slot{0, 1}, Roster: roster}
	rows := sdk.Rows{Data: make([]float32, 4), Width: 2}
	all := in.Environment.(interface {
		sdk.Brain
		sdk.Evolution
		sdk.Analysis
	})
	return []func() error{
		func() error { return in.Environment.Act(b, rows) },
		func() error { return all.Think(b, rows, rows) },
		func() error { _, err := all.Analyze(strictLab{roster: roster}); return err },
		func() error { _, err := in.Genetic.Encode(b.Slots); return err },
		func() error { _, err := all.Select(sdk.Candidates{Batch: b}); return err },
		func() error { _, err := in.Picker.Pick(b.Tick, 0); return err },
		func() error { _, err := in.Exporter.Export("x", 0, rows); return err },
		func() error { _, err := in.Scener.Scene(); return err },
		func() error { return in.Footprinter.Footprints(b, make([]int32, 2), make([]int32, 2)) },
		func() error { return in.Apparatus.Choices(b, make([]int32, 2)) },
		func() error { return in.Measure(0, b.Slots, make([]float64, 2)) },
		func() error { return state.Save(io.Discard, in.Keeper) },
	}
}

func TestAnAnalysisPassesOnTheLabsError(t *testing.T) {
	in, err := host.BuildOn(&canned{
		frame(proto.OK, func(w *proto.Writer) { w.JSON(proto.Built{}) }),
		frame(proto.LabLoad, func(w *proto.Writer) { w.Text("file") }),
		frame(proto.Fail, func(w *proto.Writer) { w.JSON(proto.Failure{Message: "loading: " + errLab.Error()}) }),
	}, sdk.Info{Role: sdk.RoleAnalysis}, newWorld())
	must(t, err)
	if _, err := in.Analysis.Analyze(strictLab{}); !errors.Is(err, errLab) || err.Error() != "loading: the lab refuses" {
		t.Errorf("the error is %#v", err)
	}
}

// No reply makes the host panic, hang or spoil its roster.
func FuzzReplies(f *testing.F) {
	built := frame(proto.OK, func(w *proto.Writer) {
		w.JSON(proto.Built{Stages: []sdk.Stage{{Actions: sdk.Ports{{Shape: []int{2}}}}}})
	})
	events := func(events ...agent.Event) []byte {
		return frame(proto.OK, func(w *proto.Writer) { w.Op(proto.Events); proto.Put(w, events) })
	}
	for call, reply := range [][]byte{
		events(agent.Event{Kind: agent.Born, Slot: 2, Parents: agent.Orphan}, agent.Event{Kind: agent.Died, Slot: 1}),
		frame(proto.OK, func(w *proto.Writer) { w.ReserveRows(2, 2) }),
		frame(proto.LabRun, func(w *proto.Writer) { w.Block(sdk.Block{Lesions: []sdk.Lesion{{{Direction: []float32{1}}}}}) }),
		frame(proto.OK, func(w *proto.Writer) { proto.PutLists(w, []sdk.Genome{{1}, {2, 3}}) }),
		frame(proto.Fail, func(w *proto.Writer) { w.JSON(proto.Failure{Problems: param.Problems{{}}}) }),
	} {
		f.Add(uint8(call), built, reply)
	}
	f.Add(uint8(0), built, events(agent.Event{Kind: agent.Died, Slot: 9}))
	f.Add(uint8(2), built, frame(proto.LabSubjects, func(w *proto.Writer) { proto.Put(w, []agent.Slot{-5}) }))
	f.Add(uint8(11), built, frame(proto.OK, func(w *proto.Writer) { w.Int(1<<63 - 1) }))

	info := sdk.Info{Role: sdk.RoleEnvironment, Interfaces: []sdk.Interface{
		sdk.CanPick, sdk.CanFootprint, sdk.CanTrial, sdk.CanEncode, sdk.CanSnapshot, sdk.CanExport, sdk.CanScene,
	}}
	f.Fuzz(func(t *testing.T, call uint8, built, reply []byte) {
		roster := agent.NewRoster(1)
		in, err := host.BuildOn(&canned{built, reply}, info, sdk.Setup{Roster: roster, Groups: make([]sdk.Group, 1)})
		if err != nil {
			return
		}
		roster.Add(0, agent.Orphan)
		roster.Add(0, agent.Orphan)
		all := calls(in, roster)
		_, _ = all[int(call)%len(all)](), in.Closer.Close() // either may fail, but must return
		roster.Settle()
		var saved bytes.Buffer
		must(t, errors.Join(state.Save(&saved, roster), state.Restore(saved.Bytes(), agent.NewRoster(1))))
	})
}
