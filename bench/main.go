// Command bench times the runner, as users call it, and prints a Markdown table of ratios from
// interleaved runs. Run it from the root of the repository, on a quiet machine:
//
//	go run ./bench
//
// docs/performance.md has the method and the current table.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"

	"github.com/biotope/biotope/sdk/vec"
)

func main() {
	var b bench
	flag.StringVar(&b.forage, "forage", "", "`path` of the built C baseline for foraging; without it that ratio is left out")
	flag.StringVar(&b.vocal, "vocal", "", "`path` of the built C baseline for the vocal study; without it that ratio is left out")
	flag.StringVar(&b.python, "python", "", "`path` of a Python that can import biotope; without it plugins in Python are left out")
	flag.StringVar(&b.programs, "bin", "", "`folder` with the programs of cmd/ already built; without it they are built now")
	flag.BoolVar(&b.cpuTime, "cpu-time", false, "measure CPU time, for a busy machine; it says nothing of several workers")
	rounds := flag.Int("rounds", 3, "how often each case is run")
	only := flag.String("only", "", "run only the families whose names match this `regexp`")
	flag.Parse()
	pattern, err := regexp.Compile(*only)
	if err == nil && (*rounds < 1 || flag.NArg() > 0) {
		err = errors.New("give at least one round, and no arguments but flags")
	}
	if err == nil {
		err = b.main(pattern, *rounds)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) main(only *regexp.Regexp, rounds int) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if b.dir, err = os.MkdirTemp("", "biotope-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	if b.programs == "" {
		b.programs = b.dir
	}
	families, err := pick(b.families(runtime.NumCPU()), only)
	if err = errors.Join(err, vec.Check()); err != nil {
		return err
	}
	if err := b.install(ctx); err != nil {
		return err
	}
	fmt.Printf("%s/%s, %d cores, %v kernels, %s; medians of %d rounds\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), vec.InUse(), runtime.Version(), rounds)
	for _, f := range families {
		costs, failure := f.measure(rounds, func(c cost) (float64, error) { return b.measure(ctx, c) })
		if ctx.Err() != nil {
			return errors.New("interrupted")
		} else if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", f.name, failure))
			continue
		}
		fmt.Print(f.table(costs))
	}
	return err
}

func pick(all []family, only *regexp.Regexp) ([]family, error) {
	var picked []family
	var names []string
	for _, f := range all {
		if names = append(names, f.name); only.MatchString(f.name) {
			picked = append(picked, f)
		}
	}
	if len(picked) == 0 {
		return nil, fmt.Errorf("-only matches none of %q", names)
	}
	return picked, nil
}
