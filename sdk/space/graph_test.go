package space_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/graphs/gen"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"
	"pgregory.net/rapid"

	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/space"
)

func describe(g *space.Graph) string {
	var text strings.Builder
	for u := range space.Cell(g.Nodes()) {
		fmt.Fprint(&text, g.Name(u), g.Neighbors(u))
	}
	return text.String()
}

func TestGeneratorsGiveSimpleGraphsOfTheDegreeAsked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nodes := rapid.IntRange(0, 30).Draw(t, "nodes")
		degree, key := rapid.IntRange(0, max(nodes-1, 0)).Draw(t, "degree")&^1, rng.Key(rapid.Uint64().Draw(t, "key"))
		for _, g := range []*space.Graph{
			must(space.RandomGraph(nodes, degree, key)), must(space.ScaleFree(nodes, degree, key)),
			must(space.SmallWorld(nodes, degree, rapid.Float64Range(0, 1).Draw(t, "rewire"), key)),
		} {
			copied := g.Gonum()
			if g.Nodes() != nodes || g.Edges() != nodes*degree/2 || copied.Edges().Len() != g.Edges() {
				t.Fatalf("got %s", describe(g))
			}
			if back := space.FromGonum(copied); describe(back) != describe(g) {
				t.Fatalf("%s came back from gonum as %s", describe(g), describe(back))
			}
		}
	})
}

func TestGeneratorsFollowTheirTheory(t *testing.T) {
	const nodes = 10_000
	share := func(g *space.Graph, degree int) (total float64) {
		for u := range space.Cell(nodes) {
			if len(g.Neighbors(u)) == degree {
				total += 1.0 / nodes
			}
		}
		return total
	}
	clustering := func(g *space.Graph) float64 {
		closed, all := 0.0, 0.0
		for u := range space.Cell(nodes) {
			for i, v := range g.Neighbors(u) {
				for _, w := range g.Neighbors(u)[:i] {
					if all++; slices.Contains(g.Neighbors(v), w) {
						closed++
					}
				}
			}
		}
		return closed / all
	}
	scaleFree := must(space.ScaleFree(nodes, 4, 1))
	for law, pair := range map[string][2]float64{
		"Poisson degrees":          {share(must(space.RandomGraph(nodes, 4, 1)), 2), 8 * math.Exp(-4)},
		"P(k) = 12/k(k+1)(k+2)":    {share(scaleFree, 3), 12.0 / 60},
		"C = 3(k−2)/4(k−1)·(1−p)³": {clustering(must(space.SmallWorld(nodes, 10, 0.1, 1))), 24.0 / 36 * 0.729},
		"one component":            {float64(len(topo.ConnectedComponents(scaleFree.Gonum()))), 1},
	} {
		if math.Abs(pair[0]-pair[1]) > 0.015 {
			t.Errorf("%s: got %g, want %g", law, pair[0], pair[1])
		}
	}
}

func TestFromGonumNumbersNodesByID(t *testing.T) {
	star := simple.NewUndirectedGraph()
	gen.Star(star, 7, gen.IDSet{30, -2})
	if got := describe(space.FromGonum(star)); got != "-2[1]7[0 2]30[1]" {
		t.Errorf("got %s", got)
	}
}

func TestEdgeLists(t *testing.T) {
	for text, want := range map[string]string{
		"source,target\n10,9\n9,10\n2,9\nx,x\n":         "2[1]9[0 3]x[]10[1]",
		"Contacts\r\n\r\nWeight;To;From\r\n0,5;b;a\r\n": "a[1]b[0]",
		"1,2\n2,3\n":                     "edges.csv:1: no column is named source or from",
		"from,to\na,\u00eb\nb,e\u0308\n": "a[2]b[2]\u00eb[0 1]",
		"source,target\n":                "edges.csv:1: no edge follows",
		"source,target\n1,2\n3,\n":       "edges.csv:3: target is empty",
	} {
		path := filepath.Join(t.TempDir(), "edges.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		g, err := space.ReadGraph(path)
		got := fmt.Sprint(err)
		if err == nil {
			got = describe(g)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}
