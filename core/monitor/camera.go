package monitor

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// maxSceneAgents is the most agents that a page is asked to draw.
const maxSceneAgents = 100_000

// A frame is the world at one step, as the live page gets it.
type frame struct {
	Step   int64          `json:"step"`
	Panels []figure.Panel `json:"panels"`
	Note   string         `json:"note,omitempty"` // why there are no panels
	Agent  *inspection    `json:"agent,omitempty"`
	Final  bool           `json:"final,omitempty"`

	encode func() ([]byte, error)
}

// An inspection is one agent, close up. It has only the id if the agent has died.
type inspection struct {
	ID       agent.ID      `json:"id"`
	Group    string        `json:"group,omitempty"`
	Names    []string      `json:"names,omitempty"` // of its per-agent measures
	Values   table.Numbers `json:"values,omitempty"`
	Units    []string      `json:"units,omitempty"` // of its brain
	Activity table.Numbers `json:"activity,omitempty"`
}

// A camera takes a frame only when one has been asked for since the last, so a viewer who has gone
// or stalled costs nothing.
type camera struct {
	wanted   atomic.Pointer[agent.ID] // the agent to inspect, or 0; nil if no frame is wanted
	wake     chan struct{}            // for a run that is held
	encoding atomic.Int64             // nanoseconds that the last frame took to encode
	budget   budget
	ready    time.Time // for the next frame of a run that is not idle

	mu   sync.Mutex
	last *frame
	next chan struct{} // closed when there is a new frame
}

// Frame returns as JSON the first frame that is not of the step given, or nil if ctx ends before
// there is one. It asks that the next frame inspect an agent, unless the id is 0.
func (r *Run) Frame(ctx context.Context, notAt int64, inspect agent.ID) ([]byte, error) {
	c := &r.camera
	c.wanted.Store(&inspect)
	select {
	case c.wake <- struct{}{}:
	default:
	}
	for {
		c.mu.Lock()
		last, next := c.last, c.next
		c.mu.Unlock()
		if last != nil && last.Step != notAt {
			return last.encode()
		}
		select {
		case <-next:
		case <-ctx.Done():
			return nil, nil
		}
	}
}

// shootIfWanted keeps to the budget of thrift, unless the run is idle anyway.
func (c *camera) shootIfWanted(r *Run, w *world.World, idle bool) {
	id := c.wanted.Load()
	switch {
	case id == nil:
	case !idle && time.Now().Before(c.ready):
	case c.last != nil && c.last.Step == w.Now && c.last.inspects() == *id:
	default:
		c.wanted.CompareAndSwap(id, nil)
		c.shoot(r, w, *id, false)
	}
}

// shootLast takes the frame that stays on show after a command's only run.
func (c *camera) shootLast(r *Run, w *world.World) {
	if r.board.Planned > 1 || (c.last != nil && c.last.Final) {
		return
	}
	c.shoot(r, w, c.last.inspects(), true)
}

func (f *frame) inspects() agent.ID {
	if f == nil || f.Agent == nil {
		return 0
	}
	return f.Agent.ID
}

func (c *camera) shoot(r *Run, w *world.World, inspect agent.ID, final bool) {
	began := time.Now()
	f := &frame{Step: w.Now, Final: final}
	var err error
	if w.Roster.Count(agent.All) > maxSceneAgents {
		f.Note = "This world has too many agents to draw."
	} else if f.Panels, err = w.Scene(); err == nil && inspect != 0 {
		f.Agent, err = inspectAgent(w, inspect)
	}
	if err != nil {
		r.blame(err)
		f.Note, _, _ = strings.Cut(err.Error(), "\n")
	}
	// Encoding is left to the first reader's goroutine.
	detach(f.Panels)
	f.encode = sync.OnceValues(func() ([]byte, error) {
		defer func(began time.Time) { c.encoding.Store(int64(time.Since(began))) }(time.Now())
		return json.Marshal(f)
	})
	c.ready = began.Add(c.budget.spend(time.Since(began) + time.Duration(c.encoding.Load())))

	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.next)
	c.last, c.next = f, make(chan struct{})
}

// detach gives panels lists of their own. A plugin may have put its state in them, and goes on stepping.
func detach(panels []figure.Panel) {
	for i := range panels {
		p := &panels[i]
		p.Rules, p.Series, p.X.Names, p.Y.Names = slices.Clone(p.Rules), slices.Clone(p.Series), slices.Clone(p.X.Names), slices.Clone(p.Y.Names)
		if p.Cells != nil {
			p.Cells = new(*p.Cells)
			p.Cells.Values = slices.Clone(p.Cells.Values)
		}
		for j := range p.Series {
			s := &p.Series[j]
			s.Labels, s.IDs = slices.Clone(s.Labels), slices.Clone(s.IDs)
			for _, numbers := range []*table.Numbers{&s.X, &s.Y, &s.Low, &s.High, &s.DX, &s.DY} {
				*numbers = slices.Clone(*numbers)
			}
		}
	}
}

func inspectAgent(w *world.World, id agent.ID) (*inspection, error) {
	found := &inspection{ID: id}
	for s := range w.Roster.Living(agent.All) {
		if w.Roster.ID(s) == id {
			return found, found.fill(w, s)
		}
	}
	return found, nil
}

func (in *inspection) fill(w *world.World, s agent.Slot) error {
	g, slots := w.Roster.Group(s), []agent.Slot{s}
	in.Group = w.Groups[g].Name
	for _, column := range w.Scenario.Columns {
		var value [1]float64
		if err := w.Column(column, slots, value[:]); err != nil {
			return err
		} else if column.Group == agent.All || column.Group == g {
			in.Names, in.Values = append(in.Names, column.Info.Name), append(in.Values, value[0])
		}
	}
	brain := w.Brain(g)
	if brain == nil || brain.Probe == nil {
		return nil
	}
	return w.Call(brain, func() error {
		units, err := brain.Probe.Units(s)
		if err != nil {
			return err
		}
		in.Units = slices.Clone(units)
		var activity sdk.Rows
		activity.Resize(1, len(in.Units))
		err = brain.Probe.Read(slots, activity)
		for _, x := range activity.Data {
			in.Activity = append(in.Activity, float64(x))
		}
		return err
	})
}
