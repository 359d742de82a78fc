// Package lab serves analyses: it reads the world for them, and runs their trials on all workers.
package lab

import (
	"context"
	"errors"
	"fmt"

	"github.com/biotope/biotope/core/population"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
)

// A Visit is one call of one analysis.
type Visit struct {
	World    *world.World
	Analysis scenario.Analysis
	Workers  int
	Final    bool
	Earlier  []sdk.NamedResult
	History  func() (table.Table, error)
}

// Analyze calls the analysis, and checks what it returns. Trials stop when ctx is done.
func Analyze(ctx context.Context, v Visit) (sdk.NamedResult, error) {
	part := v.World.Part(v.Analysis.Path)
	l := &lab{visit: v, w: v.World, tick: v.World.Tick(part, "analyze"), done: ctx, benches: make([]benches, v.Workers)}
	named := sdk.NamedResult{Name: v.Analysis.Name, Plugin: v.Analysis.Plugin.Name, Group: v.World.Scenario.GroupName(v.Analysis.Group)}
	err := v.World.Call(part, func() error {
		result, err := part.Analysis.Analyze(l)
		if err != nil || result == nil {
			return err
		}
		named.Result = *result
		return Check(result, v.Analysis.Plugin.Info)
	})
	for _, b := range l.benches {
		err = errors.Join(err, b.close())
	}
	return named, err
}

type lab struct {
	visit   Visit
	w       *world.World
	tick    sdk.Tick
	done    context.Context
	benches []benches // by worker
}

var _ sdk.Lab = (*lab)(nil)

func (l *lab) Tick() sdk.Tick { return l.tick }

func (l *lab) Final() bool { return l.visit.Final }

func (l *lab) Agents() []agent.Slot { return l.w.Agents(nil, l.visit.Analysis.Group) }

func (l *lab) History() (table.Table, error) { return l.visit.History() }

func (l *lab) Earlier() []sdk.NamedResult {
	group := l.w.Scenario.GroupName(l.visit.Analysis.Group)
	var results []sdk.NamedResult
	for _, r := range l.visit.Earlier {
		if r.Group == group || r.Group == "" {
			results = append(results, r)
		}
	}
	return results
}

func (l *lab) living(slots ...agent.Slot) error {
	for _, s := range slots {
		if s < 0 || int(s) >= l.w.Roster.Slots() || !l.w.Roster.Alive(s) {
			return fmt.Errorf("nobody lives in slot %d", s)
		}
	}
	return nil
}

func (l *lab) Column(name string, slots []agent.Slot) ([]float64, error) {
	column := l.w.Scenario.Column(name)
	if column == nil {
		var known []string
		for _, c := range l.w.Scenario.Columns {
			known = append(known, c.Name)
		}
		return nil, errors.New(param.Unknown("per-agent measure", name, known))
	}
	if err := l.living(slots...); err != nil {
		return nil, err
	}
	values := make([]float64, len(slots))
	return values, l.w.Column(*column, slots, values)
}

func (l *lab) Export(name string, s agent.Slot, in sdk.Rows) (out sdk.Rows, err error) {
	parts := []*world.Part{l.w.Environment()}
	if s != agent.None {
		if err := l.living(s); err != nil {
			return out, err
		}
		parts = []*world.Part{l.w.Brain(l.w.Roster.Group(s)), l.w.Environment()}
	}
	for _, p := range parts {
		if p == nil || p.Exporter == nil {
			continue
		}
		err := l.w.Call(p, func() (err error) {
			out, err = p.Exporter.Export(name, s, in)
			return err
		})
		if !errors.Is(err, sdk.ErrNoExport) {
			return out, err
		}
	}
	return out, fmt.Errorf("it needs %q from the brain or the environment: %w", name, sdk.ErrNoExport)
}

func (l *lab) Subjects(slots []agent.Slot) ([]sdk.Subject, error) {
	err := l.living(slots...)
	subjects := make([]sdk.Subject, len(slots))
	for i := 0; i < len(slots) && err == nil; i++ {
		subjects[i], err = l.w.Subject(slots[i])
	}
	return subjects, err
}

func (l *lab) Load(path param.Path) ([]sdk.Subject, error) {
	f, err := population.Load(string(path))
	if err != nil {
		return nil, err
	}
	return f.Subjects(), nil
}
