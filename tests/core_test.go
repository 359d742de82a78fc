package tests

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

// duel is an environment in which every act kills a random agent and begets a child. It fails if
// the dead or the newborn act, or in the way and at the step that its parameters ask for.
type duel struct {
	duelParams
	roster *agent.Roster
	born   *agent.Column[int64]
	now    int64
}

type duelParams struct {
	Fault string
	Ports bool
}

var duelPlugins = []sdk.Plugin{
	sdk.NewEnvironment(sdk.About{Name: "duel"},
		func(s sdk.Setup, p duelParams) (*duel, error) {
			return &duel{duelParams: p, roster: s.Roster, born: agent.NewColumn[int64](s.Roster)}, nil
		},
		sdk.Gauge("level", "", "", func(d *duel) float64 {
			if d.fails("measure") {
				return math.NaN()
			}
			return float64(d.now)
		}),
		sdk.PerAgent("born", "", "", func(d *duel, s agent.Slot) float64 { return float64(*d.born.At(s)) }),
	),
	sdk.NewBrain(sdk.About{Name: "divider", Stateless: true}, func(sdk.Setup, struct{}) (divider, error) { return divider{}, nil }),
}

func (d *duel) fails(fault string) bool { return d.Fault == fault && d.now == 3 }

func (d *duel) Stages() []sdk.Stage {
	if !d.Ports {
		return []sdk.Stage{{Name: "duel"}}
	}
	return []sdk.Stage{{Name: "duel", Observations: sdk.Ports{{Name: "one", Max: 1}}, Actions: sdk.Ports{{Name: "force", Max: 1}}}}
}

func (d *duel) Enter(sdk.Batch) error { return nil }

func (d *duel) Observe(b sdk.Batch, observations sdk.Rows) error {
	d.now = b.Step
	for i := range observations.Data {
		if observations.Data[i] = 1; d.fails("observation") {
			observations.Data[i] = float32(math.NaN())
		} else if d.fails("action") {
			observations.Data[i] = 0
		}
	}
	return nil
}

func (d *duel) Act(b sdk.Batch, _ sdk.Rows) error {
	if d.now = b.Step; d.fails("error") {
		return errors.New("out of swords")
	} else if d.fails("panic") {
		panic("en garde")
	}
	for _, s := range b.All() {
		if !d.roster.Alive(s) || *d.born.At(s) >= b.Step {
			return fmt.Errorf("slot %d acted out of turn", s)
		}
		r := b.Rand(s)
		*d.born.At(d.roster.Spawn(s)) = b.Step
		if d.Fault == "plague" {
			d.roster.Kill(s)
		}
		for victim := agent.Slot(r.IntN(d.roster.Slots())); ; victim = (victim + 1) % agent.Slot(d.roster.Slots()) {
			if d.roster.Alive(victim) {
				d.roster.Kill(victim)
				break
			}
		}
	}
	return nil
}

type divider struct{}

func (divider) Think(_ sdk.Batch, observations, actions sdk.Rows) error {
	for i, x := range observations.Data {
		actions.Data[i] = x / x // NaN at 0
	}
	return nil
}

const duelScenario = `steps = 30
[environment]
plugin = "duel"
[agents.red]
count = 20
[agents.blue]
count = 10
`

var withBrains = []string{"environment.ports=true", "agents.red.brain=divider", "agents.blue.brain=random"}

func TestBirthAndDeathInMidStep(t *testing.T) {
	for _, schedule := range []string{"random", "fixed", "simultaneous", "by-group"} {
		bare := execute(t, resolveWith(t, duelPlugins, duelScenario, "schedule="+schedule), 1)
		if n := bare.value(t, "agents.red.count") + bare.value(t, "agents.blue.count"); n != 30 || bare.value(t, "environment.born") < 20 {
			t.Errorf("%s: %v agents are left, born at step %v on average", schedule, n, bare.value(t, "environment.born"))
		}
		// With ports the batches are cut otherwise, and the same must happen.
		thinking := execute(t, resolveWith(t, duelPlugins, duelScenario, append(withBrains, "schedule="+schedule)...), 1)
		sameResults(t, bare.Dir, thinking.Dir)
	}
}

func TestAFailingPluginIsNamed(t *testing.T) {
	for fault, want := range map[string]string{
		"error":       "duel (environment) failed at step 3: out of swords",
		"panic":       "duel (environment) failed at step 3: panic: en garde",
		"measure":     `duel (environment) failed at step 3: it gave NaN for "level"`,
		"observation": `duel (environment) failed at step 3: it gave NaN on the port "one" for agent`,
		"action":      `divider (agents.red.brain) failed at step 3: it gave NaN on the port "force" for agent`,
	} {
		run, err := engine.New(resolveWith(t, duelPlugins, duelScenario, append(withBrains, "environment.fault="+fault)...), engine.Options{})
		must(t, err)
		folder, err := record.Create(t.TempDir())
		must(t, err)
		if _, err = run.Execute(t.Context(), folder); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", fault, err, want)
		}
		must(t, errors.Join(run.Close(), folder.Close()))
		manifest, err := record.ReadManifest(folder.Dir)
		must(t, err)
		rows := 0
		must(t, record.ScanSeries(folder.Dir, "measures", func([]string, []float64) { rows++ }))
		if manifest.Status != record.Failed || !strings.HasPrefix(manifest.Error, want) || rows != 3 {
			t.Errorf("%s: the manifest says %s, and the table has %d rows", fault, manifest.Status, rows)
		}
	}
}

func TestStopsAndExtinction(t *testing.T) {
	bounded := execute(t, resolveWith(t, duelPlugins, duelScenario+"[[stop]]\nmeasure = 'environment.level'\nabove = 6.5"), 1)
	if bounded.Step != 7 {
		t.Errorf("the bound stopped the run at step %d", bounded.Step)
	}
	timed := execute(t, resolveWith(t, duelPlugins, duelScenario+"[[stop]]\nseconds = 0.01", "steps=1e12"), 1)
	if notes := strings.Join(timed.Notes, " "); !strings.Contains(notes, "time limit") {
		t.Errorf("the notes are %q", notes)
	}
	plague := execute(t, resolveWith(t, duelPlugins, duelScenario+"[[stop]]\nextinct = 'red'", "environment.fault=plague"), 1)
	text, err := os.ReadFile(filepath.Join(plague.Dir, "tables", "measures.csv"))
	must(t, err)
	lines := strings.Fields(string(text))
	// step, level, born, born.red, born.blue, red.count, blue.count
	last := strings.Split(lines[len(lines)-1], ",")
	if last[3] != "" || last[5] != "0" || plague.Step == 30 || !strings.Contains(strings.Join(plague.Notes, " "), "The group red died out") {
		t.Errorf("the last row is %q, and the notes are %q", last, plague.Notes)
	}
}

func TestColumnsAreRecordedByID(t *testing.T) {
	o := execute(t, resolveWith(t, duelPlugins, duelScenario+"[record.bodies]\nevery = 7\ncolumns = ['environment.born']\ngroup = 'blue'",
		"agents.red.count=1", "agents.blue.count=2", "steps=0"), 1)
	text, err := os.ReadFile(filepath.Join(o.Dir, "tables", "bodies.csv"))
	must(t, err)
	if want := "step,id,group,environment.born\n0,2,blue,0.0\n0,3,blue,0.0\n"; string(text) != want {
		t.Errorf("got\n%s", text)
	}
}
