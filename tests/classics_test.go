package tests

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/plugins/environment/flocking"
	"github.com/biotope/biotope/plugins/environment/schelling"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/vec"
)

func stepWorld(t testing.TB, w *world.World, steps int64) *world.World {
	t.Helper()
	for range steps {
		if err := w.Step(); err != nil {
			t.Fatal(err)
		}
	}
	return w
}

// gauge reads one of a world's measures.
func gauge(t testing.TB, w *world.World, name string) float64 {
	t.Helper()
	for _, m := range w.Scenario.Measures {
		if m.Name == name {
			x, err := w.Read(m)
			must(t, err)
			return x
		}
	}
	t.Fatalf("there is no measure %q", name)
	return 0
}

// bodyColumns reads some of the environment's columns, for the living in order of id.
func bodyColumns(t testing.TB, w *world.World, names ...string) (columns [][]float64) {
	t.Helper()
	slots := slices.Collect(w.Roster.Living(agent.All))
	slices.SortFunc(slots, func(a, b agent.Slot) int { return int(w.Roster.ID(a) - w.Roster.ID(b)) })
	for _, name := range names {
		column := make([]float64, len(slots))
		must(t, w.Column(*w.Scenario.Column("environment." + name), slots, column))
		columns = append(columns, column)
	}
	return columns
}

// A turnByTurn environment hands each agent's turn to a test.
type turnByTurn struct {
	sdk.Environment
	turn func(s agent.Slot, act func())
}

func (e turnByTurn) Act(b sdk.Batch, actions sdk.Rows) (err error) {
	for _, s := range b.Slots {
		b.Slots = []agent.Slot{s}
		e.turn(s, func() { err = e.Environment.Act(b, actions) })
	}
	return err
}

func eachTurn(p sdk.Plugin, turn func(s agent.Slot, act func())) []sdk.Plugin {
	build := p.Build
	p.Build = func(s sdk.Setup, params param.Value) (*sdk.Instance, error) {
		in, err := build(s, params)
		if err == nil {
			in.Environment = turnByTurn{in.Environment, turn}
		}
		return in, err
	}
	return []sdk.Plugin{p}
}

func TestSchellingFollowsItsRules(t *testing.T) {
	var w *world.World
	moves := 0
	spy := eachTurn(schelling.Plugin, func(s agent.Slot, act func()) {
		before, alike := bodyColumns(t, w, "x", "y"), -1
		x, y := before[0], before[1]
		for o := range agent.Slot(len(x)) {
			if w.Roster.Group(o) == w.Roster.Group(s) && max(math.Abs(x[o]-x[s]), math.Abs(y[o]-y[s])) <= 2 {
				alike++
			}
		}
		act()
		after, occupants := bodyColumns(t, w, "x", "y", "happy"), 0
		for o := range x {
			if x[o] == after[0][s] && y[o] == after[1][s] {
				occupants++
			}
		}
		stayed, happy := after[0][s] == x[s] && after[1][s] == y[s], alike >= 8
		if stayed != happy || (after[2][s] == 1) != happy || !stayed && occupants > 0 {
			t.Fatalf("agent %d has %d like neighbours; stayed: %t; its cell held %d", s, alike, stayed, occupants)
		}
		if !stayed {
			moves++
		}
	})
	w = found(t, resolveWith(t, spy, "benchmarks/schelling-large",
		"environment.width=15", "environment.height=12", "agents.blue.count=70", "agents.orange.count=70"))
	if stepWorld(t, w, 5); moves < 50 || moves > 650 {
		t.Errorf("%d of 700 turns were moves", moves)
	}
}

func TestFlockingMatchesAPlainTwin(t *testing.T) {
	var x, y, vx, vy []float64
	spy := eachTurn(flocking.Plugin, func(s agent.Slot, act func()) {
		act()
		var ax, ay, n float64
		for o := range x {
			hx, hy := math.Remainder(x[o]-x[s], 150), math.Remainder(y[o]-y[s], 150)
			if distance := math.Hypot(hx, hy); o != int(s) && distance <= 15 {
				ax, ay, n = ax+0.03*hx+0.05*vx[o], ay+0.03*hy+0.05*vy[o], n+1
				if distance < 1 {
					ax, ay = ax-0.015*hx, ay-0.015*hy
				}
			}
		}
		ax, ay = vx[s]+ax/max(n, 1), vy[s]+ay/max(n, 1)
		vx[s], vy[s] = ax/math.Hypot(ax, ay), ay/math.Hypot(ax, ay)
		x[s], y[s] = math.Mod(x[s]+vx[s]+150, 150), math.Mod(y[s]+vy[s]+150, 150)
	})
	w := found(t, resolveWith(t, spy, "benchmarks/flocking-large"))
	twin := bodyColumns(t, w, "x", "y", "vx", "vy")
	x, y, vx, vy = twin[0], twin[1], twin[2], twin[3]
	for i, got := range bodyColumns(t, stepWorld(t, w, 10), "x", "y", "vx", "vy") {
		if !slices.EqualFunc(got, twin[i], func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Errorf("column %d begins %v, and the twin's %v", i, got[:4], twin[i][:4])
		}
	}
}

// plainWolfSheep is the small benchmark case, written with nothing of Biotope. It returns the sheep,
// the wolves and the share of grown grass after some steps.
func plainWolfSheep(r *rand.Rand, steps int) [3]float64 {
	type beast struct {
		x, y   int
		energy float64
		dead   bool
	}
	var countdown [25 * 25]int
	for c := range countdown {
		if r.IntN(2) == 0 {
			countdown[c] = 1 + r.IntN(20)
		}
	}
	var herds [2][]*beast
	food, birth, least := [2]float64{5, 13}, [2]float64{0.2, 0.1}, [2]float64{1, 0}
	for kind, n := range [2]int{60, 40} {
		for range n {
			herds[kind] = append(herds[kind], &beast{x: r.IntN(25), y: r.IntN(25), energy: 1 + (2*food[kind]-1)*r.Float64()})
		}
	}
	for range steps {
		for kind, herd := range herds {
			r.Shuffle(len(herd), func(i, j int) { herd[i], herd[j] = herd[j], herd[i] })
			for _, b := range herd {
				move := [8]int{0, 1, 2, 3, 5, 6, 7, 8}[r.IntN(8)]
				b.x, b.y, b.energy = min(max(b.x+move%3-1, 0), 24), min(max(b.y+move/3-1, 0), 24), b.energy-1
				prey := slices.IndexFunc(herds[0], func(o *beast) bool { return !o.dead && o.x == b.x && o.y == b.y })
				if kind == 0 && countdown[25*b.y+b.x] == 0 {
					countdown[25*b.y+b.x], b.energy = 20, b.energy+food[0]
				} else if kind == 1 && prey >= 0 {
					herds[0][prey].dead, b.energy = true, b.energy+food[1]
				}
				if b.dead = b.energy < least[kind]; !b.dead && r.Float64() < birth[kind] {
					b.energy /= 2
					herds[kind] = append(herds[kind], new(*b))
				}
			}
		}
		for kind := range herds {
			herds[kind] = slices.DeleteFunc(herds[kind], func(b *beast) bool { return b.dead })
		}
		for c := range countdown {
			countdown[c] = max(countdown[c]-1, 0)
		}
	}
	grown := len(slices.DeleteFunc(countdown[:], func(left int) bool { return left > 0 }))
	return [3]float64{float64(len(herds[0])), float64(len(herds[1])), float64(grown) / 625}
}

func TestWolfSheepAgreesWithAPlainTwinOverSeeds(t *testing.T) {
	const seeds = 200
	sc, r := resolve(t, "benchmarks/wolf-sheep-small"), rand.New(rand.NewPCG(1, 2))
	names := [3]string{"agents.sheep.count", "agents.wolves.count", "environment.grass"}
	for _, steps := range []int{8, 100} {
		var got, want [3][]float64
		for sc.Seed = range int64(seeds) {
			w, twin := stepWorld(t, found(t, sc), int64(steps)), plainWolfSheep(r, steps)
			for i, name := range names {
				got[i], want[i] = append(got[i], gauge(t, w, name)), append(want[i], twin[i])
			}
		}
		for i, name := range names {
			a, aVariance := stat.MeanVariance(got[i], nil)
			b, bVariance := stat.MeanVariance(want[i], nil)
			if math.Abs(a-b) > 3.5*math.Sqrt((aVariance+bVariance)/seeds) {
				t.Errorf("%s at step %d has a mean of %g, and in the twin %g", name, steps, a, b)
			}
		}
	}
}

func TestSheepWithBrainsGoWhereTheySee(t *testing.T) {
	seeker := sdk.NewBrain(sdk.About{Name: "seeker"}, func(sdk.Setup, struct{}) (grassSeeker, error) { return grassSeeker{}, nil })
	w := found(t, resolveWith(t, []sdk.Plugin{seeker}, "wolf-sheep", `agents.sheep.brain.plugin="seeker"`, "agents.sheep.count=200"))
	if grazing := gauge(t, stepWorld(t, w, 1), "environment.grazing"); grazing < 0.97 { // half of the cells have grass
		t.Errorf("%g of the moves toward grass found it", grazing)
	}
}

type grassSeeker struct{}

func (grassSeeker) Think(b sdk.Batch, observations, actions sdk.Rows) error {
	for row := range b.Slots {
		copy(actions.Row(row), observations.Row(row))
	}
	return nil
}

func TestSIRMeetsTheFinalSizeEquationAtAnySpan(t *testing.T) {
	daily := stepWorld(t, found(t, resolve(t, "sir", "agents.people.count=30000", "environment.fatality=0.25")), 400)
	atOnce := stepWorld(t, found(t, resolve(t, "sir", "agents.people.count=30000", "environment.fatality=0.25", "environment.span=400")), 1)
	attack, dead := gauge(t, daily, "environment.attack_rate"), gauge(t, daily, "environment.dead")
	if math.Abs(attack-0.7968) > 0.015 || math.Abs(dead/30000-0.25*attack) > 0.01 || dead+gauge(t, daily, "agents.people.count") != 30000 {
		t.Errorf("%g were infected, and %g died", attack, dead)
	}
	if !slices.Equal(bodyColumns(t, daily, "phase")[0], bodyColumns(t, atOnce, "phase")[0]) {
		t.Error("the span of a step changed who was infected")
	}
}

func TestSIRRecoversAtItsRate(t *testing.T) {
	w := found(t, resolve(t, "sir", "agents.people.count=10000", "environment.infected=10000", "environment.span=2.5"))
	if ill := gauge(t, stepWorld(t, w, 4), "environment.infected"); math.Abs(ill-10000/math.E) > 200 {
		t.Errorf("%g are ill after one mean illness", ill)
	}
}

func TestClassicsGoOnAlikeAfterARestoreAndOnAnyCPU(t *testing.T) {
	for name, sets := range map[string][]string{
		"schelling": nil, "wolf-sheep": nil, "wolf-sheep-evolved": nil, "sir": nil,
		// The plane's buckets are cut for the sight that it was built with.
		"flocking": {`change=[{at = 2, set = {"environment.sight" = 20}}]`},
	} {
		sc := resolve(t, name, sets...)
		save := func(w *world.World) (world.Saved, []byte) {
			var data bytes.Buffer
			index, err := w.Save(&data)
			must(t, err)
			return index, data.Bytes()
		}
		original := stepWorld(t, found(t, sc), 3)
		index, data := save(original)
		_, want := save(stepWorld(t, original, 25))
		vec.EachLevel(func(level vec.Level) {
			restored, err := world.Restore(sc, 1, index, data)
			must(t, err)
			_, err = restored.Scene()
			must(t, err)
			if _, got := save(stepWorld(t, restored, 25)); !bytes.Equal(got, want) {
				t.Errorf("%s ends otherwise after a restore, on %s", name, level)
			}
			must(t, restored.Close())
		})
	}
}

// BenchmarkClassics times whole runs as the peers are timed: from the resolved scenario to the last
// step, with a new seed each time. Run it with -cpu 1. Each case is also run with 10 and 100 times the
// agents and the area.
func BenchmarkClassics(b *testing.B) {
	for _, name := range []string{"schelling-small", "schelling-large", "flocking-small", "flocking-large", "wolf-sheep-small", "wolf-sheep-large"} {
		for _, stretch := range [][2]int{{1, 1}, {5, 2}, {10, 10}} {
			times := stretch[0] * stretch[1]
			b.Run(fmt.Sprintf("%s/x%d", name, times), func(b *testing.B) {
				sc := resolve(b, "benchmarks/"+name)
				side, _ := sc.Environment.Params.Get("width").Number()
				sets := []string{fmt.Sprint("environment.width=", int(side)*stretch[0]), fmt.Sprint("environment.height=", int(side)*stretch[1])}
				for _, g := range sc.Groups {
					sets = append(sets, fmt.Sprintf("agents.%s.count=%d", g.Name, g.Count*times))
				}
				timeRuns(b, resolve(b, "benchmarks/"+name, sets...))
			})
		}
	}
}

func timeRuns(b *testing.B, sc *scenario.Scenario) {
	b.ReportAllocs()
	var agentSteps int64
	for sc.Seed = 1; b.Loop(); sc.Seed++ {
		w, err := world.New(sc, 1)
		must(b, err)
		must(b, w.Found())
		must(b, stepWorld(b, w, sc.Steps).Close())
		agentSteps += w.AgentSteps
	}
	b.ReportMetric(float64(b.Elapsed())/float64(agentSteps), "ns/agent-step")
}
