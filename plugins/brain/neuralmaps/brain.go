package neuralmaps

import (
	"cmp"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/work"
)

// longestQueue bounds the vocalisations that wait for one agent.
const longestQueue = 24

// A Brain is the maps of one group.
//
// What an agent hears matters to nobody until it next speaks or is looked at, so it waits in a queue
// until then. That changes no bit of the result. It lets one worker go through an agent's queue
// with its weights in the cache, and many workers share the queues of many agents.
type Brain struct {
	Params
	stages     []string // names, by Batch.Stage
	dimensions int      // of an articulation
	samples    int      // in the longest vocalisation
	chart      tract.Chart
	roster     *agent.Roster
	speakers   []*speaker // by slot; nil for slots of other groups

	workers *work.Pool
	benches []*bench // by worker
	waiting []*speaker
	taken   atomic.Int64 // of those waiting
	drain   func(worker, from, to int)
}

var (
	_ sdk.Nursery              = (*Brain)(nil)
	_ sdk.Exporter             = (*Brain)(nil)
	_ sdk.Scener               = (*Brain)(nil)
	_ sdk.Reconfigurer[Params] = (*Brain)(nil)
	_ state.Keeper             = (*Brain)(nil)
)

// New returns a brain with no agents yet.
func New(s sdk.Setup, p Params) (*Brain, error) {
	b := &Brain{Params: p, roster: s.Roster, workers: s.Workers, benches: make([]*bench, s.Workers.Size())}
	if !b.connect(s.Stages) {
		return nil, errors.New("neural-maps needs the stages wake, babble, speak and hear, with the ports that vocal-population gives them")
	}
	// Queues are few and uneven, so workers take them one by one, and finish close together.
	b.drain = func(worker, _, _ int) {
		for i := b.taken.Add(1); i <= int64(len(b.waiting)); i = b.taken.Add(1) {
			b.waiting[i-1].drain(b.bench(worker))
		}
	}
	return b, nil
}

// connect reads the shapes of the ports, and reports whether they are those of a vocal world.
func (b *Brain) connect(stages []sdk.Stage) bool {
	named := map[string]sdk.Stage{}
	for _, stage := range stages {
		b.stages, named[stage.Name] = append(b.stages, stage.Name), stage
	}
	is := func(ports sdk.Ports, name string, rank int) bool {
		return len(ports) == 1 && ports[0].Name == name && len(ports[0].Shape) == rank
	}
	wake, babble, speak, hear := named[speech.StageWake], named[speech.StageBabble], named[speech.StageSpeak], named[speech.StageHear]
	if !is(wake.Observations, speech.PortSounds, 2) || !is(wake.Actions, speech.PortTargets, 3) || !is(speak.Actions, speech.PortTargets, 3) ||
		!is(babble.Observations, speech.PortVocalisations, 3) || !is(hear.Observations, speech.PortVocalisations, 3) {
		return false
	}
	b.dimensions, b.samples = speak.Actions[0].Shape[2], hear.Observations[0].Shape[1]
	b.chart.Vowels = wake.Observations[0].Encoding == speech.EncodingVowels
	vocalisation := []int{b.samples, speech.Articulation + b.dimensions}
	return 1 <= b.dimensions && b.dimensions <= len(tract.Articulation{}) && wake.Actions[0].Shape[2] == b.dimensions &&
		wake.Observations.Width() >= 2*b.Neurons &&
		slices.Equal(hear.Observations[0].Shape[1:], vocalisation) && slices.Equal(babble.Observations[0].Shape[1:], vocalisation)
}

// Born gives each agent a motor map of random articulations. Nothing is inherited.
func (b *Brain) Born(batch sdk.Batch, _ []agent.Parents) error {
	for _, s := range batch.Slots {
		r, newborn := batch.Rand(s), b.place(s)
		for _, axis := range newborn.motor {
			for j := range b.Neurons {
				axis[j] = r.Float32()
			}
		}
	}
	return nil
}

// place gives the agent in a slot blank maps, reusing the weights' memory of the one before it.
func (b *Brain) place(s agent.Slot) *speaker {
	for len(b.speakers) <= int(s) {
		b.speakers = append(b.speakers, nil)
	}
	b.speakers[s] = newSpeaker(b, b.roster.ID(s), b.speakers[s])
	return b.speakers[s]
}

// living returns the maps in a slot, or nil unless they are those of a living agent.
func (b *Brain) living(s agent.Slot) *speaker {
	if s < 0 || int(s) >= len(b.speakers) || b.speakers[s] == nil || b.speakers[s].id != b.roster.ID(s) {
		return nil
	}
	return b.speakers[s]
}

// Think implements sdk.Brain.
func (b *Brain) Think(batch sdk.Batch, observations, actions sdk.Rows) error {
	for i, s := range batch.All() {
		switch a := b.speakers[s]; b.stages[batch.Stage] {
		case speech.StageWake:
			a.waking = observations.Row(i)
			a.backlog++
			b.pickTargets(a, batch.Rand(s), actions.Row(i))
		case speech.StageBabble:
			a.babbling = observations.Row(i)
			a.backlog++
		case speech.StageSpeak:
			b.attend(a)
			b.pickTargets(a, batch.Rand(s), actions.Row(i))
		case speech.StageHear:
			if a.enqueue(observations.Row(i)); len(a.queue) >= longestQueue*observations.Width {
				b.attend(a)
			}
		default:
			clear(actions.Row(i))
		}
	}
	// These observations are not copied, and so cannot wait.
	if stage := b.stages[batch.Stage]; stage == speech.StageWake || stage == speech.StageBabble {
		b.catchUp()
	}
	return nil
}

// pickTargets offers the preferred articulations of random motor neurons.
func (b *Brain) pickTargets(a *speaker, r rng.Stream, targets []float32) {
	for ; len(targets) > 0; targets = targets[b.dimensions:] {
		j := r.IntN(b.Neurons)
		for d, axis := range a.motor {
			targets[d] = axis[j]
		}
	}
}

// attend empties an agent's queue. Any other workers meanwhile empty those of the others.
func (b *Brain) attend(a *speaker) {
	switch {
	case a.backlog == 0:
	case b.workers.Size() == 1:
		a.drain(b.bench(0))
	default:
		b.catchUp()
	}
}

// catchUp empties every queue, the longest first.
func (b *Brain) catchUp() {
	b.waiting = b.waiting[:0]
	for s := range b.speakers {
		if a := b.living(agent.Slot(s)); a != nil && a.backlog > 0 {
			b.waiting = append(b.waiting, a)
		}
	}
	slices.SortFunc(b.waiting, func(x, y *speaker) int { return cmp.Compare(y.backlog, x.backlog) })
	b.taken.Store(0)
	b.workers.Split(min(len(b.waiting), b.workers.Size()), 1, b.drain)
}

func (b *Brain) bench(worker int) *bench {
	if b.benches[worker] == nil {
		b.benches[worker] = newBench(b)
	}
	return b.benches[worker]
}

// Reconfigure implements sdk.Reconfigurer.
func (b *Brain) Reconfigure(_ sdk.Tick, p Params) error {
	b.catchUp()
	b.Params = p
	return nil
}

// State implements state.Keeper.
func (b *Brain) State(a *state.Archive) {
	b.catchUp()
	for s := range agent.Slot(b.roster.Slots()) {
		ours := b.living(s) != nil
		if state.Value(a, &ours); ours && a.Restoring() {
			b.place(s)
		}
		if ours {
			a.Keep(b.living(s))
		}
	}
}
