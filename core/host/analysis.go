package host

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/proto"
)

func (p *proxy) Analyze(lab sdk.Lab) (*sdk.Result, error) {
	w := p.begin(proto.Analyze)
	w.Tick(lab.Tick())
	w.Bool(lab.Final())
	proto.Put(w, lab.Agents())
	return p.callForResult(func(op proto.Op, r *proto.Reader, w *proto.Writer) error { return p.serveLab(lab, op, r, w) })
}

func (p *proxy) Summarize(runs int, read func(run int) (*sdk.Result, error)) (*sdk.Result, error) {
	p.begin(proto.Summarize).Int(runs)
	return p.callForResult(func(op proto.Op, r *proto.Reader, w *proto.Writer) error {
		run := r.Int()
		if op != proto.LabResult || run < 0 || run >= runs {
			return fmt.Errorf("a summary can only read the results of runs 0 to %d", runs-1)
		}
		return replyJSON(w, r, func() (*sdk.Result, error) { return read(run) })
	})
}

func (p *proxy) callForResult(serve func(proto.Op, *proto.Reader, *proto.Writer) error) (*sdk.Result, error) {
	var result *sdk.Result
	var refusal error
	r := p.link.callServing(func(op proto.Op, r *proto.Reader, w *proto.Writer) error {
		err := serve(op, r, w)
		refusal = cmp.Or(err, refusal)
		return err
	})
	r.JSON(&result)
	err := p.end(r)
	if err != nil && refusal != nil && strings.Contains(err.Error(), refusal.Error()) {
		err = passedOn{err, refusal}
	}
	return result, err
}

// passedOn is an analysis's error that repeats the lab's. Only the text has crossed, so this restores
// the cause for errors.Is.
type passedOn struct {
	error
	cause error
}

func (e passedOn) Unwrap() error { return e.cause }

// serveLab answers one call from an analysis.
func (p *proxy) serveLab(lab sdk.Lab, op proto.Op, r *proto.Reader, w *proto.Writer) error {
	var apparatus param.Plugin
	var subject sdk.Subject
	switch op {
	case proto.LabColumn:
		name, slots := r.Text(), p.living(r, proto.Get[agent.Slot](r)...)
		return reply(r, func() ([]float64, error) { return lab.Column(name, slots) }, func(column []float64) { proto.Put(w, column) })
	case proto.LabExport:
		name, s, in := r.Text(), agent.Slot(r.Int()), r.CopyRows()
		if s != agent.None {
			p.living(r, s)
		}
		return reply(r, func() (sdk.Rows, error) { return lab.Export(name, s, in) }, w.Rows)
	case proto.LabEarlier:
		w.JSON(lab.Earlier())
		return nil
	case proto.LabHistory:
		return replyJSON(w, r, lab.History)
	case proto.LabSubjects:
		slots := p.living(r, proto.Get[agent.Slot](r)...)
		return replyJSON(w, r, func() ([]sdk.Subject, error) { return lab.Subjects(slots) })
	case proto.LabLoad:
		path := param.Path(r.Text())
		return replyJSON(w, r, func() ([]sdk.Subject, error) { return lab.Load(path) })
	case proto.LabDesign:
		r.JSON(&apparatus)
		r.JSON(&subject)
		return replyJSON(w, r, func() (sdk.Design, error) { return lab.Design(apparatus, subject) })
	case proto.LabUnits:
		r.JSON(&apparatus)
		r.JSON(&subject)
		return replyJSON(w, r, func() ([]string, error) { return lab.Units(apparatus, subject) })
	case proto.LabRun:
		block := r.Block()
		return reply(r, func() (sdk.Outcomes, error) { return lab.Run(block) }, w.Outcomes)
	default:
		return fmt.Errorf("%s is no call of the lab", op)
	}
}

// living returns a copy of some slots, and fails the reading if one has no agent.
func (p *proxy) living(r *proto.Reader, slots ...agent.Slot) []agent.Slot {
	for _, s := range slots {
		if !p.known(s) || !p.roster.Alive(s) {
			r.Fail(fmt.Errorf("no agent lives in slot %d", s))
		}
	}
	return slices.Clone(slots)
}

// reply writes what f returns, if its arguments were read without error.
func reply[T any](r *proto.Reader, f func() (T, error), write func(T)) error {
	if r.Err() != nil {
		return r.Err()
	}
	result, err := f()
	write(result)
	return err
}

func replyJSON[T any](w *proto.Writer, r *proto.Reader, f func() (T, error)) error {
	return reply(r, f, func(result T) { w.JSON(result) })
}
