package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/scenarios"
	"github.com/biotope/biotope/sdk/param"
)

// scenarioFlags are the flags that change a scenario.
type scenarioFlags struct {
	sets                          []string
	seed, steps, replicates, from string
}

func (f *scenarioFlags) register(c *cobra.Command) {
	c.Flags().StringArrayVar(&f.sets, "set", nil, "change a setting, as `KEY=VALUE` with a dotted key; may be repeated")
	c.Flags().StringVar(&f.seed, "seed", "", "use the seed `N`")
	c.Flags().StringVar(&f.steps, "steps", "", "run until step `N`")
	c.Flags().StringVar(&f.replicates, "replicates", "", "make `N` runs of each condition")
	c.Flags().StringVar(&f.from, "from", "", "branch from the last checkpoint of the run in `DIR`")
	c.ValidArgsFunction = func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var names []string
		for _, name := range shipped() {
			if strings.HasPrefix(name, typed) {
				names = append(names, name)
			}
		}
		return names, cobra.ShellCompDirectiveDefault
	}
}

func (f *scenarioFlags) apply(src scenario.Source) (_ scenario.Source, err error) {
	var sets []string
	if f.seed != "" {
		sets = append(sets, "seed="+f.seed)
	}
	if f.steps != "" {
		sets = append(sets, "steps="+f.steps)
	}
	if f.replicates != "" {
		sets = append(sets, "replicates="+f.replicates)
	}
	if f.from != "" {
		sets = append(sets, "from="+param.TextValue(f.from).String())
	}
	for _, set := range append(sets, f.sets...) {
		if src, err = src.Set(set); err != nil {
			break
		}
	}
	return src, err
}

// load reads, changes and resolves the scenario that an argument names.
func (a *app) load(name string, flags *scenarioFlags) (scenario.Source, *scenario.Scenario, error) {
	src, err := openSource(name)
	if err == nil {
		src, err = flags.apply(src)
	}
	if err != nil {
		return src, nil, err
	}
	sc, err := scenario.Resolve(src, a.catalog())
	return src, sc, err
}

// openSource reads a scenario by its path, or a shipped one by its name.
func openSource(name string) (scenario.Source, error) {
	info, err := os.Stat(name)
	if err == nil && !info.IsDir() {
		return scenario.Open(name)
	}
	// NAME.toml is the user's own file, for which a shipped one must not stand in.
	if text, err := scenarios.Files.ReadFile(name + ".toml"); err == nil {
		return scenario.Read(bytes.NewReader(text), name+".toml", "")
	}
	switch {
	case err == nil:
		return scenario.Source{}, fmt.Errorf("%s is a folder; to repeat a run, name its %s", name, record.ScenarioFile)
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(name + ".toml"); err == nil {
			return scenario.Source{}, fmt.Errorf("there is no file %s; write its whole name, %[1]s.toml", name)
		} else if slices.Contains(shipped(), stem(name)) {
			return scenario.Source{}, fmt.Errorf("there is no file %s; for the shipped scenario, write just %s", name, stem(name))
		}
		return scenario.Source{}, fmt.Errorf("there is no file %s: %s", name, param.Unknown("scenario", stem(name), shipped()))
	}
	return scenario.Source{}, err
}

func shippedText(name string) ([]byte, error) {
	return scenarios.Files.ReadFile(strings.TrimSuffix(name, ".toml") + ".toml")
}

// shipped lists the names of the embedded scenarios.
func shipped() []string {
	var names []string
	for _, pattern := range []string{"*.toml", "*/*.toml"} {
		files, _ := fs.Glob(scenarios.Files, pattern) // the patterns are sound
		for _, file := range files {
			names = append(names, strings.TrimSuffix(file, ".toml"))
		}
	}
	return names
}

// stem returns a scenario's name without its folder and extension.
func stem(name string) string { return strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) }

// several reports whether a scenario makes more than one run.
func several(sc *scenario.Scenario) bool { return sc.Replicates > 1 || sc.Sweep.Kind != param.Absent }
