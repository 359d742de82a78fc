// Package imitation has the rules of de Boer's (2000) imitation game.
package imitation

import (
	"math"
	"slices"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk/rng"
)

// Rules are the settings of the game.
type Rules struct {
	Noise             float64 `default:"0.1" min:"0" max:"1" live:"true" source:"paper" help:"Each formant is multiplied by 1 + U(−noise/2, noise/2)."`
	Step              float64 `default:"0.1" min:"0.01" max:"1" live:"true" source:"paper" help:"How far an articulation moves at a time."`
	GoodRatio         float64 `default:"0.5" min:"0" max:"1" live:"true" source:"paper" help:"After a failure, a vowel whose success ratio is above this is left alone, and a new one is added."`
	DropChance        float64 `default:"0.1" min:"0" max:"1" live:"true" source:"paper" help:"Chance in each game that a player drops its bad vowels."`
	DropUses          int     `default:"5" min:"0" live:"true" source:"paper" help:"A vowel can be dropped once it has more uses than this."`
	DropRatio         float64 `default:"0.7" min:"0" max:"1" live:"true" source:"paper" help:"A vowel is bad if its success ratio is under this."`
	MergeArticulation float64 `default:"0.17" min:"0" max:"2" live:"true" source:"paper" help:"Vowels closer than this in articulation are merged."`
	MergeSound        float64 `default:"1" min:"0.2" max:"10" unit:"Bark" live:"true" source:"ours" help:"Vowels closer than this in sound are merged. Sources differ on it."`
	InventChance      float64 `default:"0.01" min:"0" max:"1" live:"true" source:"paper" help:"Chance in each game that a player adds a random vowel."`
}

// Memory implements sdk.Sizer. Merging leaves a player about one vowel for each square of the vowel
// space, some 25 Bark² in all, whose side is MergeSound.
func (g Rules) Memory(agents int) float64 {
	const area, entryBytes = 25, 56
	return float64(agents) * entryBytes * (2 + area/(g.MergeSound*g.MergeSound))
}

// An Entry is a vowel in a repertoire.
type Entry struct {
	Articulation    tract.Articulation
	Vowel           tract.Vowel // as it sounds without noise
	Uses, Successes int
}

func newEntry(x tract.Articulation) Entry {
	return Entry{Articulation: x, Vowel: tract.DeBoer{}.Vowel(x)}
}

func (e *Entry) ratio() float64 { return float64(e.Successes) / float64(max(e.Uses, 1)) }

// A Repertoire is the vowels of one player.
type Repertoire []Entry

// System returns the vowels' sounds.
func (p Repertoire) System() (s vowel.System) {
	for _, e := range p {
		s = append(s, e.Vowel)
	}
	return s
}

func (p Repertoire) nearest(heard tract.Vowel) (best int) {
	least := math.Inf(1)
	for i, e := range p {
		if d := e.Vowel.Distance(heard); d < least {
			best, least = i, d
		}
	}
	return best
}

// Pair returns two different numbers below n, which must be at least 2.
func Pair(n int, r *rng.Stream) (initiator, imitator int) {
	initiator = r.IntN(n)
	return initiator, (initiator + 1 + r.IntN(n-1)) % n
}

// Play plays one game, and reports whether the initiator recognised its vowel in the reply.
func (g *Rules) Play(initiator, imitator *Repertoire, r *rng.Stream) (success bool) {
	if len(*initiator) == 0 {
		*initiator = append(*initiator, newEntry(tract.Random(r)))
	}
	said := r.IntN(len(*initiator))
	heard := g.say((*initiator)[said], r)
	if len(*imitator) == 0 {
		*imitator = append(*imitator, g.find(heard))
	}
	reply := &(*imitator)[imitator.nearest(heard)]
	success = initiator.nearest(g.say(*reply, r)) == said
	for _, e := range [...]*Entry{&(*initiator)[said], reply} {
		if e.Uses++; success {
			e.Successes++
		}
	}
	if !success && reply.ratio() > g.GoodRatio {
		*imitator = append(*imitator, g.find(heard))
	} else {
		g.approach(reply, heard)
	}
	g.tidy(initiator, r)
	g.tidy(imitator, r)
	return success
}

func (g *Rules) say(e Entry, r *rng.Stream) tract.Vowel {
	formants := tract.DeBoer{}.Formants(e.Articulation)
	for k := range formants {
		formants[k] *= 1 + r.Uniform(-g.Noise/2, g.Noise/2)
	}
	return formants.Heard()
}

// find climbs from the centre of the tract to the vowel that sounds most like the one heard.
func (g *Rules) find(heard tract.Vowel) Entry {
	e := newEntry(tract.Articulation{0.5, 0.5, 0.5})
	for moved := true; moved; {
		moved = g.approach(&e, heard)
	}
	return e
}

// approach moves a vowel to the best of its six neighbours, and reports whether any was better.
func (g *Rules) approach(e *Entry, heard tract.Vowel) (moved bool) {
	from := e.Articulation
	for d := range from {
		for _, step := range [...]float64{-g.Step, g.Step} {
			x := from
			x[d] = min(max(x[d]+step, 0), 1)
			if v := (tract.DeBoer{}).Vowel(x); v.Distance(heard) < e.Vowel.Distance(heard) {
				e.Articulation, e.Vowel, moved = x, v, true
			}
		}
	}
	return moved
}

// tidy drops bad vowels, merges close ones into the better of the two, and may invent one.
func (g *Rules) tidy(player *Repertoire, r *rng.Stream) {
	p := *player
	if r.Chance(g.DropChance) {
		p = slices.DeleteFunc(p, func(e Entry) bool { return e.Uses > g.DropUses && e.ratio() < g.DropRatio })
	}
	for i := 0; i < len(p); i++ {
		for j := len(p) - 1; j > i; j-- {
			a, b := &p[i], &p[j]
			if tract.Distance(a.Articulation, b.Articulation) >= g.MergeArticulation && a.Vowel.Distance(b.Vowel) >= g.MergeSound {
				continue
			}
			if b.ratio() > a.ratio() {
				a.Articulation, a.Vowel = b.Articulation, b.Vowel
			}
			a.Uses, a.Successes = a.Uses+b.Uses, a.Successes+b.Successes
			p = slices.Delete(p, j, j+1)
		}
	}
	if r.Chance(g.InventChance) {
		p = append(p, newEntry(tract.Random(r)))
	}
	*player = p
}
