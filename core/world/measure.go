package world

import (
	"fmt"
	"math"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/schedule"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// Read returns the present value of a measure, or table.Missing. That of a per-agent measure is the mean.
func (w *World) Read(m scenario.Measure) (float64, error) {
	index := 0
	switch {
	case m.Owner == "":
		return float64(w.Roster.Count(m.Group)), nil
	case m.Info.Kind == sdk.KindPerAgent:
		return w.mean(m)
	case m.Info.Kind == sdk.KindPerGroup:
		w.values, index = resize(w.values, 1+len(w.Groups)), int(m.Group-agent.All)
	default:
		w.values = resize(w.values, 1)
	}
	err := w.read(m, nil, w.values)
	return w.values[index], err
}

func (w *World) mean(m scenario.Measure) (float64, error) {
	sum, count := 0.0, 0.0
	for start := 0; start < w.Roster.Slots(); start += chunk {
		w.slots = w.slots[:0]
		for s := agent.Slot(start); int(s) < min(start+chunk, w.Roster.Slots()); s++ {
			if w.Roster.Alive(s) && (m.Group == agent.All || w.Roster.Group(s) == m.Group) {
				w.slots = append(w.slots, s)
			}
		}
		w.values = resize(w.values, len(w.slots))
		if err := w.read(m, w.slots, w.values); err != nil {
			return 0, err
		}
		for _, x := range w.values {
			if !table.IsMissing(x) {
				sum, count = sum+x, count+1
			}
		}
	}
	return table.Ratio(sum, count), nil
}

// Column reads a per-agent measure for some living agents. It is table.Missing for those outside
// the measure's group.
func (w *World) Column(m scenario.Measure, slots []agent.Slot, out []float64) error {
	for start := 0; start < len(slots); {
		end := len(slots)
		if m.Group != agent.All {
			for end = start; end < len(slots) && w.Roster.Group(slots[end]) == m.Group; {
				end++
			}
		}
		if end == start {
			out[start], end = table.Missing, start+1
		} else if err := w.read(m, slots[start:end], out[start:end]); err != nil {
			return err
		}
		start = end
	}
	return nil
}

func (w *World) read(m scenario.Measure, slots []agent.Slot, out []float64) (err error) {
	if len(out) == 0 {
		return nil
	}
	defer w.guard(w.current, &err)
	p := w.Part(m.Owner)
	w.enter(p)
	if err := p.Measure(m.Index, slots, out); err != nil {
		return err
	}
	for _, x := range out {
		if err := CheckNumber(m.Info.Name, x); err != nil {
			return err
		}
	}
	return nil
}

// CheckNumber returns an error if a plugin's named number is neither finite nor table.Missing.
func CheckNumber(name string, x float64) error {
	if math.Abs(x) <= math.MaxFloat64 || table.IsMissing(x) {
		return nil
	}
	return fmt.Errorf("it gave %v for %q", x, name)
}

// Agents returns the living of a group, or of agent.All, by id, in the memory of buffer.
func (w *World) Agents(buffer []agent.Slot, g agent.Group) []agent.Slot {
	slots := w.Roster.Adults(buffer[:0], g)
	schedule.SortByID(w.Roster, slots)
	return slots
}

// Scene gathers the panels of every plugin that can be watched.
func (w *World) Scene() ([]figure.Panel, error) {
	var all []figure.Panel
	for _, p := range w.Parts {
		if p.Scener == nil {
			continue
		}
		err := w.Call(p, func() error {
			panels, err := p.Scener.Scene()
			all = append(all, panels...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Subject copies a living agent, to be tested or saved.
func (w *World) Subject(s agent.Slot) (sdk.Subject, error) {
	g := w.Roster.Group(s)
	subject, b := w.Kind(g), w.Brain(g)
	subject.ID = w.Roster.ID(s)
	if b == nil {
		return subject, fmt.Errorf("the agents of %q have no brain to test", subject.Group)
	} else if b.Genetic == nil {
		return subject, nil
	}
	genomes, err := w.Genomes(b, []agent.Slot{s})
	subject.Genome = genomes[0]
	return subject, err
}

// Genomes encodes some agents of a genetic brain. There is an entry for each, even with an error.
func (w *World) Genomes(brain *Part, slots []agent.Slot) ([]sdk.Genome, error) {
	genomes := make([]sdk.Genome, len(slots))
	err := w.Call(brain, func() error {
		encoded, err := brain.Genetic.Encode(slots)
		for i := 0; err == nil && i < len(slots); i++ {
			genomes[i] = encoded[i] // too few is the plugin's failure
		}
		return err
	})
	return genomes, err
}

// Kind returns what the subjects of a group share: all but the id and the genome.
func (w *World) Kind(g agent.Group) sdk.Subject {
	subject := sdk.Subject{Group: w.Groups[g].Name, Senses: scenario.Senses(w.environment.Use.Plugin, w.environment.Params)}
	if b := w.Brain(g); b != nil {
		subject.Brain.Name, subject.Brain.Params = b.Use.Plugin.Name, b.Params
	}
	return subject
}
