package experiments

import (
	"bytes"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/scenarios"
)

// BenchmarkTinyRuns gives the whole cost of a run that does next to nothing, pooling included.
func BenchmarkTinyRuns(b *testing.B) {
	const runs = 10_000
	for b.Loop() {
		newRunner(b).run(0, "steps = 1", "--replicates", strconv.Itoa(runs), "--workers", "1", "--quiet")
	}
	b.ReportMetric(1000*b.Elapsed().Seconds()/float64(b.N*runs), "ms/run")
}

// BenchmarkTwoWorkers times 16 foraging runs from the command to the pooled report, on one worker and on two.
func BenchmarkTwoWorkers(b *testing.B) {
	var took [2]time.Duration
	for b.Loop() {
		for i := range took {
			start := time.Now()
			newRunner(b).exits(0, "run", "benchmarks/foraging", "--set", "steps=20_000", "--replicates", "16",
				"--workers", strconv.Itoa(i+1), "--out", filepath.Join(b.TempDir(), "out"), "--quiet")
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(took[0])/float64(took[1]), "speedup")
}

// BenchmarkCheckpoint times a checkpoint of each study's world, with its wait for the disk.
func BenchmarkCheckpoint(b *testing.B) {
	for _, name := range []string{"foraging", "vowels"} {
		b.Run(name, func(b *testing.B) {
			text, err := scenarios.Files.ReadFile(name + ".toml")
			must(b, err)
			src, err := scenario.Read(bytes.NewReader(text), name, "")
			must(b, err)
			sc, err := scenario.Resolve(src, scenario.Linked(plugins.All()))
			must(b, err)
			w, err := world.New(sc, 1)
			must(b, err)
			must(b, w.Found())
			folder := &record.Folder{Dir: b.TempDir()}
			for b.Loop() {
				must(b, folder.WriteCheckpoint(w, nil))
			}
			b.ReportMetric(100*b.Elapsed().Seconds()/float64(b.N)/sc.Output.CheckpointSeconds, "%-of-run")
			must(b, w.Close())
		})
	}
}
