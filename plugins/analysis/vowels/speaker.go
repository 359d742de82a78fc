package vowels

import (
	"errors"

	"github.com/biotope/biotope/plugins/internal/meanshift"
	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

// A speaker is what is known of one agent. Where agents have repertoires, it has no maps.
type speaker struct {
	slot   agent.Slot
	id     agent.ID
	island int
	neurons
	widths     struct{ perceptual, motor float64 }
	dimensions int // of an articulation

	inventory  cloud // perceptual attractors, of equal weight
	production cloud // the sounds of motor clusters, weighted by size
}

// neurons are an agent's two maps.
type neurons struct {
	perceptual []tract.Sound
	motor      []tract.Articulation
	produced   []tract.Sound // by each motor vector
}

// A cloud is sounds with weights. Without weights all count alike.
type cloud struct {
	sounds  []tract.Sound
	weights []float64
}

// A source reads exports. After an error it returns nothing.
type source struct {
	sdk.Lab
	err error
}

func (src *source) export(name string, s agent.Slot, in sdk.Rows) (out sdk.Rows) {
	if src.err == nil {
		out, src.err = src.Export(name, s, in)
	}
	return out
}

// optional is export for what a plugin need not have.
func (src *source) optional(name string, s agent.Slot, in sdk.Rows) (sdk.Rows, bool) {
	if src.err != nil {
		return sdk.Rows{}, false
	}
	out := src.export(name, s, in)
	if errors.Is(src.err, sdk.ErrNoExport) {
		src.err = nil
		return sdk.Rows{}, false
	}
	return out, src.err == nil
}

func (src *source) sounds(articulations []tract.Articulation, dimensions int) []tract.Sound {
	return tract.Points[tract.Sound](src.export(speech.ExportSound, agent.None, tract.Rows(articulations, dimensions)))
}

// speakers returns the agents with their categories, oldest first. Those who have not woken are left out.
func (a *Analysis) speakers(src *source) []*speaker {
	var all []*speaker
	for _, s := range src.Agents() {
		sp := &speaker{slot: s, id: a.roster.ID(s)}
		if island, ok := src.optional(speech.ExportIsland, s, sdk.Rows{}); ok && len(island.Data) == 1 {
			sp.island = int(island.Data[0])
		}
		if repertoire, ok := src.optional(speech.ExportRepertoire, s, sdk.Rows{}); ok {
			sp.inventory.sounds = tract.Points[tract.Sound](repertoire)
			all = append(all, sp)
		} else if sp.read(src) {
			all = append(all, sp)
		}
	}
	clusters := make([][]tract.Articulation, len(all))
	a.workers.Split(len(all), 1, func(_, from, to int) {
		for i := from; i < to; i++ {
			if sp := all[i]; sp.perceptual != nil {
				sp.inventory.sounds, _ = sp.field().Clusters(sp.produced, a.LeastShare)
				clusters[i], sp.production.weights = sp.motorField().Clusters(sp.motor, 0)
			}
		}
	})
	for i, sp := range all {
		if sp.perceptual == nil {
			continue
		}
		if sp.production.sounds = src.sounds(clusters[i], sp.dimensions); a.Method == "relaxation" {
			sp.inventory.sounds = gather(sp.relax(src, sp.produced), a.LeastShare)
		}
	}
	return all
}

// read fetches an agent's maps, and reports whether it has any yet.
func (sp *speaker) read(src *source) bool {
	perceptual := src.export(speech.ExportPerceptual, sp.slot, sdk.Rows{})
	motor, widths := src.export(speech.ExportMotor, sp.slot, sdk.Rows{}), src.export(speech.ExportWidths, sp.slot, sdk.Rows{})
	if src.err != nil || perceptual.Len() == 0 {
		return false
	}
	if len(widths.Data) != 2 || !(widths.Data[0] > 0 && widths.Data[1] > 0) || motor.Len() == 0 || motor.Width > len(tract.Articulation{}) {
		src.err = errors.New(`the brain must export two positive "widths", and as "motor" some rows of 1 to 3 numbers`)
		return false
	}
	sp.widths.perceptual, sp.widths.motor, sp.dimensions = float64(widths.Data[0]), float64(widths.Data[1]), motor.Width
	sp.perceptual, sp.motor = tract.Points[tract.Sound](perceptual), tract.Points[tract.Articulation](motor)
	sp.produced = src.sounds(sp.motor, sp.dimensions)
	return src.err == nil
}

func (sp *speaker) field() *meanshift.Field[tract.Sound] {
	return meanshift.New(sp.perceptual, sp.widths.perceptual)
}

func (sp *speaker) motorField() *meanshift.Field[tract.Articulation] {
	return meanshift.New(sp.motor, sp.widths.motor/2)
}

func (sp *speaker) relax(src *source, probes []tract.Sound) []tract.Sound {
	return tract.Points[tract.Sound](src.export(speech.ExportRelaxPerceptual, sp.slot, tract.Rows(probes, 2)))
}

// gather returns the places at which at least a share of the ends lie.
func gather(ends []tract.Sound, least float64) (kept []tract.Sound) {
	var places []tract.Sound
	counts := make([]float64, len(ends))
	for _, end := range ends {
		i, d := meanshift.Nearest(places, end)
		if d > meanshift.Same {
			i, places = len(places), append(places, end)
		}
		counts[i]++
	}
	for i, place := range places {
		if counts[i]/float64(len(ends)) >= least {
			kept = append(kept, place)
		}
	}
	return kept
}

// typical returns the oldest speaker whose inventory has the commonest size, the least if sizes tie.
func typical(speakers []*speaker) *speaker {
	counts := map[int]int{}
	for _, sp := range speakers {
		counts[sp.size()]++
	}
	best := speakers[0]
	for _, sp := range speakers {
		if n, most := counts[sp.size()], counts[best.size()]; n > most || n == most && sp.size() < best.size() {
			best = sp
		}
	}
	return best
}

func (sp *speaker) size() int { return len(sp.inventory.sounds) }
