package agent

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/biotope/biotope/sdk/state"
)

type kept struct {
	*Roster
	tags *Column[ID]
}

func newKept() kept {
	r := NewRoster(2)
	return kept{r, NewColumn[ID](r)}
}

func (k kept) State(a *state.Archive) { a.Keep(k.Roster, k.tags) }

// The roster against a map of the living, through births, deaths, steps and restorations, with a
// mirror that follows its events.
func TestRosterAgainstAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, mirror := newKept(), NewRoster(2)
		k.Watch(mirror.Apply)
		living, newborn, reserved := map[Slot]ID{}, map[Slot]bool{}, map[Slot]bool{}
		last := ID(0)
		settle := func(*rapid.T) { k.Settle(); clear(newborn); clear(reserved) }
		t.Repeat(map[string]func(*rapid.T){
			"births": func(t *rapid.T) {
				for range rapid.IntRange(1, 90).Draw(t, "n") {
					s := k.Add(Group(last%2), Orphan)
					if last++; k.ID(s) != last || living[s] != 0 || reserved[s] || *k.tags.At(s) != 0 {
						t.Fatalf("agent %d was born as %d in slot %d, which is taken or not blank", last, k.ID(s), s)
					}
					living[s], newborn[s], *k.tags.At(s) = last, true, last
				}
			},
			"death": func(t *rapid.T) {
				if s := Slot(rapid.IntRange(0, k.Slots()).Draw(t, "slot")); int(s) < k.Slots() {
					k.Kill(s)
					reserved[s] = reserved[s] || living[s] != 0
					delete(living, s)
				}
			},
			"settle": settle,
			"restore": func(t *rapid.T) {
				settle(t)
				var saved bytes.Buffer
				err := state.Save(&saved, k)
				if k = newKept(); err != nil || state.Restore(saved.Bytes(), k) != nil {
					t.Fatal("the roster did not come back")
				}
				k.Watch(mirror.Apply)
			},
			"": func(t *rapid.T) {
				var adults []Slot
				for s := range Slot(k.Slots()) {
					id := living[s]
					if k.ID(s) != id || mirror.ID(s) != id || (id != 0 && *k.tags.At(s) != id) {
						t.Fatalf("slot %d should hold %d", s, id)
					}
					if id != 0 && id%2 == 0 && !newborn[s] {
						adults = append(adults, s)
					}
				}
				if got := k.Adults(nil, 1); !slices.Equal(got, adults) || k.Count(All) != len(living) {
					t.Fatalf("the adults of group 1 are %v, want %v", got, adults)
				}
			},
		})
	})
}

func TestPointersSurviveBirths(t *testing.T) {
	k := newKept()
	first := k.tags.At(k.Add(0, Orphan))
	for range 10 * pageSize {
		k.Spawn(0)
	}
	if *first = 7; *k.tags.At(0) != 7 {
		t.Error("the column moved under a pointer")
	}
}

func FuzzRestore(f *testing.F) {
	k := newKept()
	k.Kill(k.Spawn(k.Add(1, Orphan)))
	k.Settle()
	var saved bytes.Buffer
	if err := state.Save(&saved, k); err != nil {
		f.Fatal(err)
	}
	f.Add(saved.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		if k := newKept(); state.Restore(data, k) == nil {
			if before := k.Count(All); len(k.Adults(nil, All)) != before {
				t.Errorf("a restored roster counts %d agents, and lists others", before)
			}
		}
	})
}

func TestAdultsOfASteadyState(t *testing.T) {
	r := NewRoster(2)
	for range 11 {
		r.Add(0, Orphan)
	}
	r.Settle()
	for _, dies := range []Slot{0, 10, 4, 5, 11, 0, 9} {
		child := r.Add(0, Orphan)
		r.Kill(dies)
		if slices.Contains(r.Adults(nil, All), child) {
			t.Errorf("the newborn in slot %d is an adult", child)
		}
		r.Settle()
		want := slices.AppendSeq([]Slot{None}, r.Living(All))
		if got := r.Adults([]Slot{None}, 0); !slices.Equal(got, want) || len(r.Adults(nil, 1)) > 0 {
			t.Errorf("the adults are %v, want %v", got, want)
		}
	}
}
