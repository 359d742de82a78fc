package engine

import (
	"io"
	"iter"
	"slices"

	"github.com/biotope/biotope/core/population"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

// genetic lists the groups whose agents can be saved.
func (r *Run) genetic() []agent.Group {
	var groups []agent.Group
	for g := range agent.Group(len(r.World.Groups)) {
		if brain := r.World.Brain(g); brain != nil && brain.Genetic != nil {
			groups = append(groups, g)
		}
	}
	return groups
}

// savePopulations writes population/GROUP.json.
func (r *Run) savePopulations() error {
	for _, g := range r.genetic() {
		if err := r.save(g, "", r.World.Agents(nil, g)); err != nil {
			return err
		}
	}
	return nil
}

// saveBest writes population/GROUP.best.json, with the member that the last analysis to rank the
// group put first.
func (r *Run) saveBest(results []sdk.NamedResult) error {
	for _, g := range r.genetic() {
		if best := r.best(g, results); best != agent.None {
			if err := r.save(g, ".best", []agent.Slot{best}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Run) best(g agent.Group, results []sdk.NamedResult) agent.Slot {
	members := map[agent.ID]agent.Slot{}
	for s := range r.World.Roster.Living(g) {
		members[r.World.Roster.ID(s)] = s
	}
	for _, result := range slices.Backward(results) {
		for _, id := range result.Result.Ranking {
			if s, ok := members[id]; ok {
				return s
			}
		}
	}
	return agent.None
}

func (r *Run) save(g agent.Group, suffix string, slots []agent.Slot) error {
	kind := r.World.Kind(g)
	header := population.Header{Group: kind.Group, Brain: kind.Brain, Senses: kind.Senses, NextID: r.World.Roster.NextID()}
	return r.folder.WriteBulk("population/"+kind.Group+suffix+".json", func(w io.Writer) error {
		return population.Write(w, header, r.encoded(r.World.Brain(g), slots))
	})
}

// encoded yields the saved form of some of a brain's agents.
func (r *Run) encoded(brain *world.Part, slots []agent.Slot) iter.Seq2[population.Agent, error] {
	const genomesAtOnce = 16 // each may take megabytes
	return func(yield func(population.Agent, error) bool) {
		for batch := range slices.Chunk(slots, genomesAtOnce) {
			genomes, err := r.World.Genomes(brain, batch)
			for i, s := range batch {
				if !yield(population.Agent{ID: r.World.Roster.ID(s), Genome: genomes[i]}, err) {
					return
				}
			}
		}
	}
}
