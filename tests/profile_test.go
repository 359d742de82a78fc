package tests

import (
	"fmt"
	"testing"
)

// BenchmarkForaging is for profiles; bench/ makes the comparisons.
func BenchmarkForaging(b *testing.B) {
	for _, size := range []struct{ agents, side int }{{200, 100}, {2000, 316}, {20000, 1000}} {
		b.Run(fmt.Sprint(size.agents), func(b *testing.B) {
			w := found(b, resolve(b, "benchmarks/foraging", "agents.foragers.brain.resize_chance=0",
				fmt.Sprint("agents.foragers.count=", size.agents),
				fmt.Sprint("environment.width=", size.side), fmt.Sprint("environment.height=", size.side)))
			b.ReportAllocs()
			for b.Loop() {
				if err := w.Step(); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*size.agents), "ns/agent-step")
		})
	}
}
