package forager

import "github.com/biotope/biotope/sdk/space"

// Actions are one agent's row of actions: left, right, move and eat.
type Actions = [4]float32

// Legs turn the activity of effectors into deeds. They answer in numbers and not in bools, because
// what an agent will do is too close to random for a CPU to predict a branch on it.
type Legs struct {
	turn, move, eat float32
	separate        bool
}

// NewLegs returns the legs that p describes.
func NewLegs(p Params) Legs {
	return Legs{p.TurnThreshold, p.MoveThreshold, p.EatThreshold, p.Steering == "separate"}
}

// Turn returns the heading after an agent has turned by 45° to either side, or not at all.
func (l *Legs) Turn(h space.Heading, a *Actions) space.Heading {
	right, left := a[1]-a[0], a[0]-a[1]
	if l.separate {
		right, left = a[1], a[0]
	}
	return (h + space.Heading(exceeds(left, l.turn)-exceeds(right, l.turn))) % space.Headings
}

// Moves returns 1 for a step forward, and otherwise 0.
func (l *Legs) Moves(a *Actions) int { return exceeds(a[2], l.move) }

// Eats returns 1 for eating, and otherwise 0.
func (l *Legs) Eats(a *Actions) int { return exceeds(a[3], l.eat) }

func exceeds(x, threshold float32) int {
	if x > threshold {
		return 1
	}
	return 0
}
