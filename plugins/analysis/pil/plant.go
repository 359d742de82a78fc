package pil

import (
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/rng"
)

// A method is a way to choose what is held.
type method string

const (
	noLesion   method = "no lesion"
	oneUnit    method = "one unit"
	setOfUnits method = "set of units"
	regression method = "regression direction"
	fitted     method = "fitted direction"
)

// A plant is a way to plant any quantity on one side: a lesion for each.
type plant struct {
	side      *side
	method    method
	window    string
	units     []int
	direction []float64
	lesions   []sdk.Lesion // by level

	training     float64 // agreement on the trials that choose between plants
	fresh, blank score   // on trials that chose nothing; blank holds the overall mean
}

// A score says how far choices followed the planted quantity. No choice follows neither.
type score struct {
	fooling   share // where p and v call for opposite choices
	agreement share // in all trials
}

// A triple is a condition and a planted level, with v, o and p all different.
type triple struct {
	condition, level int32
	follows          int32 // the choice that p calls for
	conflict         bool
}

func (s *side) triples() []triple {
	var triples []triple
	for level, p := range s.quantities {
		for condition := range int32(len(s.Pairs)) {
			if v, o := s.of(condition); p != v && p != o {
				triples = append(triples, triple{condition, int32(level), s.calledFor(p, o), s.calledFor(p, o) != s.calledFor(v, o)})
			}
		}
	}
	return triples
}

// steeringBound is the greatest agreement that is possible without heeding the other side: that of
// an agent which, for each v and p, always makes the choice that most values of o call for.
func (s *side) steeringBound() float64 {
	triples, levels := s.triples(), len(s.quantities)
	calls := make([][2]int, levels*levels)
	for _, t := range triples {
		calls[int(t.level)*levels+s.Pairs[t.condition].Level[s.index]][t.follows]++
	}
	best := share{of: len(triples)}
	for _, c := range calls {
		best.yes += max(c[0], c[1])
	}
	return best.rate()
}

// holdUnits returns, for each level, the lesion that holds some units at their means for it.
func (t tuning) holdUnits(units []int) []sdk.Lesion {
	lesions := make([]sdk.Lesion, len(t.means))
	for level, means := range t.means {
		for _, unit := range units {
			lesions[level] = append(lesions[level], sdk.Hold{Unit: unit, Value: float32(means[unit])})
		}
	}
	return lesions
}

// blanked returns lesions that hold the same activity, all at its mean over the levels.
func blanked(lesions []sdk.Lesion) []sdk.Lesion {
	blank := slices.Clone(lesions[0])
	for i := range blank {
		var sum float32
		for _, lesion := range lesions {
			sum += lesion[i].Value
		}
		blank[i].Value = sum / float32(len(lesions))
	}
	return slices.Repeat([]sdk.Lesion{blank}, len(lesions))
}

// A contest is a block in which rival ways of planting meet the same trials.
type contest struct {
	side    *side
	lesions []sdk.Lesion
	trials  []sdk.Trial
	triples []triple // by trial
	ends    []int    // by rival, where its trials end
}

// enter adds a rival, with a lesion for each level.
func (c *contest) enter(lesions []sdk.Lesion, triples []triple, key rng.Key) {
	first := int32(len(c.lesions))
	for i, t := range triples {
		c.trials = append(c.trials, sdk.Trial{Condition: t.condition, Lesion: first + t.level, Key: key.With(uint64(i))})
	}
	c.lesions, c.triples, c.ends = append(c.lesions, lesions...), append(c.triples, triples...), append(c.ends, len(c.trials))
}

// run returns the rivals' scores, and empties the contest for the next.
func (c *contest) run() ([]score, error) {
	choices, err := c.side.Try(c.lesions, c.trials)
	scores, rival := make([]score, len(c.ends)), 0
	for i, choice := range choices {
		for i == c.ends[rival] {
			rival++
		}
		t := c.triples[i]
		scores[rival].agreement.count(choice == t.follows)
		if t.conflict {
			scores[rival].fooling.count(choice == t.follows)
		}
	}
	c.lesions, c.trials, c.triples, c.ends = nil, c.trials[:0], c.triples[:0], c.ends[:0]
	return scores, err
}

// findPlants builds a plant by each method, and scores it. Whatever is chosen is chosen for its
// agreement, never for its fooling rate: a lesion that ignores the other side, and only steers the
// agent to this one when p is large, would have a high fooling rate.
func (s *side) findPlants(p Params) error {
	const trainingRepeats = 4
	s.plants = []plant{{method: noLesion, lesions: make([]sdk.Lesion, len(s.quantities))}}
	c, triples, key := &contest{side: s}, s.triples(), s.Key.Named("plants").With(uint64(s.index))
	for _, t := range []tuning{s.whole, s.onset} {
		sets, err := growSet(c, t, p.SetSize, key.Named("set"))
		if err != nil {
			return err
		}
		s.plants = append(append(s.plants, sets...), t.along(regression, t.slopes(s.quantities)))
		if p.SearchRounds == 0 {
			continue
		}
		direction, err := fitDirection(c, t, p.SearchRounds, key.Named("search"))
		if err != nil {
			return err
		}
		s.plants = append(s.plants, t.along(fitted, direction))
	}
	training, fresh := slices.Repeat(triples, trainingRepeats), slices.Repeat(triples, p.FreshRepeats)
	for i := range s.plants {
		plant := &s.plants[i]
		c.enter(plant.lesions, training, key.Named("training"))
		c.enter(plant.lesions, fresh, key.Named("fresh"))
		c.enter(blanked(plant.lesions), training, key.Named("blank"))
		scores, err := c.run()
		if err != nil {
			return err
		}
		plant.side, plant.training, plant.fresh, plant.blank = s, scores[0].agreement.rate(), scores[1], scores[2]
	}
	return nil
}

// growSet adds to a set, one at a time, the unit that gives the most agreement. It returns the
// first unit alone, and the set at its best size.
func growSet(c *contest, t tuning, size int, key rng.Key) ([]plant, error) {
	triples := c.side.triples()
	var set, rest []int
	for unit := range c.side.Units {
		rest = append(rest, unit)
	}
	bestSize, best := 0, -1
	for len(set) < size && len(rest) > 0 {
		for _, unit := range rest {
			c.enter(t.holdUnits(append(set, unit)), triples, key)
		}
		scores, err := c.run()
		if err != nil {
			return nil, err
		}
		winner := 0
		for i, score := range scores {
			if score.agreement.yes > scores[winner].agreement.yes {
				winner = i
			}
		}
		set, rest = append(set, rest[winner]), slices.Delete(rest, winner, winner+1)
		if agreed := scores[winner].agreement.yes; agreed > best {
			bestSize, best = len(set), agreed
		}
	}
	holding := func(m method, units []int) plant {
		return plant{method: m, window: t.window, units: units, lesions: t.holdUnits(units)}
	}
	return []plant{holding(oneUnit, set[:1]), holding(setOfUnits, set[:bestSize])}, nil
}
