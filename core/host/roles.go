package host

import (
	"fmt"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/proto"
)

// The methods of an environment.

func (p *proxy) Stages() []sdk.Stage { return p.built.Stages }
func (p *proxy) Design() sdk.Design  { return p.built.Design }

func (p *proxy) beginBatch(op proto.Op, b sdk.Batch) *proto.Writer {
	w := p.begin(op)
	w.Batch(b)
	return w
}

// fillRows completes a call whose last argument is the width of the rows that it returns.
func (p *proxy) fillRows(w *proto.Writer, out sdk.Rows, what string) error {
	w.Int(out.Width)
	r := p.link.call()
	r.FillRows(out, what)
	return p.end(r)
}

func (p *proxy) Enter(b sdk.Batch) error {
	p.beginBatch(proto.Enter, b)
	return p.finish()
}

func (p *proxy) Observe(b sdk.Batch, observations sdk.Rows) error {
	return p.fillRows(p.beginBatch(proto.Observe, b), observations, "observations")
}

func (p *proxy) ObserveBits(b sdk.Batch, bits []uint64) error {
	p.beginBatch(proto.ObserveBits, b)
	r := p.link.call()
	proto.Fill(r, bits, "observations")
	return p.end(r)
}

func (p *proxy) Act(b sdk.Batch, actions sdk.Rows) error {
	p.beginBatch(proto.Act, b).Rows(actions)
	return p.finish()
}

func (p *proxy) Advance(t sdk.Tick) error {
	p.begin(proto.Advance).Tick(t)
	return p.finish()
}

func (p *proxy) Pick(t sdk.Tick, stage int) ([]agent.Slot, error) {
	w := p.begin(proto.Pick)
	w.Tick(t)
	w.Int(stage)
	r := p.link.call()
	p.slots = append(p.slots[:0], proto.Get[agent.Slot](r)...)
	return p.slots, p.end(r)
}

func (p *proxy) Footprints(b sdk.Batch, reads, writes []int32) error {
	w := p.beginBatch(proto.Footprints, b)
	w.Int(len(reads))
	w.Int(len(writes))
	r := p.link.call()
	if places, need := proto.Get[int32](r), len(reads)+len(writes); len(places) == need {
		copy(writes, places[copy(reads, places):])
	} else {
		r.Fail(fmt.Errorf("wrong shape: %d places, where %d are needed", len(places), need))
	}
	return p.end(r)
}

func (p *proxy) Begin(b sdk.Batch, conditions sdk.Rows) error {
	p.beginBatch(proto.Begin, b).Rows(conditions)
	return p.finish()
}

func (p *proxy) Choices(b sdk.Batch, choices []int32) error {
	p.beginBatch(proto.Choices, b)
	r := p.link.call()
	proto.Fill(r, choices, "choices")
	return p.end(r)
}

// The methods of a brain.

func (p *proxy) Think(b sdk.Batch, observations, actions sdk.Rows) error {
	w := p.beginBatch(proto.Think, b)
	w.Rows(observations)
	return p.fillRows(w, actions, "actions")
}

func (p *proxy) TakesBits(stage int) bool {
	return stage < len(p.built.TakesBits) && p.built.TakesBits[stage]
}

func (p *proxy) ThinkBits(b sdk.Batch, bits []uint64, actions sdk.Rows) error {
	w := p.beginBatch(proto.ThinkBits, b)
	proto.Put(w, bits)
	return p.fillRows(w, actions, "actions")
}

// Born waits for the next call, which reports any error, unless so much is waiting that it would
// be worth a round trip anyway.
func (p *proxy) Born(b sdk.Batch, parents []agent.Parents) error {
	const mostWaiting = 64 << 10
	w := p.beginBatch(proto.Born, b)
	if proto.Put(w, parents); w.Len() < mostWaiting && b.Step > 0 {
		return nil
	}
	p.begin(proto.Flush)
	return p.finish()
}

func (p *proxy) Encode(slots []agent.Slot) ([]sdk.Genome, error) {
	proto.Put(p.begin(proto.Encode), slots)
	r := p.link.call()
	genomes := proto.GetLists[sdk.Genome](r)
	if len(genomes) != len(slots) {
		r.Fail(fmt.Errorf("wrong shape: %d genomes for %d agents", len(genomes), len(slots)))
	}
	return genomes, p.end(r)
}

func (p *proxy) Decode(g sdk.Genome, slots []agent.Slot) error {
	w := p.begin(proto.Decode)
	proto.Put(w, g)
	proto.Put(w, slots)
	return p.finish()
}

func (p *proxy) Units(s agent.Slot) ([]string, error) {
	p.begin(proto.Units).Int(int(s))
	return callForJSON[[]string](p)
}

func (p *proxy) Read(slots []agent.Slot, activity sdk.Rows) error {
	w := p.begin(proto.Read)
	proto.Put(w, slots)
	return p.fillRows(w, activity, "activities")
}

func (p *proxy) Clamp(slots []agent.Slot, lesions []sdk.Lesion) error {
	w := p.begin(proto.Clamp)
	proto.Put(w, slots)
	w.Lesions(lesions)
	return p.finish()
}

// Select sends every candidate's fitness, which costs less than a round trip for each that is read.
func (p *proxy) Select(c sdk.Candidates) ([]sdk.Replacement, error) {
	w := p.beginBatch(proto.Select, c.Batch)
	w.Bool(c.Fitness != nil)
	if c.Fitness == nil {
		c.Slots = nil
	}
	fitness := proto.Reserve[float64](w, len(c.Slots))
	for i, s := range c.Slots {
		fitness[i] = c.Fitness(s)
	}
	r := p.link.call()
	p.replacements = p.replacements[:0]
	for _, each := range proto.Get[proto.Replacement](r) {
		p.replacements = append(p.replacements, sdk.Replacement{Parents: each.Parents, Replaced: each.Replaced, Childless: each.Childless != 0})
	}
	return p.replacements, p.end(r)
}
