package forager

import (
	"slices"
	"unsafe"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/space"
)

// actions are one agent's row of them.
type actions struct{ left, right, move, eat float32 }

// A Deed is what an agent does in a step. It holds numbers and not bools, because that is too close
// to random for a CPU to predict a branch on it.
type Deed struct {
	Turn        space.Heading // to be added to its heading: 1 to the left, and −1 to the right
	Moves, Eats uint8         // 1 or 0
	_           uint8
}

// Legs turn the activity of effectors into deeds.
type Legs struct {
	turn, move, eat float32
	opposed         float32 // how much one side's effector counts against the other's
	deeds           []Deed
}

// NewLegs returns the legs that p describes.
func NewLegs(p Params) *Legs {
	return &Legs{turn: p.TurnThreshold, move: p.MoveThreshold, eat: p.EatThreshold, opposed: float32(one(p.Steering != "separate"))}
}

// Decide returns the deeds of the first n rows of actions. They are good until the next call.
func (l *Legs) Decide(rows sdk.Rows, n int) []Deed {
	numbers := rows.Data[:n*int(unsafe.Sizeof(actions{}))/4]
	all := unsafe.Slice((*actions)(unsafe.Pointer(unsafe.SliceData(numbers))), n)
	l.deeds = slices.Grow(l.deeds[:0], n)[:n]
	deeds, turn, move, eat, opposed := l.deeds[:len(all)], l.turn, l.move, l.eat, l.opposed
	for i := range all {
		a, d := &all[i], &deeds[i]
		d.Turn = space.Heading(one(a.left-float32(opposed*a.right) > turn) - one(a.right-float32(opposed*a.left) > turn))
		d.Moves, d.Eats = one(a.move > move), one(a.eat > eat)
	}
	return deeds
}

func one(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}
