package imitation

import (
	"testing"

	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
)

func TestTheOutcomesOfOneGame(t *testing.T) {
	rules := param.Defaults[Rules]()
	rules.Noise, rules.DropChance, rules.InventChance = 0, 0, 0
	used := func(x tract.Articulation, uses, successes int) Entry {
		e := newEntry(x)
		e.Uses, e.Successes = uses, successes
		return e
	}
	i, a := tract.Articulation{0, 1, 0}, tract.Articulation{0.5, 0, 0}
	// play has an initiator with i and a say the first of them.
	play := func(imitator ...Entry) (Repertoire, bool) {
		for key := rng.Key(0); ; key++ {
			initiator, p, r := Repertoire{newEntry(i), newEntry(a)}, append(Repertoire{}, imitator...), key.Stream()
			if success := rules.Play(&initiator, &p, &r); initiator[0].Uses == 1 {
				return p, success
			}
		}
	}
	if p, success := play(); !success || len(p) != 1 || p[0].Vowel.Distance(newEntry(i).Vowel) > 1 || p[0].Successes != 1 {
		t.Errorf("a player with no vowels ends with %v, success %v", p, success)
	}
	if p, success := play(used(a, 9, 9)); success || len(p) != 2 || p[0] != used(a, 10, 9) {
		t.Errorf("a failure with a good vowel leaves %v, success %v", p, success)
	}
	if p, success := play(used(a, 9, 1)); success || len(p) != 1 || p[0].Articulation != (tract.Articulation{0.5, 0.1, 0}) {
		t.Errorf("a failure with a poor vowel leaves %v, success %v", p, success)
	}

	rules.DropChance = 1
	nearI, u := tract.Articulation{0.1, 1, 0}, tract.Articulation{1, 1, 1}
	p, r := Repertoire{used(i, 4, 2), used(a, 6, 4), used(u, 5, 0), used(nearI, 10, 9)}, rng.Key(1).Stream()
	if rules.tidy(&p, &r); len(p) != 2 || p[0] != used(nearI, 14, 11) || p[1] != used(u, 5, 0) {
		t.Errorf("dropping and merging leave %v", p)
	}
}
