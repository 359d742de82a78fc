package schelling

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
)

// A Town is households on a grid, one to a cell.
type Town struct {
	Params
	roster *agent.Roster
	groups []sdk.Group
	grid   *space.SingleGrid
	block  *space.Neighborhood
	happy  *agent.Column[bool]
}

// New returns an empty town.
func New(s sdk.Setup, p Params) (*Town, error) {
	if s.Founders() > p.Width*p.Height {
		return nil, param.Invalid("width", "%d agents do not fit in %d by %d cells; widen the grid, or lower the counts", s.Founders(), p.Width, p.Height)
	}
	grid, err := space.NewSingleGrid(s.Roster, p.Width, p.Height, p.Edges)
	if err != nil {
		return nil, err
	}
	return &Town{p, s.Roster, s.Groups, grid, grid.Moore(p.Radius), agent.NewColumn[bool](s.Roster)}, nil
}

// Stages has one stage, for everyone.
func (t *Town) Stages() []sdk.Stage {
	return []sdk.Stage{{Name: "settle", Help: "Each agent with too few neighbours of its group jumps to a random empty cell."}}
}

// Enter puts newcomers in random empty cells.
func (t *Town) Enter(b sdk.Batch) error { return t.grid.Scatter(b.Slots, b.Key) }

// Act moves the unhappy. On a full grid they stay.
func (t *Town) Act(b sdk.Batch, _ sdk.Rows) error {
	for _, s := range b.Fetching(t.grid.Fetch) {
		happy := t.grid.CountAround(t.grid.Where(s), t.block, b.Roster.Group(s)) >= t.Threshold
		if *t.happy.At(s) = happy; !happy {
			r := b.Rand(s)
			t.grid.Place(s, t.grid.RandomEmpty(&r))
		}
	}
	return nil
}

// State lists what a checkpoint holds.
func (t *Town) State(a *state.Archive) { a.Keep(t.grid, t.happy) }
