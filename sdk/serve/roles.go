package serve

import (
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/proto"
	"github.com/biotope/biotope/sdk/table"
)

// play handles the messages of the four roles. Plugins read their input and write their output in
// place, in the frames.
func (s *session) play(op proto.Op, r *proto.Reader, w *proto.Writer) error {
	switch in := s.instance; op {
	case proto.Enter:
		return in.Environment.Enter(r.Batch(s.roster))
	case proto.Observe:
		b := r.Batch(s.roster)
		return in.Observer.Observe(b, blank(w.ReserveRows(len(b.Slots), r.Int())))
	case proto.ObserveBits:
		b := r.Batch(s.roster)
		return in.BitObserver.ObserveBits(b, proto.Reserve[uint64](w, len(b.Slots)))
	case proto.Act:
		return in.Environment.Act(r.Batch(s.roster), r.Rows())
	case proto.Advance:
		return in.Advancer.Advance(r.Tick())
	case proto.Pick:
		slots, err := in.Picker.Pick(r.Tick(), r.Int())
		proto.Put(w, slots)
		return err
	case proto.Footprints:
		b, reads, writes := r.Batch(s.roster), r.Int(), r.Int()
		places := proto.Reserve[int32](w, reads+writes)
		return in.Footprinter.Footprints(b, places[:reads:reads], places[reads:])
	case proto.Begin:
		return in.Apparatus.Begin(r.Batch(s.roster), r.Rows())
	case proto.Choices:
		b := r.Batch(s.roster)
		return in.Apparatus.Choices(b, proto.Reserve[int32](w, len(b.Slots)))

	case proto.Think:
		b := r.Batch(s.roster)
		return in.Brain.Think(b, r.Rows(), blank(w.ReserveRows(len(b.Slots), r.Int())))
	case proto.ThinkBits:
		b := r.Batch(s.roster)
		return in.BitThinker.ThinkBits(b, proto.Get[uint64](r), blank(w.ReserveRows(len(b.Slots), r.Int())))
	case proto.Born:
		b := r.Batch(s.roster)
		if err := in.Nursery.Born(b, proto.Get[agent.Parents](r)); err != nil {
			return fmt.Errorf("in the births of step %d: %w", b.Step, err)
		}
		return nil
	case proto.Encode:
		genomes, err := in.Genetic.Encode(proto.Get[agent.Slot](r))
		proto.PutLists(w, genomes)
		return err
	case proto.Decode:
		return in.Genetic.Decode(slices.Clone(proto.Get[byte](r)), proto.Get[agent.Slot](r))
	case proto.Units:
		names, err := in.Probe.Units(agent.Slot(r.Int()))
		w.JSON(names)
		return err
	case proto.Read:
		slots := proto.Get[agent.Slot](r)
		return in.Probe.Read(slots, w.ReserveRows(len(slots), r.Int()))
	case proto.Clamp:
		return in.Probe.Clamp(proto.Get[agent.Slot](r), r.Lesions())

	case proto.Select:
		return s.selection(r, w)

	case proto.Analyze:
		l := &lab{channel: s.channel, tick: r.Tick(), final: r.Bool(), agents: slices.Clone(proto.Get[agent.Slot](r))}
		result, err := in.Analysis.Analyze(l)
		return report(w, result, err)
	case proto.Summarize:
		result, err := in.Summarizer.Summarize(r.Int(), (&lab{channel: s.channel}).result)
		return report(w, result, err)
	default:
		return fmt.Errorf("%s is no call of protocol version %d", op, proto.Version)
	}
}

// blank fills rows with NaN, which the host refuses. A number that the plugin forgets to write would
// otherwise be whatever bytes an earlier frame left there.
func blank(rows sdk.Rows) sdk.Rows {
	for n := copy(rows.Data, []float32{float32(math.NaN())}); n < len(rows.Data); {
		n += copy(rows.Data[n:], rows.Data[:n])
	}
	return rows
}

func (s *session) selection(r *proto.Reader, w *proto.Writer) error {
	c := sdk.Candidates{Batch: r.Batch(s.roster)}
	if r.Bool() {
		c.Fitness = s.fitnessOf
	}
	s.fitness = slices.Grow(s.fitness[:0], s.roster.Slots())[:s.roster.Slots()]
	for i, x := range proto.Get[float64](r) {
		s.fitness[c.Slots[i]] = x
	}
	replacements, err := s.instance.Evolution.Select(c)
	out := proto.Reserve[proto.Replacement](w, len(replacements))
	for i, each := range replacements {
		if out[i] = (proto.Replacement{Parents: each.Parents, Replaced: each.Replaced}); each.Childless {
			out[i].Childless = 1
		}
	}
	return err
}

// report writes an analysis's reply afresh, since its calls of the lab have used the frame.
func report(w *proto.Writer, result *sdk.Result, err error) error {
	if err != nil {
		return err
	}
	if result != nil {
		result.Values = slices.DeleteFunc(result.Values, func(v sdk.Value) bool { return table.IsMissing(v.Value) })
		for _, v := range result.Values {
			if math.IsNaN(v.Value) || math.IsInf(v.Value, 0) {
				return fmt.Errorf("the value %q is %v", v.Name, v.Value)
			}
		}
	}
	w.Reset()
	w.Op(proto.OK)
	w.JSON(result)
	return nil
}
