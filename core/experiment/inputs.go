package experiment

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/biotope/biotope/core/record"
)

// inputs describes what the runs start from, by path: saved agents, and the run to branch from.
func (p *Plan) inputs() map[string]string {
	inputs := map[string]string{}
	for _, g := range p.Base.Groups {
		if g.Saved != nil {
			inputs[g.From] = "agents with the checksum " + g.Saved.Checksum[:12]
		}
	}
	if parent := string(p.Base.From); parent != "" {
		if m, err := record.ReadManifest(parent); err == nil && m.Experiment != nil {
			inputs[parent] = fmt.Sprintf("runs of %d steps", m.Scenario.Get("steps").Int)
		} else if err == nil {
			inputs[parent] = fmt.Sprintf("a run at step %d", m.Step)
		}
	}
	return inputs
}

// checkInputs refuses to start more of a folder's runs from anything else than its first ones had.
func (p *Plan) checkInputs(top string) error {
	m, err := record.ReadManifest(top)
	if err != nil || m.Experiment == nil {
		return nil //nolint:nilerr // the experiment has not begun
	}
	now := p.inputs()
	for _, path := range slices.Sorted(maps.Keys(m.Experiment.Inputs)) {
		if was := m.Experiment.Inputs[path]; was != now[path] {
			return fmt.Errorf("%s held %s when %s began, and now holds %s, so new runs would not match the old; put it back, or start a new experiment",
				path, was, top, cmp.Or(now[path], "nothing"))
		}
	}
	return nil
}
