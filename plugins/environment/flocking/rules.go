package flocking

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
)

// A Sky is birds on a continuous torus.
type Sky struct {
	Params
	roster   *agent.Roster
	plane    *space.Plane
	velocity *agent.Column[space.Vec]
	traits   *agent.Column[Traits]
}

// New returns an empty sky.
func New(s sdk.Setup, p Params) (*Sky, error) {
	plane, err := space.NewPlane(s.Roster, p.Width, p.Height, space.Torus, p.Sight)
	return &Sky{p, s.Roster, plane, agent.NewColumn[space.Vec](s.Roster), agent.NewColumn[Traits](s.Roster)}, err
}

// Stages has one stage, for everyone.
func (k *Sky) Stages() []sdk.Stage {
	return []sdk.Stage{{Name: "fly", Help: "Each bird steers toward those in sight, away from the closest and along with all of them, and moves."}}
}

// Enter starts birds at random points, with random velocities.
func (k *Sky) Enter(b sdk.Batch) error {
	k.plane.Scatter(b.Slots, b.Key)
	for _, s := range b.All() {
		r := b.Rand(s)
		*k.velocity.At(s), *k.traits.At(s) = space.Vec{X: r.Uniform(-1, 1), Y: r.Uniform(-1, 1)}, k.Traits
	}
	return nil
}

// Act steers and moves each bird. With h the offsets of the N others in sight, and u their velocities:
//
//	v ← unit(v + (cohesion·Σh − separation·Σ(h : |h| < spacing) + matching·Σu) / max(N, 1))
func (k *Sky) Act(b sdk.Batch, _ sdk.Rows) error {
	for _, s := range b.All() {
		me, v := k.traits.At(s), k.velocity.At(s)
		var toward, crowding, along space.Vec
		seen, tooClose := 0, me.Spacing*me.Spacing
		for other := range k.plane.Around(s, me.Sight) {
			toward, along, seen = toward.Add(other.Offset), along.Add(*k.velocity.At(other.Slot)), seen+1
			if other.Squared < tooClose {
				crowding = crowding.Add(other.Offset)
			}
		}
		steer := toward.Scale(me.Cohesion).Sub(crowding.Scale(me.Separation)).Add(along.Scale(me.Matching))
		*v = v.Add(steer.Scale(1 / float64(max(seen, 1)))).Unit()
		k.plane.Move(s, v.Scale(me.Speed))
	}
	return nil
}

// State lists what a checkpoint holds.
func (k *Sky) State(a *state.Archive) { a.Keep(k.plane, k.velocity, k.traits) }
