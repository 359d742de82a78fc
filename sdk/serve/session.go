package serve

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/proto"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/work"
)

// A session answers the calls on one channel, which has at most one instance.
type session struct {
	*program
	channel  *proto.Channel
	offered  *proto.Segment // to move to, once the reply to Share has gone
	instance *sdk.Instance
	workers  *work.Pool

	roster  *agent.Roster // a mirror of the host's
	own     []agent.Event // what the instance has done to the roster in this call
	spoiled error         // a note failed, so those after it were lost

	fitness   []float64 // by slot
	fitnessOf func(agent.Slot) float64
}

func (s *session) serve() {
	defer func() {
		if s.workers != nil {
			s.workers.Close()
		}
	}()
	for {
		r, err := s.channel.Receive()
		if err != nil {
			return
		}
		if err := s.answer(r, &s.channel.Out); err != nil {
			s.channel.Out.Failure(err)
		}
		if s.channel.Send() != nil {
			return
		}
		if s.offered != nil {
			s.channel.Attach(s.offered)
			s.offered = nil
		}
	}
}

// answer takes in a frame's notes, and writes the reply to its call.
func (s *session) answer(r *proto.Reader, w *proto.Writer) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			stack := pluginFrames(string(debug.Stack()))
			err = &proto.Failure{Message: fmt.Sprint("panic: ", cause), Trace: stack[strings.LastIndex(stack, "\npanic(")+1:]}
		}
	}()
	if s.spoiled != nil {
		return s.spoiled
	}
	w.Op(proto.OK)
	for r.More() {
		op := r.Op()
		if err := s.dispatch(op, r, w); err != nil {
			if op.IsNote() {
				s.spoiled = err
			}
			return err
		}
	}
	if len(s.own) > 0 {
		w.Op(proto.Events)
		proto.Put(w, s.own)
		s.own = s.own[:0]
	}
	r.Fail(w.Err())
	return r.Err()
}

// dispatch handles the messages that are common to all roles.
func (s *session) dispatch(op proto.Op, r *proto.Reader, w *proto.Writer) error {
	switch in := s.instance; op {
	case proto.Describe:
		d := proto.Description{Shares: s.shares}
		for _, p := range s.plugins {
			d.Plugins = append(d.Plugins, p.Info)
		}
		w.JSON(d)
	case proto.Memory:
		p, order, err := s.order(r)
		if err != nil {
			return err
		}
		w.Word(math.Float64bits(p.Memory(order.Params, r.Int())))
	case proto.Share:
		o := <-s.segments
		s.offered = o.segment
		return o.err
	case proto.Build:
		return s.build(r, w)
	case proto.Events:
		return s.mirror(proto.Get[agent.Event](r))
	case proto.Roster:
		return state.Restore(proto.Get[byte](r), s.roster)
	case proto.Flush:
	case proto.Close:
		if in.Closer != nil {
			return in.Closer.Close()
		}
	case proto.Measure:
		return in.Measure(r.Int(), proto.Get[agent.Slot](r), proto.Reserve[float64](w, r.Int()))
	case proto.Save:
		var saved bytes.Buffer
		err := state.Save(&saved, in.Keeper)
		proto.Put(w, saved.Bytes())
		return err
	case proto.Restore:
		return state.Restore(proto.Get[byte](r), in.Keeper)
	case proto.Reconfigure:
		var params param.Value
		t := r.Tick()
		r.JSON(&params)
		return in.Reconfigure(t, params)
	case proto.Export:
		rows, err := in.Exporter.Export(r.Text(), agent.Slot(r.Int()), r.Rows())
		w.Rows(rows)
		return err
	case proto.Scene:
		panels, err := in.Scener.Scene()
		w.JSON(panels)
		return err
	default:
		return s.play(op, r, w)
	}
	return nil
}

// mirror applies the host's changes to the roster.
func (s *session) mirror(events []agent.Event) error {
	before := len(s.own)
	for _, e := range events {
		if s.roster.Apply(e); len(s.own) > before+1 {
			return errors.New("it spawned or killed on hearing of another's birth or death; do that in Act or Advance")
		}
		s.own = s.own[:before]
	}
	return nil
}

func (s *session) order(r *proto.Reader) (sdk.Plugin, proto.Order, error) {
	var order proto.Order
	r.JSON(&order)
	i := slices.IndexFunc(s.plugins, func(p sdk.Plugin) bool { return p.Name == order.Plugin })
	if i < 0 {
		return sdk.Plugin{}, order, fmt.Errorf("this program has no plugin %q", order.Plugin)
	}
	return s.plugins[i], order, r.Err()
}

func (s *session) build(r *proto.Reader, w *proto.Writer) error {
	p, order, err := s.order(r)
	if err != nil {
		return err
	}
	s.roster, s.workers = agent.NewRoster(len(order.Groups)), work.NewPool(order.Workers)
	if err := state.Restore(proto.Get[byte](r), s.roster); err != nil {
		return err
	}
	s.roster.Watch(func(e agent.Event) { s.own = append(s.own, e) })
	s.fitnessOf = func(slot agent.Slot) float64 { return s.fitness[slot] }
	setup := sdk.Setup{Key: order.Key, Roster: s.roster, Groups: order.Groups, Stages: order.Stages, Workers: s.workers}
	if s.instance, err = p.Build(setup, order.Params); err != nil {
		return err
	}
	var built proto.Built
	if p.Role == sdk.RoleEnvironment {
		built.Stages = s.instance.Environment.Stages()
	}
	if p.Has(sdk.CanTrial) {
		built.Design = s.instance.Apparatus.Design()
	}
	if built.ObservesBits = s.instance.BitObserver != nil; s.instance.BitThinker != nil {
		for stage := range order.Stages {
			built.TakesBits = append(built.TakesBits, s.instance.BitThinker.TakesBits(stage))
		}
	}
	w.JSON(built)
	return nil
}
