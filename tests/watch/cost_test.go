package watch

import (
	"context"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// view asks, until ctx ends, for what an open page and a Prometheus that scrapes each second ask for.
func view(ctx context.Context, log *output) {
	get := func(path string) string {
		match := announcement.FindStringSubmatch(log.String())
		if match == nil {
			return ""
		}
		response, err := http.Get(match[1] + path)
		if err != nil {
			return "" // the run has ended
		}
		defer response.Body.Close()
		start, _ := io.ReadAll(io.LimitReader(response.Body, 30))
		_, _ = io.Copy(io.Discard, response.Body)
		return string(start)
	}
	var viewers sync.WaitGroup
	poll := func(every time.Duration, ask func()) {
		viewers.Go(func() {
			for tick := time.Tick(every); ctx.Err() == nil; {
				select {
				case <-tick:
					ask()
				case <-ctx.Done():
				}
			}
		})
	}
	have := ""
	poll(30*time.Millisecond, func() {
		if rest, ok := strings.CutPrefix(get("/api/frame?run=out&agent=1&have="+have), `{"step":`); ok {
			have, _, _ = strings.Cut(rest, ",")
		}
	})
	poll(300*time.Millisecond, func() { get("/api/state") })
	poll(time.Second, func() { get("/api/charts?run=out") })
	poll(time.Second, func() { get("/metrics") })
	viewers.Wait()
}

// BenchmarkWatching runs a scenario alone and watched by turns, and reports the median share of
// time that watching adds. The viewer is in the same process, so its own work counts too.
func BenchmarkWatching(b *testing.B) {
	for _, name := range []string{"foraging", "vocal"} {
		b.Run(name, func(b *testing.B) {
			timed := func(ctx context.Context, log *output, flags ...string) float64 {
				began := time.Now()
				args := []string{"run", "benchmarks/" + name, "--out", filepath.Join(b.TempDir(), "out"), "--quiet", "--workers", "1"}
				if command(ctx, log, append(args, flags...)...) != 0 {
					b.Fatal(log)
				}
				return time.Since(began).Seconds()
			}
			var added []float64
			for b.Loop() {
				alone := timed(b.Context(), new(output))
				ctx, stop := context.WithCancel(b.Context())
				var log output
				go view(ctx, &log)
				added = append(added, timed(ctx, &log, "--listen", "0")/alone-1)
				stop()
			}
			slices.Sort(added)
			b.ReportMetric(100*added[len(added)/2], "%-added")
		})
	}
}
