package metrics

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/biotope/biotope/core/monitor"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
)

// A Family is the metric of a declared measure, which has a series for each run and group.
type Family struct {
	Name   string
	Base   string // of its measures, such as "environment.efficiency"
	Info   sdk.MeasureInfo
	Spread bool // the percentiles of a per-agent measure
	Final  bool // it has values only once the run's last analyses are done
}

// Counter reports whether the family is a running total.
func (f Family) Counter() bool { return f.Info.Kind == sdk.KindCounter }

// Help returns the declared help, with the unit.
func (f Family) Help() string {
	help := f.Info.Help
	if f.Info.Unit != "" {
		help += " Unit: " + f.Info.Unit + "."
	}
	if f.Spread {
		help += " Percentiles over a group's agents."
	} else if f.Info.Kind == sdk.KindPerAgent {
		help += " Mean over agents."
	}
	return strings.TrimSpace(help)
}

// Families lists the metrics of a scenario's measures, and then those of their distributions.
func Families(sc *scenario.Scenario) []Family {
	var families []Family
	add := func(m scenario.Measure, spread, final bool) {
		if find(families, m, spread) >= 0 {
			return
		}
		f := Family{Base: m.Base, Info: m.Info, Spread: spread, Final: final}
		// Measures whose names differ only in case or punctuation are numbered.
		for n := 1; f.Name == "" || slices.ContainsFunc(families, func(other Family) bool { return other.Name == f.Name }); n++ {
			f.Name = name(m, spread, n)
		}
		families = append(families, f)
	}
	measures, duringRun := monitor.Measures(sc)
	for i, m := range measures {
		add(m, false, i >= duringRun)
	}
	for _, column := range sc.Columns {
		add(column, true, false)
	}
	return families
}

func find(families []Family, m scenario.Measure, spread bool) int {
	return slices.IndexFunc(families, func(f Family) bool { return f.Base == m.Base && f.Info.Kind == m.Info.Kind && f.Spread == spread })
}

var notInNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9]+`) })

// name returns the nth choice of name for a measure's metric.
func name(m scenario.Measure, spread bool, n int) string {
	base := m.Base
	switch {
	case m.Owner == "":
		base = "agents" // their count
	case strings.HasPrefix(m.Owner, "analysis."):
		base = "analysis." + base
	}
	base = prefix + notInNames().ReplaceAllString(strings.ToLower(base), "_")
	if n > 1 {
		base += fmt.Sprint("_", n)
	}
	// Prometheus keeps some endings for other types of metric.
	reserved := slices.ContainsFunc([]string{"_total", "_count", "_sum", "_bucket"}, func(end string) bool { return strings.HasSuffix(base, end) })
	switch {
	case spread:
		return base + "_percentile"
	case m.Info.Kind == sdk.KindCounter:
		return strings.TrimSuffix(base, "_total") + "_total"
	case reserved:
		return base + "_value"
	}
	return base
}
