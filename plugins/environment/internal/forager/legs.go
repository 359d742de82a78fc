package forager

// A Heading is a direction in eighths of a turn, clockwise from up.
type Heading uint8

// Headings is the number of directions.
const Headings = 8

// Turned returns the heading after some eighths of a turn to the right.
func (h Heading) Turned(eighths int) Heading { return (h + Heading(eighths)) % Headings }

// Step returns the way to the neighbouring cell in this direction. Up is toward greater y.
func (h Heading) Step() (dx, dy int) {
	dxs := [Headings]int{0, 1, 1, 1, 0, -1, -1, -1}
	return dxs[h%Headings], dxs[h.Turned(2)]
}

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

// Turn returns −1 for a turn to the left, 1 for one to the right, and otherwise 0.
func (l *Legs) Turn(a *Actions) int {
	right, left := a[1]-a[0], a[0]-a[1]
	if l.separate {
		right, left = a[1], a[0]
	}
	return exceeds(right, l.turn) - exceeds(left, l.turn)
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
