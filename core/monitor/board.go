// Package monitor publishes what runs are doing, for metrics and the live page to read. Runs publish
// between steps and readers only take what was published, so no reader can hold a run up or change it.
package monitor

import (
	"maps"
	"slices"
	"sync"

	"github.com/biotope/biotope/core/scenario"
)

// State is what a run is doing.
type State string

// The states.
const (
	Pending     State = "pending"
	Running     State = "running"
	Paused      State = "paused"
	Analysing   State = "analysing"
	Done        State = "done"
	Failed      State = "failed"
	Interrupted State = "interrupted"
)

// A Status is how far one run has got.
type Status struct {
	Name      string  `json:"name"`
	State     State   `json:"state"`
	Detail    string  `json:"detail,omitempty"` // the analysis at work, or the error
	Step      int64   `json:"step"`
	Steps     int64   `json:"steps"`
	Rate      float64 `json:"rate"`       // steps a second, lately
	AgentRate float64 `json:"agent_rate"` // agent-steps a second, lately
}

// Progress returns the share of its steps that the run has taken, or 1 once it needs no more.
func (s Status) Progress() float64 {
	if s.State == Analysing || s.State == Done || s.Steps == 0 {
		return 1
	}
	return float64(s.Step) / float64(s.Steps)
}

// A Place is a plugin at its path in a scenario.
type Place struct{ Path, Plugin string }

// Usage is what has been put down to a plugin.
type Usage struct {
	Seconds float64
	Errors  int
}

// Totals are sums over all of a command's runs, finished ones included.
type Totals struct {
	Steps, AgentSteps int64
	Checkpoints       int
	Plugins           map[Place]Usage
}

// maxRecent is how many finished runs a board remembers.
const maxRecent = 200

// A Board is the runs of one command. Its methods are safe for concurrent use.
type Board struct {
	Scenario *scenario.Scenario // of the command; a sweep's runs have their own
	Planned  int
	Pace     Pace

	mu     sync.Mutex
	shown  []*Run // the active runs; the only run of a command stays when it ends
	recent []Status
	counts map[State]int
	totals Totals
}

// NewBoard returns the board of a command that will make that many runs.
func NewBoard(sc *scenario.Scenario, planned int) *Board {
	return &Board{
		Scenario: sc, Planned: planned,
		counts: map[State]int{Pending: planned, Running: 0, Done: 0, Failed: 0, Interrupted: 0},
		totals: Totals{Plugins: map[Place]Usage{}},
	}
}

// A View is a copy of a board at one moment.
type View struct {
	Counts map[State]int // Running includes the paused and the analysing
	Totals Totals
	Shown  []*Snapshot
	Recent []Status // of the last runs to leave Shown, oldest first
}

// View returns what was last published.
func (b *Board) View() View {
	b.mu.Lock()
	defer b.mu.Unlock()
	v := View{Counts: maps.Clone(b.counts), Totals: b.totals, Recent: slices.Clone(b.recent)}
	v.Totals.Plugins = maps.Clone(b.totals.Plugins)
	for _, r := range b.shown {
		v.Shown = append(v.Shown, r.published.Load())
	}
	return v
}

// Find returns the shown run of that name, or nil.
func (b *Board) Find(name string) *Run {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.shown, func(r *Run) bool { return r.name == name }); i >= 0 {
		return b.shown[i]
	}
	return nil
}

// FailedToStart counts a run that never reached its first step.
func (b *Board) FailedToStart(name string, err error) {
	b.leave(nil, Status{Name: name, State: Failed, Detail: err.Error()})
}

func (b *Board) enter(r *Run) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.shown = append(b.shown, r)
	b.counts[Pending] = max(b.counts[Pending]-1, 0)
	b.counts[Running]++
}

// leave counts a run's end. r is nil if it never entered.
func (b *Board) leave(r *Run, s Status) {
	b.mu.Lock()
	defer b.mu.Unlock()
	from := Running
	if r == nil {
		from = Pending
	}
	b.counts[from] = max(b.counts[from]-1, 0)
	b.counts[s.State]++
	if r == nil || b.Planned > 1 {
		b.shown = slices.DeleteFunc(b.shown, func(other *Run) bool { return other == r })
		b.recent = append(b.recent[max(len(b.recent)-maxRecent+1, 0):], s)
	}
}

// count adds to the totals.
func (b *Board) count(add func(*Totals)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	add(&b.totals)
}

func (t *Totals) charge(p Place, seconds float64, errors int) {
	t.Plugins[p] = Usage{t.Plugins[p].Seconds + seconds, t.Plugins[p].Errors + errors}
}
