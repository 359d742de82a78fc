package world

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/state"
)

// Saved is the index to a world's saved state, which is the roster's bytes and then each part's.
type Saved struct {
	Step       int64       `json:"step"`
	AgentSteps int64       `json:"agent_steps"`
	Origin     int64       `json:"origin"` // the seed that the parts were built with
	Groups     []sdk.Group `json:"groups"`
	RosterSize int64       `json:"roster_size"`
	Parts      []SavedPart `json:"parts"`
}

// A SavedPart says whose state some bytes are.
type SavedPart struct {
	Path         string      `json:"path"`
	Plugin       string      `json:"plugin"`
	StateVersion int         `json:"state_version"`
	Params       param.Value `json:"params"` // those in force
	Size         int64       `json:"size"`
}

// Unsaveable names the plugins that keep the world from being saved.
func (w *World) Unsaveable() []string {
	var names []string
	for _, p := range w.Parts {
		if p.Keeper == nil && !p.Use.Plugin.Stateless {
			names = append(names, p.Use.Plugin.Name)
		}
	}
	return names
}

type countingWriter struct {
	io.Writer
	size int64
	err  error
}

func (c *countingWriter) Write(data []byte) (n int, err error) {
	n, c.err = c.Writer.Write(data)
	c.size += int64(n)
	return n, c.err
}

// Save writes the world's state, between two steps, and returns the index to it.
func (w *World) Save(to io.Writer) (Saved, error) {
	out := &countingWriter{Writer: to}
	err := state.Save(out, w.Roster)
	saved := Saved{Step: w.Now, AgentSteps: w.AgentSteps, Origin: w.origin, Groups: w.Groups, RosterSize: out.size}
	for _, p := range w.Parts {
		if out.size = 0; err == nil && p.Keeper != nil {
			err = w.Call(p, func() error { return state.Save(out, p.Keeper) })
		}
		plugin := p.Use.Plugin
		saved.Parts = append(saved.Parts, SavedPart{p.Use.Path, plugin.Name, plugin.StateVersion, p.Params, out.size})
	}
	if out.err != nil {
		return saved, out.err // the disk's fault, not the plugin's
	}
	return saved, err
}

func (s *Saved) part(path string) *SavedPart {
	if i := slices.IndexFunc(s.Parts, func(p SavedPart) bool { return p.Path == path }); i >= 0 {
		return &s.Parts[i]
	}
	return nil
}

// paramsOf returns the parameters to build a use with, so that its saved state fits it. They may
// differ from the scenario's only where the plugin can change in mid-run.
func (s *Saved) paramsOf(sc *scenario.Scenario, u scenario.Use) (param.Value, param.Problems) {
	old := s.part(u.Path)
	same := old != nil && scenario.SamePlugin(old.Plugin, u.Plugin.Name)
	bodily := u.Plugin.Role == sdk.RoleEnvironment || u.Plugin.Role == sdk.RoleBrain
	switch {
	case same && old.StateVersion != u.Plugin.StateVersion:
		return u.Params, u.Blame(fmt.Errorf("the checkpoint holds its state in version %d, and it reads version %d", old.StateVersion, u.Plugin.StateVersion))
	case bodily && old == nil:
		return u.Params, u.Blame(errors.New("the checkpoint has no state for it"))
	case bodily && !same:
		return u.Params, u.Blame(fmt.Errorf("the checkpoint holds the state of %s in its place", old.Plugin))
	case !same || (!bodily && old.Size == 0):
		return sc.ParamsAt(u, s.Step), nil // with no state to fit, anything may differ
	}
	params, err := u.Adopt(old.Params)
	problems, _ := errors.AsType[param.Problems](err)
	for _, c := range scenario.Differences(u.Path, params, u.Params, s.Step) {
		if !slices.Contains(scenario.LivePaths(u), c.Path()) && u.Plugin.Role != sdk.RoleAnalysis {
			problems = append(problems, param.Problem{
				Where: c.To.Where, Path: c.Path(),
				Message: fmt.Sprintf("it is %s in the checkpoint, and cannot change in mid-run", params.Get(c.Keys...)),
			})
		}
	}
	if u.Plugin.Role == sdk.RoleAnalysis {
		return sc.ParamsAt(u, s.Step), problems // it observes the run, so it may be asked new questions
	}
	return params, problems
}

// Restore builds a world and puts saved state in it. The scenario may have other analyses,
// evolutions and live parameters than the saved world had; the last change before the next step.
func Restore(sc *scenario.Scenario, workers int, saved Saved, data []byte) (*World, error) {
	matches := slices.EqualFunc(sc.Groups, saved.Groups, func(a scenario.Group, b sdk.Group) bool {
		return a.Name == b.Name && a.Count == b.Count && (a.Brain != nil) == b.HasBrain
	})
	if !matches {
		var groups []string
		for _, g := range saved.Groups {
			if groups = append(groups, fmt.Sprintf("%s with count = %d", g.Name, g.Count)); g.HasBrain {
				groups[len(groups)-1] += " and a brain"
			}
		}
		return nil, param.Problems{{
			Where: sc.Resolved.Get("agents").Where, Path: "agents",
			Message: "groups cannot change in mid-run; the checkpoint's run began with " + strings.Join(groups, ", "),
		}}
	}
	w, err := build(sc, workers, &saved)
	if err != nil {
		return nil, err
	}
	w.Now, w.AgentSteps, w.restored = saved.Step, saved.AgentSteps, true
	if err := w.restore(saved, data); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *World) restore(saved Saved, data []byte) error {
	errDamaged := errors.New("the checkpoint is damaged: its index does not match its contents")
	if saved.RosterSize < 0 || saved.RosterSize > int64(len(data)) {
		return errDamaged
	}
	if err := state.Restore(data[:saved.RosterSize], w.Roster); err != nil {
		return err
	}
	data = data[saved.RosterSize:]
	states := map[*Part][]byte{}
	for _, old := range saved.Parts {
		if old.Size < 0 || old.Size > int64(len(data)) {
			return errDamaged
		}
		if p := w.Part(old.Path); p != nil && scenario.SamePlugin(old.Plugin, p.Use.Plugin.Name) {
			states[p] = data[:old.Size]
		}
		data = data[old.Size:]
	}
	for _, p := range w.Parts {
		if bytes, ok := states[p]; ok && p.Keeper != nil {
			if err := w.Call(p, func() error { return state.Restore(bytes, p.Keeper) }); err != nil {
				return err
			}
		}
	}
	return nil
}
