// Package subject has what the analyses that run trials share: the parameters that say who is
// tested and on what, and the task of comparing two quantities. It imports only the SDK.
package subject

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// Best are the parameters that say which agents are the best. Embed them.
type Best struct {
	RankBy param.Column `help:"The per-agent measure that says who is best. If empty, the ranking of the latest analysis before this one that has one, or else the measure fitness."`
}

// Params say who is tested. Embed them.
type Params struct {
	Best
	Top   int        `default:"1" min:"1" max:"1000" help:"How many of the best agents, or of the first in the file, are tested. Ties go to the lower id."`
	Agent int64      `min:"0" help:"The id of the one agent to test, alive or in the file. Ids start at 1; 0 names nobody."`
	File  param.Path `role:"brain" help:"A saved agent or population to test in place of the living."`
}

// NobodyLeft is the finding about a group that has died out.
const NobodyLeft = "No agent is left alive to be tested."

// Check refuses parameters that contradict each other, or that can find no subject.
func (p Params) Check(s sdk.Setup) error {
	switch {
	case p.File == "" && len(s.Groups) == 0:
		return param.Invalid("file", "there is no subject, as the scenario has no agents; name a saved agent here")
	case p.Agent != 0 && p.Top != 1:
		return param.Invalid("top", "agent names one subject, so top cannot be %d; leave one of them out", p.Top)
	case p.RankBy != "" && (p.Agent != 0 || p.File != ""):
		return param.Invalid("rank_by", "it ranks the living, so it cannot go with agent or file; leave one of them out")
	}
	return nil
}

// Pick returns the subjects, best first. There are none if the best are asked for and nobody is alive.
func (p Params) Pick(lab sdk.Lab) ([]sdk.Subject, error) {
	if p.File != "" {
		return p.load(lab)
	}
	if p.Agent == 0 {
		ranked, err := p.Rank(lab)
		return ranked[:min(p.Top, len(ranked))], err
	}
	all, err := lab.Subjects(lab.Agents())
	if err != nil {
		return nil, err
	}
	return p.named(all, fmt.Sprintf("alive at step %d", lab.Tick().Step))
}

func (p Params) load(lab sdk.Lab) ([]sdk.Subject, error) {
	saved, err := lab.Load(p.File)
	switch {
	case err != nil:
		return nil, err
	case len(saved) == 0:
		return nil, fmt.Errorf("there is no subject, as %s holds no agent", p.File)
	case p.Agent != 0:
		return p.named(saved, "in "+string(p.File))
	}
	return saved[:min(p.Top, len(saved))], nil
}

func (p Params) named(all []sdk.Subject, where string) ([]sdk.Subject, error) {
	if i := slices.IndexFunc(all, func(s sdk.Subject) bool { return s.ID == agent.ID(p.Agent) }); i >= 0 {
		return all[i : i+1], nil
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("agent %d cannot be tested, as nobody is %s", p.Agent, where)
	}
	byID := func(a, b sdk.Subject) int { return cmp.Compare(a.ID, b.ID) }
	return nil, fmt.Errorf("agent %d is not among the %d %s, whose ids lie between %d and %d; leave agent out to test the best",
		p.Agent, len(all), where, slices.MinFunc(all, byID).ID, slices.MaxFunc(all, byID).ID)
}

// Rank returns the living, best first.
func (b Best) Rank(lab sdk.Lab) ([]sdk.Subject, error) {
	living := lab.Agents()
	all, err := lab.Subjects(living)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	measure := string(b.RankBy)
	if measure == "" {
		if ranked := asRanked(all, lab.Earlier()); len(ranked) > 0 {
			return ranked, nil
		}
		measure = "fitness"
	}
	scores, err := lab.Column(measure, living)
	if err != nil {
		return nil, fmt.Errorf("cannot tell who is best (set rank_by, or run comparison first): %w", err)
	}
	return ByScore(all, scores), nil
}

// asRanked orders subjects by the latest ranking that names any of them, leaving out the rest.
func asRanked(all []sdk.Subject, earlier []sdk.NamedResult) []sdk.Subject {
	index := make(map[agent.ID]int, len(all))
	for i, s := range all {
		index[s.ID] = i
	}
	var ranked []sdk.Subject
	for _, e := range slices.Backward(earlier) {
		for _, id := range e.Result.Ranking {
			if i, ok := index[id]; ok {
				ranked = append(ranked, all[i])
			}
		}
		if len(ranked) > 0 {
			break
		}
	}
	return ranked
}

// ByScore returns the subjects from the highest score down. Ties go to the lower id, and a
// missing score comes last.
func ByScore(subjects []sdk.Subject, scores []float64) []sdk.Subject {
	order := make([]int, len(subjects))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(scores[j], scores[i]), cmp.Compare(subjects[i].ID, subjects[j].ID))
	})
	ranked := make([]sdk.Subject, len(subjects))
	for place, i := range order {
		ranked[place] = subjects[i]
	}
	return ranked
}
