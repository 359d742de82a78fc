package host

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/proto"
	"github.com/biotope/biotope/sdk/state"
)

// A proxy stands for an instance in another process. What needs no answer, changes to the roster
// and births, waits in the frame of the next call.
type proxy struct {
	link   *link
	role   sdk.Role
	groups int
	built  proto.Built

	roster    *agent.Roster
	unsent    []agent.Event
	replaying bool // the roster's changes are the instance's own

	slots        []agent.Slot
	replacements []sdk.Replacement
}

// maxUnsent bounds the events that wait for an instance that is seldom called.
const maxUnsent = 1 << 15

// buildProxy builds an instance at the far end of a link, which it takes over.
func buildProxy(l *link, info sdk.Info, s sdk.Setup, params param.Value) (*sdk.Instance, error) {
	p := &proxy{link: l, role: info.Role, groups: len(s.Groups), roster: s.Roster}
	order := proto.Order{Plugin: info.Name, Params: params, Key: s.Key, Groups: s.Groups, Stages: s.Stages, Workers: 1}
	if s.Workers != nil {
		order.Workers = s.Workers.Size()
	}
	w := p.begin(proto.Build)
	w.JSON(order)
	p.putRoster(w)
	r := l.call()
	r.JSON(&p.built)
	r.Fail(checkStages(p.built.Stages))
	if err := p.end(r); err != nil {
		l.close()
		return nil, err
	}
	s.Roster.Watch(p.notice)
	s.Roster.OnRestore(func() { p.putRoster(p.begin(proto.Roster)) })
	return p.instance(info), nil
}

func (p *proxy) putRoster(w *proto.Writer) {
	var saved bytes.Buffer
	_ = state.Save(&saved, p.roster) // a buffer takes anything
	proto.Put(w, saved.Bytes())
}

// instance fills in what the plugin says that it offers.
func (p *proxy) instance(info sdk.Info) *sdk.Instance {
	in := &sdk.Instance{Closer: p, Measure: p.measure}
	switch info.Role {
	case sdk.RoleEnvironment:
		if in.Environment = p; p.built.ObservesBits {
			in.BitObserver = p
		}
	case sdk.RoleBrain:
		in.Brain, in.BitThinker = p, p
	case sdk.RoleEvolution:
		in.Evolution = p
	case sdk.RoleAnalysis:
		in.Analysis = p
	}
	for _, optional := range info.Interfaces {
		switch optional {
		case sdk.CanObserve:
			in.Observer = p
		case sdk.CanAdvance:
			in.Advancer = p
		case sdk.CanPick:
			in.Picker = p
		case sdk.CanFootprint:
			in.Footprinter = p
		case sdk.CanTrial:
			in.Apparatus = p
		case sdk.CanBear:
			in.Nursery = p
		case sdk.CanEncode:
			in.Genetic = p
		case sdk.CanProbe:
			in.Probe = p
		case sdk.CanSummarize:
			in.Summarizer = p
		case sdk.CanSnapshot:
			in.Keeper = p
		case sdk.CanExport:
			in.Exporter = p
		case sdk.CanScene:
			in.Scener = p
		case sdk.CanReconfigure:
			in.Reconfigure = p.reconfigure
		}
	}
	return in
}

// notice queues a change to the roster.
func (p *proxy) notice(e agent.Event) {
	if p.replaying || p.link.broken != nil {
		return
	}
	if p.unsent = append(p.unsent, e); len(p.unsent) >= maxUnsent {
		p.begin(proto.Flush)
		p.link.broken = p.finish() // for the next call to report
	}
}

// begin starts a message, after the changes to the roster that came before it.
func (p *proxy) begin(op proto.Op) *proto.Writer {
	if len(p.unsent) > 0 {
		proto.Put(p.link.begin(proto.Events), p.unsent)
		p.unsent = p.unsent[:0]
	}
	return p.link.begin(op)
}

// finish makes a call that has no results.
func (p *proxy) finish() error { return p.end(p.link.call()) }

// end finishes a call, with the births and deaths that follow its results.
func (p *proxy) end(r *proto.Reader) error {
	if r.More() {
		if r.Op() != proto.Events || p.role != sdk.RoleEnvironment {
			r.Fail(errors.New("it is too long, or changes the roster, which only an environment may"))
		}
		p.replaying = true
		for _, e := range proto.Get[agent.Event](r) {
			if r.Fail(p.replay(e)); r.Err() != nil {
				break
			}
		}
		p.replaying = false
	}
	return p.link.end(r)
}

// replay does to the host's roster what the environment did to its mirror.
func (p *proxy) replay(e agent.Event) error {
	switch {
	case e.Kind == agent.Died && p.known(e.Slot):
		p.roster.Kill(e.Slot)
		return nil
	case e.Kind == agent.Born && e.Group >= 0 && int(e.Group) < p.groups && p.knownOrNone(e.Parents[:]...):
		if p.roster.Add(e.Group, e.Parents) == e.Slot {
			return nil
		}
	}
	return fmt.Errorf("the change %+v does not fit the roster", e)
}

func (p *proxy) known(s agent.Slot) bool { return s >= 0 && int(s) < p.roster.Slots() }

func (p *proxy) knownOrNone(slots ...agent.Slot) bool {
	for _, s := range slots {
		if s != agent.None && !p.known(s) {
			return false
		}
	}
	return true
}

func (p *proxy) measure(index int, slots []agent.Slot, out []float64) error {
	w := p.begin(proto.Measure)
	w.Int(index)
	proto.Put(w, slots)
	w.Int(len(out))
	r := p.link.call()
	proto.Fill(r, out, "the measure")
	return p.end(r)
}

func (p *proxy) reconfigure(t sdk.Tick, params param.Value) error {
	w := p.begin(proto.Reconfigure)
	w.Tick(t)
	w.JSON(params)
	return p.finish()
}

// State relays the very bytes that the instance would save if it were linked in.
func (p *proxy) State(a *state.Archive) {
	if a.Restoring() {
		var saved []byte
		state.Rest(a, &saved)
		proto.Put(p.begin(proto.Restore), saved)
		a.Fail(p.finish())
		return
	}
	p.begin(proto.Save)
	r := p.link.call()
	saved := proto.Get[byte](r)
	a.Fail(p.end(r))
	state.Rest(a, &saved)
}

func (p *proxy) Export(name string, s agent.Slot, in sdk.Rows) (sdk.Rows, error) {
	w := p.begin(proto.Export)
	w.Text(name)
	w.Int(int(s))
	w.Rows(in)
	r := p.link.call()
	rows := r.CopyRows()
	return rows, p.end(r)
}

func (p *proxy) Scene() ([]figure.Panel, error) {
	p.begin(proto.Scene)
	return callForJSON[[]figure.Panel](p)
}

func callForJSON[T any](p *proxy) (T, error) {
	var result T
	r := p.link.call()
	r.JSON(&result)
	return result, p.end(r)
}

// Close ends the instance. A failure that a call has reported already is not reported again.
func (p *proxy) Close() error {
	defer p.link.close()
	if p.link.broken != nil {
		return nil
	}
	p.begin(proto.Close)
	return p.finish()
}
