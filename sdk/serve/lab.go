package serve

import (
	"slices"
	"sync"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/proto"
	"github.com/biotope/biotope/sdk/table"
)

// lab is the host's sdk.Lab, reached by calling back on the analysis's own channel.
type lab struct {
	turn    sync.Mutex
	channel *proto.Channel
	tick    sdk.Tick
	final   bool
	agents  []agent.Slot
}

// ask makes one call, and returns what read finds in the reply.
func ask[T any](l *lab, op proto.Op, write func(*proto.Writer), read func(*proto.Reader) T) (found T, err error) {
	l.turn.Lock()
	defer l.turn.Unlock()
	w := &l.channel.Out
	w.Reset()
	w.Op(op)
	if write(w); w.Err() != nil {
		return found, w.Err()
	}
	if err := l.channel.Send(); err != nil {
		return found, err
	}
	r, _ := l.channel.Receive() // the reader has the error
	if r.Op() == proto.Fail {
		r.Failure()
	}
	return read(r), r.Err()
}

func readJSON[T any](r *proto.Reader) (v T) {
	r.JSON(&v)
	return v
}

func noArguments(*proto.Writer) {}

func (l *lab) Tick() sdk.Tick       { return l.tick }
func (l *lab) Final() bool          { return l.final }
func (l *lab) Agents() []agent.Slot { return slices.Clone(l.agents) }

func (l *lab) Column(name string, slots []agent.Slot) ([]float64, error) {
	return ask(l, proto.LabColumn, func(w *proto.Writer) {
		w.Text(name)
		proto.Put(w, slots)
	}, func(r *proto.Reader) []float64 { return slices.Clone(proto.Get[float64](r)) })
}

func (l *lab) Export(name string, s agent.Slot, in sdk.Rows) (sdk.Rows, error) {
	return ask(l, proto.LabExport, func(w *proto.Writer) {
		w.Text(name)
		w.Int(int(s))
		w.Rows(in)
	}, (*proto.Reader).CopyRows)
}

func (l *lab) Earlier() []sdk.NamedResult {
	results, err := ask(l, proto.LabEarlier, noArguments, readJSON[[]sdk.NamedResult])
	if err != nil {
		panic(err) // the method has no other way to fail, and the session reports it
	}
	return results
}

func (l *lab) History() (table.Table, error) {
	return ask(l, proto.LabHistory, noArguments, readJSON[table.Table])
}

func (l *lab) Subjects(slots []agent.Slot) ([]sdk.Subject, error) {
	return ask(l, proto.LabSubjects, func(w *proto.Writer) { proto.Put(w, slots) }, readJSON[[]sdk.Subject])
}

func (l *lab) Load(path param.Path) ([]sdk.Subject, error) {
	return ask(l, proto.LabLoad, func(w *proto.Writer) { w.Text(string(path)) }, readJSON[[]sdk.Subject])
}

func (l *lab) Design(apparatus param.Plugin, s sdk.Subject) (sdk.Design, error) {
	return ask(l, proto.LabDesign, writeSetting(apparatus, s), readJSON[sdk.Design])
}

func (l *lab) Units(apparatus param.Plugin, s sdk.Subject) ([]string, error) {
	return ask(l, proto.LabUnits, writeSetting(apparatus, s), readJSON[[]string])
}

func writeSetting(apparatus param.Plugin, s sdk.Subject) func(*proto.Writer) {
	return func(w *proto.Writer) {
		w.JSON(apparatus)
		w.JSON(s)
	}
}

func (l *lab) Run(b sdk.Block) (sdk.Outcomes, error) {
	return ask(l, proto.LabRun, func(w *proto.Writer) { w.Block(b) }, (*proto.Reader).Outcomes)
}

// result reads one run's result for Summarize.
func (l *lab) result(run int) (*sdk.Result, error) {
	return ask(l, proto.LabResult, func(w *proto.Writer) { w.Int(run) }, readJSON[*sdk.Result])
}
