// Package dashboard makes a Grafana dashboard from the measures that a scenario's plugins declare.
package dashboard

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	grafana "github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"

	"github.com/biotope/biotope/core/metrics"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
)

// The selectors of a command's series and of a run's, by the dashboard's variables.
const (
	ofCommand = `{instance=~"$instance"}`
	ofRun     = `{instance=~"$instance",run=~"$run"}`
)

// JSON returns the dashboard of a scenario, in the form that Grafana imports and provisions.
// name tells it from those of other scenarios.
func JSON(name string, sc *scenario.Scenario) ([]byte, error) {
	d := grafana.NewDashboardBuilder(cmp.Or(sc.Title, name)) //nolint:staticcheck // the classic model is the one that older releases can read too
	d.Uid("biotope-"+record.Hash([]byte(name))[:12]).Tags([]string{"biotope"}).
		Refresh("5s").Time("now-15m", "now").Tooltip(grafana.DashboardCursorSyncCrosshair).
		WithVariable(grafana.NewDatasourceVariableBuilder("datasource").Type("prometheus")).
		WithVariable(variable("instance", metrics.BuildInfo)).
		WithVariable(variable("run", metrics.RunStep+ofCommand))
	b := builder{board: d}
	b.progress()
	families := metrics.Families(sc)
	b.measures(families)
	for _, a := range sc.Analyses {
		b.analysis(a, families)
	}
	b.work()
	built, err := d.Build()
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(built, "", "  ")
}

func source() common.DataSourceRef {
	return common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}
}

// variable offers the values that a label has in some series.
func variable(label, series string) *grafana.QueryVariableBuilder {
	all := grafana.VariableOption{Text: grafana.StringOrArrayOfString{String: new("All")}, Value: grafana.StringOrArrayOfString{String: new("$__all")}}
	return grafana.NewQueryVariableBuilder(label).Datasource(source()).
		Query(grafana.StringOrMap{String: new(fmt.Sprintf("label_values(%s, %s)", series, label))}).
		Refresh(grafana.VariableRefreshOnTimeRangeChanged).Multi(true).IncludeAll(true).AllValue(".*").Current(all)
}

// A builder numbers panels, and heads a row only when it gets its first panel.
type builder struct {
	board   *grafana.DashboardBuilder //nolint:staticcheck // as in JSON
	heading string
	ids     uint32
}

func (b *builder) id() uint32 {
	b.ids++
	return b.ids
}

func (b *builder) add(panel cog.Builder[grafana.Panel]) {
	if b.heading != "" {
		b.board.WithRow(grafana.NewRowBuilder(b.heading).Id(b.id()))
		b.heading = ""
	}
	b.board.WithPanel(panel)
}

func query(expression, legend string) *prometheus.DataqueryBuilder {
	return prometheus.NewDataqueryBuilder().RefId("A").Datasource(source()).Expr(expression).LegendFormat(legend)
}

func (b *builder) number(title, help, unit, expression, legend string) {
	b.add(b.stat(title, help, unit, expression, legend).Span(4).Height(4))
}

// stat returns a panel that shows the last value of each series.
func (b *builder) stat(title, help, unit, expression, legend string) *stat.PanelBuilder {
	return stat.NewPanelBuilder().Id(b.id()).Title(title).Description(help).Unit(unit).
		ColorMode(common.BigValueColorModeNone).GraphMode(common.BigValueGraphModeNone).Orientation(common.VizOrientationAuto).
		ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"lastNotNull"})).
		Datasource(source()).WithTarget(query(expression, legend).Range())
}

func (b *builder) graph(title, help, axis, expression, legend string) {
	b.add(timeseries.NewPanelBuilder().Id(b.id()).Title(title).Description(help).AxisLabel(axis).Span(8).Height(8).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderNone)).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom)).
		Datasource(source()).WithTarget(query(expression, legend).Range()))
}

func rate(series string) string { return "rate(" + series + "[$__rate_interval])" }

func (b *builder) progress() {
	b.heading = "Progress"
	b.number("Progress", "The share of its steps that each run has taken.", "percentunit", metrics.RunProgress+ofRun, "{{run}}")
	b.number("Time left", "To each run's last step.", "s", metrics.RunRemaining+ofRun, "{{run}}")
	b.number("Step", "The last that each run has taken.", "locale", metrics.RunStep+ofRun, "{{run}}")
	b.number("Runs", "By state.", "none", "sum by (state) ("+metrics.Runs+ofCommand+")", "{{state}}")
	b.number("Checkpoints", "Written so far.", "none", "sum("+metrics.Checkpoints+ofCommand+")", "checkpoints")
	b.number("Plugin errors", "Calls that a plugin failed.", "none", "sum("+metrics.PluginErrors+ofCommand+")", "errors")
}

func (b *builder) measures(families []metrics.Family) {
	b.heading = "Measures"
	for _, f := range families {
		switch {
		case f.Spread || f.OfAnalysis():
		case f.Counter():
			b.graph(f.Base, plain(f.Help()), f.Info.Unit+" a second", rate(f.Name+ofRun), "{{run}} {{group}}")
		default:
			b.graph(f.Base, plain(f.Help()), f.Info.Unit, f.Name+ofRun, "{{run}} {{group}}")
		}
	}
	b.heading = "Distributions"
	for _, f := range families {
		if f.Spread && !f.Info.Raw {
			b.graph(f.Base, plain(f.Help()), f.Info.Unit, f.Name+ofRun, "{{run}} {{group}} {{percentile}}%")
		}
	}
}

// analysis adds the panels of an analysis's values: a graph for each unit if it is periodic, and
// otherwise one panel of numbers. They share panels because a run need not find them all.
func (b *builder) analysis(a scenario.Analysis, families []metrics.Family) {
	b.heading = "Analysis: " + a.Name
	var units []string
	names, helps := map[string][]string{}, map[string][]string{}
	for _, f := range families {
		if f.Owner != a.Path {
			continue
		}
		unit := f.Info.Unit
		if !a.Periodic() {
			unit = ""
		}
		if names[unit] == nil {
			units = append(units, unit)
		}
		names[unit], helps[unit] = append(names[unit], f.Name), append(helps[unit], plain(f.Info.Name+": "+f.Help()))
	}
	for _, unit := range units {
		values := fmt.Sprintf(`label_replace({__name__=~"%s",%s, "value", "$1", "__name__", "biotope_analysis_(.*)")`, strings.Join(names[unit], "|"), ofRun[1:])
		if help := strings.Join(helps[unit], "\n\n"); a.Periodic() {
			b.graph(a.Name+", "+cmp.Or(unit, "without a unit"), help, unit, values, "{{run}} {{value}}")
		} else {
			b.add(b.stat(a.Name, help, "none", values, "{{run}} {{value}}").Span(24).Height(6))
		}
	}
}

func (b *builder) work() {
	b.heading = "Work"
	b.graph("Throughput", "Of all runs together.", "agent-steps a second", "sum("+rate(metrics.AgentSteps+ofCommand)+")", "agent-steps")
	b.graph("Time in plugins", "1 is a whole core.", "seconds a second", "sum by (path, plugin) ("+rate(metrics.PluginSeconds+ofCommand)+")", "{{plugin}} ({{path}})")
	b.graph("Steps", "Of all runs together.", "steps a second", "sum("+rate(metrics.Steps+ofCommand)+")", "steps")
}

// plain keeps a plugin's words as they are in a description, which Grafana reads as Markdown with
// HTML and variables.
func plain(text string) string {
	var out strings.Builder
	for _, r := range text {
		if strings.ContainsRune("<>&$[]*_`\\#!~|", r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
