// Package world is one running simulation: its plugin instances, its groups and its buffers.
// It reads and writes no files.
package world

import (
	"errors"
	"time"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/work"
)

// A World is built by New, filled by Found or Restore, and moved on by Step.
// One goroutine at a time may use it.
type World struct {
	Scenario   *scenario.Scenario
	Roster     *agent.Roster
	Parts      []*Part // in the order of Scenario.Uses
	Groups     []sdk.Group
	Stages     []sdk.Stage
	Now        int64 // the last step that has run
	AgentSteps int64 // the living at the start of each step, summed
	Timing     bool  // add to each Part.Spent; change it only between steps

	origin      int64 // the seed that the parts were built with
	environment *Part
	brains      []*brain // by group; nil for a group without one
	stages      []*stage
	evolutions  []*evolution
	enterKey    rng.Key
	advanceKey  rng.Key
	workers     *work.Pool
	restored    bool // the parameters in force may not be the scenario's

	observations, actions sdk.Rows
	bits                  []uint64
	picked                []bool // by slot
	slots                 []agent.Slot
	values                []float64

	current *Part
	entered time.Time
}

// New builds a scenario's plugins, with no agents yet. If they refuse their parameters or do not
// fit together, the error is a param.Problems.
func New(sc *scenario.Scenario, workers int) (*World, error) { return build(sc, workers, nil) }

func build(sc *scenario.Scenario, workers int, saved *Saved) (*World, error) {
	w := &World{Scenario: sc, Roster: agent.NewRoster(len(sc.Groups)), origin: sc.Seed, workers: work.NewPool(workers)}
	if saved != nil {
		w.origin = saved.Origin
	}
	for _, g := range sc.Groups {
		w.Groups = append(w.Groups, sdk.Group{Name: g.Name, Count: g.Count, HasBrain: g.Brain != nil})
	}
	b := builder{World: w, saved: saved}
	if b.all(); len(b.problems) > 0 {
		return nil, errors.Join(b.problems, w.Close())
	}
	return w, nil
}

// A builder builds every part that it can, so that all refusals come at once.
type builder struct {
	*World
	saved    *Saved
	problems param.Problems
}

func (b *builder) all() {
	sc := b.Scenario
	if sc.Environment != nil {
		if b.environment = b.part(*sc.Environment, nil); b.environment != nil {
			b.enterKey, b.advanceKey = b.environment.key.Named("enter"), b.environment.key.Named("advance")
			b.blame(*sc.Environment, b.Call(b.environment, b.declareStages))
		}
	}
	b.brains = make([]*brain, len(sc.Groups))
	if len(b.problems) == 0 {
		for g := range sc.Groups {
			b.brain(agent.Group(g))
		}
		b.watchBirths()
		b.planStages()
	}
	for _, e := range sc.Evolutions {
		if p := b.part(e.Use, nil); p != nil {
			b.evolutions = append(b.evolutions, b.newEvolution(e, p))
		}
	}
	for _, a := range sc.Analyses {
		b.part(a.Use, nil)
	}
}

// part builds one plugin, or returns nil.
func (b *builder) part(u scenario.Use, stages []sdk.Stage) *Part {
	p := &Part{Use: u, Params: u.Params, key: rng.Key(b.Scenario.Seed).Named(u.Path)}
	if b.saved != nil {
		var problems param.Problems
		if p.Params, problems = b.saved.paramsOf(b.Scenario, u); len(problems) > 0 {
			b.problems = append(b.problems, problems...)
			return nil
		}
	}
	var err error
	if p.Instance, err = b.construct(p, p.Params, b.Roster, stages); err != nil {
		b.blame(u, err)
		return nil
	}
	b.Parts = append(b.Parts, p)
	if b.saved == nil || b.saved.part(u.Path) != nil {
		b.tryChanges(p, stages)
	}
	return p
}

func (b *builder) construct(p *Part, params param.Value, roster *agent.Roster, stages []sdk.Stage) (in *sdk.Instance, err error) {
	setup := sdk.Setup{
		Key:    rng.Key(b.origin).Named(p.Use.Path).Named("setup"),
		Roster: roster, Groups: b.Groups, Stages: stages, Workers: b.workers,
	}
	err = b.Call(p, func() (err error) {
		in, err = p.Use.Plugin.Build(setup, params)
		return err
	})
	return in, err
}

// tryChanges has a plugin's constructor judge the parameters that it will be given later.
func (b *builder) tryChanges(p *Part, stages []sdk.Stage) {
	if b.saved == nil && len(b.Scenario.Changes) == 0 {
		return
	}
	tried := map[string]bool{p.Params.String(): true}
	steps := []int64{0}
	if b.saved != nil {
		steps[0] = b.saved.Step + 1
	}
	for _, c := range b.Scenario.Changes {
		if c.Owner == p.Use.Path {
			steps = append(steps, max(c.Until, steps[0]))
		}
	}
	for _, step := range steps {
		u := p.Use
		if u.Params = b.Scenario.ParamsAt(u, step); tried[u.Params.String()] {
			continue
		}
		tried[u.Params.String()] = true
		in, err := b.construct(p, u.Params, agent.NewRoster(len(b.Groups)), stages)
		if err == nil && in.Closer != nil {
			err = in.Closer.Close()
		}
		b.blame(u, err)
	}
}

func (b *builder) blame(u scenario.Use, err error) {
	if f, ok := errors.AsType[*Failure](err); ok {
		err = f.Err
	}
	if err != nil {
		b.problems = append(b.problems, u.Blame(err)...)
	}
}

// Part returns the instance at a path of the scenario, or nil.
func (w *World) Part(path string) *Part {
	for _, p := range w.Parts {
		if p.Use.Path == path {
			return p
		}
	}
	return nil
}

// Environment returns the environment, or nil if there is none.
func (w *World) Environment() *Part { return w.environment }

// Brain returns a group's brain, or nil if it has none.
func (w *World) Brain(g agent.Group) *Part {
	if w.brains[g] == nil {
		return nil
	}
	return w.brains[g].Part
}

// Memory estimates the bytes that the run needs, with what the instances and ports tell besides the parameters.
func (w *World) Memory() float64 {
	// One batch may hold every member of a stage, with a row of observations and two of actions each.
	rows := 0.0
	for _, s := range w.stages {
		members := 0
		for _, b := range s.brains {
			members += w.Groups[b.group].Count
		}
		rows = max(rows, 4*float64(members)*float64(s.inputs+2*s.outputs))
	}
	return rows + w.Scenario.MemoryBy(func(u scenario.Use, agents int) float64 {
		if sizer := w.Part(u.Path).Sizer; sizer != nil {
			return sizer.Memory(agents)
		}
		return u.Plugin.Memory(u.Params, agents)
	})
}

// Close ends the instances and the workers.
func (w *World) Close() error {
	var errs []error
	for _, p := range w.Parts {
		if p.Closer != nil {
			errs = append(errs, w.Call(p, p.Closer.Close))
		}
	}
	w.workers.Close()
	return errors.Join(errs...)
}

// Step runs one step. After an error the world is only good for closing.
func (w *World) Step() (err error) {
	defer w.guard(nil, &err)
	w.Now++
	w.AgentSteps += int64(w.Roster.Count(agent.All))
	if w.restored || w.Scenario.Changing(w.Now) {
		if err := w.reconfigure(); err != nil {
			return err
		}
	}
	for _, s := range w.stages {
		if err := w.runStage(s); err != nil {
			return err
		}
	}
	if env := w.environment; env != nil && env.Advancer != nil {
		w.enter(env)
		if err := env.Advancer.Advance(w.tick(w.advanceKey)); err != nil {
			return err
		}
	}
	for _, e := range w.evolutions {
		if err := w.evolve(e); err != nil {
			return err
		}
	}
	return w.settle()
}

// reconfigure brings each part's parameters up to the present step.
func (w *World) reconfigure() error {
	w.restored = false
	for _, p := range w.Parts {
		params := w.Scenario.ParamsAt(p.Use, w.Now)
		if p.Reconfigure == nil || params.String() == p.Params.String() {
			continue
		}
		w.enter(p)
		if err := p.Reconfigure(w.Tick(p, "reconfigure"), params); err != nil {
			return err
		}
		p.Params = params
	}
	return nil
}
