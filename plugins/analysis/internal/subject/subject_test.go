package subject

import (
	"fmt"
	"strings"
	"testing"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
)

// fourAgents is a lab in which agents 1 to 4 live, and whose files hold agents 9, 7 and 8.
type fourAgents struct {
	sdk.Lab
	earlier []sdk.NamedResult
}

func (l fourAgents) Earlier() []sdk.NamedResult { return l.earlier }
func (fourAgents) Tick() sdk.Tick               { return sdk.Tick{Step: 10} }
func (fourAgents) Agents() []agent.Slot         { return []agent.Slot{0, 1, 2, 3} }

func (fourAgents) Subjects([]agent.Slot) ([]sdk.Subject, error) {
	return []sdk.Subject{{ID: 1}, {ID: 2}, {ID: 3}, {ID: 4}}, nil
}

func (fourAgents) Load(param.Path) ([]sdk.Subject, error) {
	return []sdk.Subject{{ID: 9}, {ID: 7}, {ID: 8}}, nil
}

func (fourAgents) Column(name string, _ []agent.Slot) ([]float64, error) {
	return map[string][]float64{"fitness": {table.Missing, 5, 7, 5}, "age": {9, 1, 2, 3}}[name], nil
}

func TestPick(t *testing.T) {
	ranking := func(ids ...agent.ID) sdk.NamedResult { return sdk.NamedResult{Result: sdk.Result{Ranking: ids}} }
	ranked := []sdk.NamedResult{ranking(1, 2), ranking(4, 99, 2), ranking(), ranking(77)}
	for _, c := range []struct {
		p       Params
		earlier []sdk.NamedResult
		want    string
	}{
		{Params{Top: 1}, nil, "3"},
		{Params{Top: 9}, nil, "3 2 4 1"},
		{Params{Top: 3}, ranked, "4 2"},
		{Params{Top: 2, Best: Best{"age"}}, ranked, "1 4"},
		{Params{Top: 1, Agent: 2}, ranked, "2"},
		{Params{Top: 2, File: "saved"}, ranked, "9 7"},
		{Params{Top: 1, File: "saved", Agent: 8}, nil, "8"},
		{Params{Top: 1, Agent: 5}, nil, "agent 5 is not among the 4 alive at step 10, whose ids lie between 1 and 4; leave agent out to test the best"},
	} {
		subjects, err := c.p.Pick(fourAgents{earlier: c.earlier})
		var got []string
		for _, s := range subjects {
			got = append(got, fmt.Sprint(s.ID))
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%+v picks %v, want %s", c.p, got, c.want)
		}
	}
}
