package plugintest

import (
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
)

// An order is how the members of a stage with footprints take their turns.
type order int

const (
	together order = iota // all observe, then all act
	inTurn                // each observes and acts before the next
	inWaves               // as far from inTurn as the footprints allow
)

func (w *world) runStage(stage int) error {
	if w.Role == sdk.RoleBrain {
		return w.think(stage)
	}
	s := w.stages[stage]
	members, err := w.members(stage)
	switch {
	case err != nil || len(members) == 0:
		return err
	case w.order == together || s.Places == 0 || s.Picked || !s.HasPorts():
		return w.observeAndAct(stage, members)
	}
	batches := slices.Collect(slices.Chunk(members, 1))
	if w.order == inWaves {
		if batches, err = w.waves(stage, members); err != nil {
			return err
		}
	}
	for _, batch := range batches {
		if batch = slices.DeleteFunc(batch, w.dead); len(batch) == 0 {
			continue
		}
		if err := w.observeAndAct(stage, batch); err != nil {
			return err
		}
	}
	return nil
}

func (w *world) dead(s agent.Slot) bool { return !w.roster.Alive(s) }

func (w *world) members(stage int) ([]agent.Slot, error) {
	s := w.stages[stage]
	members := slices.DeleteFunc(w.roster.Adults(nil, agent.All), func(slot agent.Slot) bool {
		return (len(s.Groups) > 0 && !slices.Contains(s.Groups, w.roster.Group(slot))) || w.decided[w.roster.ID(slot)]
	})
	t := w.batch("order", stage, nil).Tick
	if !s.Picked {
		rng.Shuffle(new(t.Key.Stream()), members)
		return members, nil
	}
	picked, err := w.in.Picker.Pick(t, stage)
	for i, slot := range picked {
		if !slices.Contains(members, slot) || slices.Contains(picked[:i], slot) {
			return nil, fmt.Errorf("it picked slot %d; members must be distinct, of the stage's groups, and alive since the step began", slot)
		}
	}
	w.trace.note(moment{w.step, fmt.Sprintf("who is picked for %q", s.Name), 0}, picked)
	return slices.Clone(picked), err
}

// waves puts each member in the first wave after every earlier member whose footprint meets its
// own, and then turns each wave round.
func (w *world) waves(stage int, members []agent.Slot) ([][]agent.Slot, error) {
	s := w.stages[stage]
	reads, writes := make([]int32, len(members)*s.Reads), make([]int32, len(members)*s.Writes)
	if err := w.in.Footprinter.Footprints(w.batch("footprints", stage, members), reads, writes); err != nil {
		return nil, err
	}
	for _, place := range slices.Concat(reads, writes) {
		if place < 0 || int(place) >= s.Places {
			return nil, fmt.Errorf("a footprint has the place %d, and the stage has %d places", place, s.Places)
		}
	}
	var waves [][]agent.Slot
	afterRead, afterWrite := map[int32]int{}, map[int32]int{} // by place, the wave after its last use
	for i, member := range members {
		read, written, wave := reads[i*s.Reads:][:s.Reads], writes[i*s.Writes:][:s.Writes], 0
		for _, place := range read {
			wave = max(wave, afterWrite[place])
		}
		for _, place := range written {
			wave = max(wave, afterWrite[place], afterRead[place])
		}
		for _, place := range read {
			afterRead[place] = max(afterRead[place], wave+1)
		}
		for _, place := range written {
			afterWrite[place] = wave + 1
		}
		if wave == len(waves) {
			waves = append(waves, nil)
		}
		waves[wave] = slices.Insert(waves[wave], 0, member)
	}
	return waves, nil
}

func (w *world) observeAndAct(stage int, members []agent.Slot) error {
	s := w.stages[stage]
	observations, err := w.collect(stage, members, s.Observations, "observations", func(from, to int, out sdk.Rows) error {
		if out.Width == 0 {
			return nil
		}
		return w.observe(w.batch("observe", stage, members[from:to]), out)
	})
	if err != nil {
		return err
	}
	if at := (cue{w.step, stage}); w.record != nil {
		for i, slot := range members {
			w.record[at] = append(w.record[at], line{slot, observations.Row(i)})
		}
	}
	actions := w.noise(stage, members, s.Actions)
	act := func(from, to int) error {
		if to-from == 1 && w.dead(members[from]) {
			return nil
		}
		return w.in.Environment.Act(w.batch("act", stage, members[from:to]), actions.Slice(from, to))
	}
	if s.Picked || !s.HasPorts() {
		return act(0, len(members)) // the host never cuts these
	}
	return w.cut(len(members), act)
}

func (w *world) think(stage int) error {
	if !w.stages[stage].HasPorts() {
		return nil
	}
	members, observations := w.prompt(stage)
	_, err := w.collect(stage, members, w.stages[stage].Actions, "actions", func(from, to int, out sdk.Rows) error {
		return w.respond(w.batch("think", stage, members[from:to]), observations.Slice(from, to), out)
	})
	return err
}

// noise returns a row for each member, within the ports' bounds. A port without bounds gets -1 to 1.
func (w *world) noise(stage int, members []agent.Slot, ports sdk.Ports) sdk.Rows {
	rows, b := sdk.Rows{Width: ports.Width()}, w.batch("noise", stage, members)
	for _, s := range members {
		stream := b.Rand(s)
		for _, p := range ports {
			low, high := float64(p.Min), float64(p.Max)
			if p.Min == -sdk.Unbounded {
				low = min(high, 1) - 2
			}
			if p.Max == sdk.Unbounded {
				high = low + 2
			}
			for range p.Size() {
				rows.Data = append(rows.Data, float32(stream.Uniform(low, high)))
			}
		}
	}
	return rows
}

// collect has fill write a row for each member, and checks and records them.
func (w *world) collect(stage int, members []agent.Slot, ports sdk.Ports, what string, fill func(from, to int, out sdk.Rows) error) (sdk.Rows, error) {
	rows := sdk.Rows{Data: slices.Repeat([]float32{float32(math.NaN())}, len(members)*ports.Width()), Width: ports.Width()}
	if err := w.cut(len(members), func(from, to int) error { return fill(from, to, rows.Slice(from, to)) }); err != nil {
		return rows, err
	}
	what = fmt.Sprintf("%s in the stage %q", what, w.stages[stage].Name)
	for i, s := range members {
		row := rows.Row(i)
		w.trace.note(moment{w.step, what, w.roster.ID(s)}, row)
		for _, p := range ports {
			for _, x := range row[:p.Size()] {
				if math.IsNaN(float64(x)) {
					return rows, fmt.Errorf("the port %q of agent %d is NaN, or was not written", p.Name, w.roster.ID(s))
				} else if x < p.Min || x > p.Max {
					return rows, fmt.Errorf("the port %q of agent %d is %v, outside its bounds of %v to %v", p.Name, w.roster.ID(s), x, p.Min, p.Max)
				}
			}
			row = row[p.Size():]
		}
	}
	return rows, nil
}
