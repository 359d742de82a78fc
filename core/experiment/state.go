package experiment

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
)

// The statuses that a run's manifest cannot state of itself.
const (
	Waiting record.Status = "waiting" // it has not begun, or is to be extended
	Killed  record.Status = "killed"  // it ended without a word
)

// A Tally counts runs by their status.
type Tally map[record.Status]int

func (t Tally) String() string {
	var parts []string
	for _, status := range []record.Status{record.Done, record.Running, record.Failed, record.Interrupted, Killed, Waiting} {
		if t[status] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", t[status], status))
		}
	}
	return strings.Join(parts, ", ")
}

// A State is how far one run has got.
type State struct {
	Status record.Status
	Step   int64
	Error  string

	manifest *record.Manifest // nil if there is nothing to go on from
	damaged  error            // why the manifest cannot be read
}

// StateOf reads the state of a run that is to have some number of steps; if that is negative, any will do.
func StateOf(dir string, steps int64) State {
	m, err := record.ReadManifest(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist) || (err == nil && !m.Intact(dir)):
		return State{Status: Waiting}
	case err != nil:
		return State{Status: record.Failed, Error: err.Error(), damaged: err}
	}
	s := State{Status: m.Status, Step: m.Step, Error: m.Error, manifest: m}
	if m.Status == record.Done && steps >= 0 && m.Scenario.Get("steps").Int != steps {
		s.Status = Waiting
	} else if m.Status == record.Running && !record.Busy(dir) {
		s.Status = Killed
	}
	return s
}

// A Run is one of a plan's, as Walk finds it.
type Run struct {
	State
	Index     int
	Dir       string
	Condition *scenario.Scenario
}

// Walk visits the runs of a shard in order, until visit returns false. With no folder, all are waiting.
func (p *Plan) Walk(top string, shard Shard, visit func(Run) bool) error {
	var sc *scenario.Scenario
	for run, resolved := shard.index, -1; run < p.Runs(); run += max(shard.count, 1) {
		if condition, _ := p.Split(run); condition != resolved {
			var err error
			if sc, err = p.Condition(condition); err != nil {
				return err
			}
			resolved = condition
		}
		r := Run{State: State{Status: Waiting}, Index: run, Condition: sc}
		if top != "" {
			r.Dir = p.Dir(top, run)
			r.State = p.state(r.Dir, sc)
		}
		if !visit(r) {
			break
		}
	}
	return nil
}

func (p *Plan) state(dir string, sc *scenario.Scenario) State {
	if p.AnalysisOnly {
		return StateOf(dir, -1)
	}
	return StateOf(dir, sc.Steps)
}

// Ended reports whether every run is done or has failed.
func (p *Plan) Ended(top string) (bool, error) {
	ended := true
	err := p.Walk(top, Shard{}, func(r Run) bool {
		ended = r.Status == record.Done || r.Status == record.Failed
		return ended
	})
	return ended, err
}
