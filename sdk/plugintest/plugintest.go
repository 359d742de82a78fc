// Package plugintest finds the faults in a plugin that would spoil a study without stopping it. It
// plays the plugin in a small world, among stand-ins for the other roles, in several ways that must
// all give the same result:
//
//	func TestPlugin(t *testing.T) { plugintest.Run(t, Plugin, plugintest.Case{}) }
//
// `runner plugin check` makes the same checks of a plugin in any language.
package plugintest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// A Case is the setting in which a plugin is checked. Whatever is left out has a default.
type Case struct {
	Params param.Value // a table of those that differ from their defaults
	Groups []sdk.Group // by default, one of 40 agents
	Steps  int         // by default 24
	// Closed is for an environment that evolution cannot add agents to. No stand-in then tries.
	Closed bool

	// A brain serves one Group. It gets the members and observations that an Environment, with its own
	// parameters, has when agents act at random. With none, it gets noise on the ports of Stages: by
	// default one stage, with 6 observations and 3 actions from 0 to 1.
	Group             agent.Group
	Environment       *sdk.Plugin
	EnvironmentParams param.Value
	Stages            []sdk.Stage
}

// A Finding is the outcome of one check.
type Finding struct {
	Check string // what should be so, such as "the same seed gives the same result"
	Err   error  // nil if it is so. It wraps ErrSkipped if the check could not be made
}

// Failed reports whether the check found a fault.
func (f Finding) Failed() bool { return f.Err != nil && !errors.Is(f.Err, ErrSkipped) }

// ErrSkipped marks a check that could not be made.
var ErrSkipped = errors.New("not checked")

// The checks that every role has.
const (
	CheckRuns     = "it runs, and its outputs are within their bounds"
	CheckSeed     = "the same seed gives the same result"
	CheckWorkers  = "the number of workers changes nothing"
	CheckSnapshot = "a run that is saved and restored goes on as it would have"
)

// A T is a *testing.T.
type T interface {
	Helper()
	Errorf(format string, args ...any)
	Logf(format string, args ...any)
}

// Run fails a test for each fault that Check finds.
func Run(t T, p sdk.Plugin, c Case) {
	t.Helper()
	for _, f := range Check(p, c) {
		if f.Failed() {
			t.Errorf("%s: it should be that %s, but: %v", p.Name, f.Check, f.Err)
		} else if f.Err != nil {
			t.Logf("%s: %s: %v", p.Name, f.Check, f.Err)
		}
	}
}

// Check makes every check that applies to a plugin. It stops early if the plugin does not run, or
// does not repeat itself, since then nothing can be compared.
func Check(p sdk.Plugin, c Case) []Finding {
	s, err := newSubject(p, c)
	var plain *trace
	if err == nil {
		plain, err = s.play(manner{})
	}
	findings := []Finding{{CheckRuns, err}}
	if err != nil {
		return findings
	}
	findings = append(findings, Finding{CheckSeed, s.compare(plain, manner{},
		"Take all randomness from the batch, the tick or the setup, never range over a map, and keep no state outside the instance")})
	if findings[1].Err != nil {
		return findings
	}
	add := func(applies bool, check string, test func() error) {
		if applies {
			findings = append(findings, Finding{check, test()})
		}
	}
	same := func(m manner, advice string) func() error { return func() error { return s.compare(plain, m, advice) } }
	add(true, CheckWorkers, same(manner{workers: 3}, "A result must not depend on where Split cuts"))
	add(p.Role == sdk.RoleBrain || (p.Role == sdk.RoleEnvironment && plain.ported), "a batch equals its members one at a time",
		same(manner{singly: true}, "Use each member's own random numbers, and nothing of the other rows"))
	add(len(p.Measures) > 0 || p.Has(sdk.CanScene), "reading measures and scenes changes nothing",
		same(manner{unwatched: true}, "A measure or a scene must not write to the instance's state"))
	add(p.Bits, "observations as bits equal those as rows", same(manner{bits: true}, "ObserveBits and ThinkBits must do what Observe and Think do"))
	add(true, CheckSnapshot, func() error { return s.checkSnapshot(plain) })
	add(plain.placed, "its footprints name all that agents read and write", s.checkFootprints)
	add(p.Has(sdk.CanEncode), "a genome comes back as it went out", func() error { return s.inspect((*world).checkGenome) })
	add(p.Has(sdk.CanProbe), "a lesion holds", func() error { return s.inspect((*world).checkProbe) })
	return findings
}

// A subject is a plugin with its case complete.
type subject struct {
	sdk.Plugin
	Case
	params param.Value
	script script // nil unless it is a brain with an Environment
}

func newSubject(p sdk.Plugin, c Case) (*subject, error) {
	c.Steps = cmp.Or(c.Steps, 24)
	if len(c.Groups) == 0 {
		c.Groups = []sdk.Group{{Name: "agents", Count: 40, HasBrain: p.Role != sdk.RoleEnvironment}}
	}
	if len(c.Stages) == 0 {
		c.Stages = []sdk.Stage{{
			Name:         "stand-in",
			Observations: sdk.Ports{{Name: "sense", Shape: []int{6}, Max: 1}},
			Actions:      sdk.Ports{{Name: "act", Shape: []int{3}, Max: 1}},
		}}
	}
	var r param.Resolver
	params := r.Table(p.Params, c.Params, "")
	if len(r.Problems) > 0 {
		return nil, r.Problems
	}
	if !p.Has(sdk.CanReconfigure) && slices.ContainsFunc(p.Params, func(f param.Field) bool { return f.Live }) {
		return nil, errors.New("it has a live parameter, but no Reconfigure that takes its parameter struct")
	}
	s := &subject{Plugin: p, Case: c, params: params}
	if p.Role != sdk.RoleBrain {
		s.Group = agent.All
	} else if c.Environment != nil {
		return s, s.writeScript()
	}
	return s, nil
}

// compare plays in some manner, and says where that first departs from an earlier play.
func (s *subject) compare(want *trace, m manner, advice string) error {
	got, err := s.play(m)
	if err != nil {
		return err
	}
	if at, ok := want.departure(got); ok {
		return fmt.Errorf("at step %d there is a difference in %s. %s", at.step, at, advice)
	}
	return nil
}

// CanResume returns an error that wraps ErrSkipped if a plugin offers no way to resume a run.
func CanResume(info sdk.Info) error {
	if info.Has(sdk.CanSnapshot) || info.Stateless {
		return nil
	}
	return fmt.Errorf("%w: it neither saves its state nor says that it has none, so its runs cannot be resumed", ErrSkipped)
}

func (s *subject) checkSnapshot(plain *trace) error {
	if err := CanResume(s.Info); err != nil {
		return err
	}
	advice := "List all that changes as the run goes in its state, and rebuild what is derived from that"
	if !s.Has(sdk.CanSnapshot) {
		advice = "It says that it is stateless, but something carries over from step to step"
	}
	return s.compare(plain, manner{restoreEvery: 5}, advice)
}

func (s *subject) checkFootprints() error {
	sequential, err := s.play(manner{order: inTurn})
	if err != nil {
		return err
	}
	return s.compare(sequential, manner{order: inWaves},
		"Agents whose footprints do not meet affected each other: list every place that Observe looks at, and every place that Act looks at or changes")
}
