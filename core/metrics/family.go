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
	Spread bool   // the percentiles of a per-agent measure
	Owner  string // the path of the plugin that declares it
}

// Counter reports whether the family is a running total.
func (f Family) Counter() bool { return f.Info.Kind == sdk.KindCounter }

// OfAnalysis reports whether the family is one of an analysis's values.
func (f Family) OfAnalysis() bool { return strings.HasPrefix(f.Owner, "analysis.") }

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
	add := func(m scenario.Measure, spread bool) {
		if find(families, m, spread) >= 0 {
			return
		}
		f := Family{Base: m.Base, Info: m.Info, Spread: spread, Owner: m.Owner}
		// Measures whose names differ only in case or punctuation are numbered.
		for n := 1; f.Name == "" || slices.ContainsFunc(families, func(other Family) bool { return other.Name == f.Name }); n++ {
			f.Name = f.name(n)
		}
		families = append(families, f)
	}
	measures, _ := monitor.Measures(sc)
	for _, m := range measures {
		add(m, false)
	}
	for _, column := range sc.Columns {
		add(column, true)
	}
	return families
}

func find(families []Family, m scenario.Measure, spread bool) int {
	return slices.IndexFunc(families, func(f Family) bool { return f.Base == m.Base && f.Info.Kind == m.Info.Kind && f.Spread == spread })
}

var notInNames = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[^a-z0-9]+`) })

// name returns the nth choice of name for the family.
func (f Family) name(n int) string {
	base := f.Base
	switch {
	case f.Owner == "":
		base = "agents" // their count
	case f.OfAnalysis():
		base = "analysis." + base
	}
	base = prefix + notInNames().ReplaceAllString(strings.ToLower(base), "_")
	if n > 1 {
		base += fmt.Sprint("_", n)
	}
	// Prometheus keeps some endings for other types of metric.
	reserved := slices.ContainsFunc([]string{"_total", "_count", "_sum", "_bucket"}, func(end string) bool { return strings.HasSuffix(base, end) })
	switch {
	case f.Spread:
		return base + "_percentile"
	case f.Counter():
		return strings.TrimSuffix(base, "_total") + "_total"
	case reserved:
		return base + "_value"
	}
	return base
}
