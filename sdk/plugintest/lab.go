package plugintest

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/table"
)

var errNeedsRun = fmt.Errorf("%w: it needs real agents, which `runner plugin check --scenario` gives it", ErrSkipped)

func (w *world) analyze(living []agent.Slot) error {
	slices.SortFunc(living, func(a, b agent.Slot) int { return cmp.Compare(w.roster.ID(a), w.roster.ID(b)) })
	result, err := w.in.Analysis.Analyze(lab{w, living})
	if err != nil || result == nil {
		return err
	}
	for _, v := range result.Values {
		if !slices.ContainsFunc(w.Values, func(declared sdk.ValueInfo) bool { return declared.Name == v.Name }) {
			return fmt.Errorf("the value %q is not declared in About.Values", v.Name)
		} else if faulty(v.Value) {
			return fmt.Errorf("the value %q is %v; where there is no number give table.Missing", v.Name, v.Value)
		}
	}
	for _, t := range result.Tables {
		err = errors.Join(err, t.Check())
	}
	return errors.Join(err, w.trace.noteJSON(moment{w.step, "the result", 0}, result))
}

// A lab has a population whose columns are noise, and nothing to run trials on.
type lab struct {
	w      *world
	agents []agent.Slot
}

func (l lab) Tick() sdk.Tick       { return l.w.tick("analyze") }
func (l lab) Final() bool          { return l.w.step+8 > int64(l.w.Steps) }
func (l lab) Agents() []agent.Slot { return l.agents }

func (l lab) Column(name string, slots []agent.Slot) ([]float64, error) {
	column := make([]float64, len(slots))
	for i, s := range slots {
		column[i] = l.w.column(name, s)
	}
	return column, nil
}

func (lab) Export(string, agent.Slot, sdk.Rows) (sdk.Rows, error) { return sdk.Rows{}, errNeedsRun }
func (lab) Earlier() []sdk.NamedResult                            { return nil }
func (lab) History() (table.Table, error)                         { return table.Table{}, errNeedsRun }
func (lab) Subjects([]agent.Slot) ([]sdk.Subject, error)          { return nil, errNeedsRun }
func (lab) Load(param.Path) ([]sdk.Subject, error)                { return nil, errNeedsRun }
func (lab) Design(param.Plugin, sdk.Subject) (sdk.Design, error)  { return sdk.Design{}, errNeedsRun }
func (lab) Units(param.Plugin, sdk.Subject) ([]string, error)     { return nil, errNeedsRun }
func (lab) Run(sdk.Block) (sdk.Outcomes, error)                   { return sdk.Outcomes{}, errNeedsRun }
