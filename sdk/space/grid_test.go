package space_test

import (
	"bytes"
	"flag"
	"math"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
	"github.com/biotope/biotope/sdk/state"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// clone saves a keeper and restores it into another.
func clone[K state.Keeper](from, to K) K {
	var saved bytes.Buffer
	if err := state.Save(&saved, from); err != nil {
		panic(err)
	}
	return must(to, state.Restore(saved.Bytes(), to))
}

// A board is the slow twin of a grid with a neighbourhood.
type board struct {
	width, height, radius int
	edges                 space.Edges
	diamond               bool
}

func drawEdges(t *rapid.T) space.Edges {
	return rapid.SampledFrom([]space.Edges{space.Walls, space.Torus}).Draw(t, "edges")
}

func drawBoard(t *rapid.T) board {
	return board{
		width: rapid.IntRange(1, 12).Draw(t, "width"), height: rapid.IntRange(1, 12).Draw(t, "height"),
		radius: rapid.OneOf(rapid.IntRange(0, 2), rapid.IntRange(0, 14), rapid.Just(math.MaxInt)).Draw(t, "radius"),
		edges:  drawEdges(t), diamond: rapid.Bool().Draw(t, "diamond"),
	}
}

func (b board) neighborhood(g *space.Grid) *space.Neighborhood {
	if b.diamond {
		return g.VonNeumann(b.radius)
	}
	return g.Moore(b.radius)
}

func (b board) near(c, d space.Cell) bool {
	gap := func(i, j, n int) int {
		apart := max(i-j, j-i)
		if b.edges == space.Torus {
			return min(apart, n-apart)
		}
		return apart
	}
	dx, dy := gap(int(c)%b.width, int(d)%b.width, b.width), gap(int(c)/b.width, int(d)/b.width, b.height)
	return c != d && (dx+dy <= b.radius || !b.diamond && max(dx, dy) <= b.radius)
}

func TestNeighborhoodsAndStepsMatchBruteForce(t *testing.T) {
	deltas := [][2]int{{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}
	rapid.Check(t, func(t *rapid.T) {
		b := drawBoard(t)
		g := must(space.NewGrid(b.width, b.height, b.edges))
		n := b.neighborhood(g)
		for c := range space.Cell(g.Cells()) {
			var got, want []space.Cell
			for d := range n.Of(c) {
				for range n.Of(d) { // an inner loop must not disturb the outer
					break
				}
				got = append(got, d)
			}
			for d := range space.Cell(g.Cells()) {
				if b.near(c, d) {
					want = append(want, d)
				}
			}
			if slices.Sort(got); !slices.Equal(got, want) {
				t.Fatalf("around %d: got %v, want %v", c, got, want)
			}
			for h, d := range deltas {
				x, y := g.XY(c)
				x, y = x+d[0], y+d[1]
				if b.edges == space.Walls {
					x, y = min(max(x, 0), b.width-1), min(max(y, 0), b.height-1)
				}
				if got := g.Step(c, space.Heading(h)-8); got != g.Cell(x, y) {
					t.Fatalf("step %d from %d: got %d, want %d", h, c, got, g.Cell(x, y))
				}
			}
		}
	})
}

// churn has agents be born, move and die at random, and returns the living.
func churn(t *rapid.T, roster *agent.Roster, place func(agent.Slot)) []agent.Slot {
	for range rapid.IntRange(0, 150).Draw(t, "changes") {
		living := slices.Collect(roster.Living(agent.All))
		switch change := rapid.IntRange(0, 9).Draw(t, "change"); {
		case change < 5 || len(living) == 0:
			place(roster.Add(agent.Group(change%2), agent.Orphan))
		case change < 8:
			place(rapid.SampledFrom(living).Draw(t, "mover"))
		case change < 9:
			roster.Kill(rapid.SampledFrom(living).Draw(t, "victim"))
		default:
			roster.Settle()
		}
	}
	return slices.Collect(roster.Living(agent.All))
}

func TestSingleGridMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, roster := drawBoard(t), agent.NewRoster(2)
		g := must(space.NewSingleGrid(roster, b.width, b.height, b.edges))
		holders := slices.Repeat([]agent.Slot{agent.None}, g.Cells())
		leave := func(s agent.Slot) {
			if c := slices.Index(holders, s); c >= 0 {
				holders[c] = agent.None
			}
		}
		roster.OnDeath(leave)
		living := churn(t, roster, func(s agent.Slot) {
			c := rapid.IntRange(0, g.Cells()-1).Draw(t, "cell")
			free := holders[c] == agent.None
			if g.Place(s, space.Cell(c)) != free {
				t.Fatalf("cell %d is free: %t, but Place says otherwise", c, free)
			}
			if free {
				leave(s)
				holders[c] = s
			}
		})
		restored := clone(g, must(space.NewSingleGrid(roster, b.width, b.height, b.edges)))
		r, twin := rng.Key(1).Stream(), rng.Key(1).Stream()
		for range 20 {
			c := g.RandomEmpty(&r)
			if c != restored.RandomEmpty(&twin) || (c == space.Nowhere) == slices.Contains(holders, agent.None) || c >= 0 && holders[c] >= 0 {
				t.Fatalf("RandomEmpty gave %d of %v", c, holders)
			}
		}
		for _, g := range []*space.SingleGrid{g, restored} {
			for _, s := range living {
				if int(g.Where(s)) != slices.Index(holders, s) {
					t.Fatalf("agent %d is at %d in %v", s, g.Where(s), holders)
				}
			}
			checkAround(t, b, g, roster, holders)
		}
	})
}

func checkAround(t *rapid.T, b board, g *space.SingleGrid, roster *agent.Roster, holders []agent.Slot) {
	n := b.neighborhood(g.Grid)
	for c := range space.Cell(g.Cells()) {
		var want []agent.Slot
		counts := map[agent.Group]int{agent.All: 0, 0: 0, 1: 0}
		for d, s := range holders {
			if s != agent.None && b.near(c, space.Cell(d)) {
				want = append(want, s)
				counts[roster.Group(s)]++
				counts[agent.All]++
			}
		}
		if slices.Sort(want); g.At(c) != holders[c] || !slices.Equal(slices.Sorted(g.Around(c, n)), want) {
			t.Fatalf("at or around %d: want %d and %v", c, holders[c], want)
		}
		for group, want := range counts {
			if got := g.CountAround(c, n, group); got != want {
				t.Fatalf("group %d around %d: got %d, want %d", group, c, got, want)
			}
		}
	}
}

func TestMultiGridMatchesBruteForce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b, roster := drawBoard(t), agent.NewRoster(2)
		g := must(space.NewMultiGrid(roster, b.width, b.height, b.edges))
		where, latestFirst := map[agent.Slot]space.Cell{}, []agent.Slot{}
		leave := func(s agent.Slot) {
			latestFirst = slices.DeleteFunc(latestFirst, func(o agent.Slot) bool { return o == s })
		}
		roster.OnDeath(leave)
		churn(t, roster, func(s agent.Slot) {
			leave(s)
			where[s], latestFirst = space.Cell(rapid.IntRange(0, g.Cells()-1).Draw(t, "cell")), slices.Insert(latestFirst, 0, s)
			g.Place(s, where[s])
		})
		for _, g := range []*space.MultiGrid{g, clone(g, g.Multi(roster))} {
			n := b.neighborhood(g.Grid)
			for c := range space.Cell(g.Cells()) {
				var at, around []agent.Slot
				for _, s := range latestFirst {
					if where[s] == c && g.Where(s) == c {
						at = append(at, s)
					} else if b.near(c, where[s]) {
						around = append(around, s)
					}
				}
				if !slices.Equal(slices.Collect(g.At(c)), at) || g.Count(c) != len(at) || g.Latest(c) != append(at, agent.None)[0] {
					t.Fatalf("at %d: got %v, want %v", c, slices.Collect(g.At(c)), at)
				}
				if slices.Sort(around); !slices.Equal(slices.Sorted(g.Around(c, n)), around) {
					t.Fatalf("around %d: want %v", c, around)
				}
			}
		}
	})
}

func TestRandomEmptyIsUniform(t *testing.T) {
	roster := agent.NewRoster(1)
	g := must(space.NewSingleGrid(roster, 3, 2, space.Walls))
	g.Place(roster.Add(0, agent.Orphan), 1)
	g.Place(roster.Add(0, agent.Orphan), 4)
	r, hits := rng.Key(3).Stream(), make([]float64, 6)
	for range 40_000 {
		hits[g.RandomEmpty(&r)]++
	}
	for c, want := range []float64{1e4, 0, 1e4, 1e4, 0, 1e4} {
		if math.Abs(hits[c]-want) > 4*math.Sqrt(want) {
			t.Errorf("cell %d was drawn %g times, want about %g", c, hits[c], want)
		}
	}
}

func TestImpossibleGridsAreRefused(t *testing.T) {
	for _, size := range [][2]int{{0, 1}, {1, -1}, {1 << 40, 1 << 40}} {
		if _, err := space.NewGrid(size[0], size[1], space.Walls); err == nil {
			t.Errorf("a grid of %v was made", size)
		}
	}
	roster := agent.NewRoster(1)
	g := must(space.NewSingleGrid(roster, 1, 1, space.Torus))
	if g.Scatter([]agent.Slot{roster.Add(0, agent.Orphan), roster.Add(0, agent.Orphan)}, 1) == nil {
		t.Error("two agents were put in one cell")
	}
}

func TestCountDown(t *testing.T) {
	timers := space.Layer[uint16]{9, 0, 1, 0x8000, 0xffff, 0x100, 0, 2, 0, 7}
	space.CountDown(timers[1:])
	if want := (space.Layer[uint16]{9, 0, 0, 0x7fff, 0xfffe, 0xff, 0, 1, 0, 6}); !slices.Equal(timers, want) {
		t.Errorf("got %v, want %v", timers, want)
	}
}

func TestDiffusionByHand(t *testing.T) {
	g := must(space.NewGrid(3, 2, space.Walls))
	f := space.NewField(g.Moore(1))
	f.Values[0] = 16
	f.Diffuse(0.5) // each of eight parts is 1, and the corner has three neighbours
	if want := (space.Layer[float64]{13, 1, 0, 1, 1, 0}); !slices.Equal(f.Values, want) {
		t.Errorf("got %v, want %v", f.Values, want)
	}
}

func TestDiffusionConservesAndStaysPositive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := drawBoard(t)
		g := must(space.NewGrid(b.width, b.height, b.edges))
		f := space.NewField(b.neighborhood(g))
		f.Values[rapid.IntRange(0, g.Cells()-1).Draw(t, "source")] = 1
		for range 3 {
			f.Diffuse(rapid.Float64Range(0, 1).Draw(t, "share"))
		}
		total := 0.0
		for _, v := range f.Values {
			total += math.Abs(v)
		}
		if math.Abs(total-1) > 1e-12 {
			t.Fatalf("the total of %v is %g", f.Values, total)
		}
	})
}

func TestAheadIsThreeSteps(t *testing.T) {
	for _, size := range [][2]int{{1, 1}, {2, 5}, {5, 2}, {3, 3}, {4, 7}, {64, 5}, {100, 100}, {4099, 3}} {
		for _, edges := range []space.Edges{space.Walls, space.Torus} {
			g := must(space.NewGrid(size[0], size[1], edges))
			for c := range space.Cell(g.Cells()) {
				for h := range space.Heading(space.Headings + 1) {
					if left, ahead, right := g.Ahead(c, h); left != g.Step(c, h+1) || ahead != g.Step(c, h) || right != g.Step(c, h-1) {
						t.Fatalf("%v with %s: from %d on heading %d, got %d, %d and %d", size, edges, c, h, left, ahead, right)
					}
				}
			}
		}
	}
}
