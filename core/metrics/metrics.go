// Package metrics presents a board of runs to Prometheus. A scrape reads only published snapshots.
package metrics

import (
	"cmp"
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"github.com/biotope/biotope/core/monitor"
	"github.com/biotope/biotope/core/record"
)

const prefix = "biotope_"

// The metrics of every command, whatever its plugins.
const (
	BuildInfo     = prefix + "build_info"
	ScenarioInfo  = prefix + "scenario_info"
	Runs          = prefix + "runs"
	Steps         = prefix + "steps_total"
	AgentSteps    = prefix + "agent_steps_total"
	Checkpoints   = prefix + "checkpoints_total"
	PluginSeconds = prefix + "plugin_seconds_total"
	PluginErrors  = prefix + "plugin_errors_total"
	RunState      = prefix + "run_state"
	RunStep       = prefix + "run_step"
	RunProgress   = prefix + "run_progress_ratio"
	RunRemaining  = prefix + "run_remaining_seconds"
)

// New returns the metrics of a board, and those of the process.
func New(board *monitor.Board) prometheus.Gatherer {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collector{board}, collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return registry
}

type collector struct{ board *monitor.Board }

// Describe sends nothing, as the metrics depend on the runs of the moment.
func (collector) Describe(chan<- *prometheus.Desc) {}

func (c collector) Collect(out chan<- prometheus.Metric) {
	s, view := scrape{out, map[string]*prometheus.Desc{}}, c.board.View()
	s.gauge(BuildInfo, "The runner's version, and the platform and kernels in use.", 1, "version", record.Version(), "goversion", runtime.Version(), "cpu", record.CPU())
	s.gauge(ScenarioInfo, "The title of the scenario.", 1, "title", c.board.Scenario.Title)
	for state, n := range view.Counts {
		s.gauge(Runs, "Runs of this command, by state.", float64(n), "state", string(state))
	}
	s.counter(Steps, "Steps taken by all runs.", float64(view.Totals.Steps))
	s.counter(AgentSteps, "Living agents, summed over the steps of all runs.", float64(view.Totals.AgentSteps))
	s.counter(Checkpoints, "Checkpoints written by all runs.", float64(view.Totals.Checkpoints))
	for place, usage := range view.Totals.Plugins {
		s.counter(PluginSeconds, "Time in a plugin's calls, estimated from a sample of steps.", usage.Seconds, "path", place.Path, "plugin", place.Plugin)
		s.counter(PluginErrors, "Calls that a plugin failed.", float64(usage.Errors), "path", place.Path, "plugin", place.Plugin)
	}
	for _, run := range view.Shown {
		s.progress(run.Status)
		s.measures(run)
	}
}

// A scrape sends metrics. Two runs whose plugins word one measure differently share the first's help.
type scrape struct {
	out       chan<- prometheus.Metric
	described map[string]*prometheus.Desc
}

func (s scrape) gauge(name, help string, value float64, labels ...string) {
	s.send(prometheus.GaugeValue, name, help, value, labels)
}

func (s scrape) counter(name, help string, value float64, labels ...string) {
	s.send(prometheus.CounterValue, name, help, value, labels)
}

// send takes labels as name, value, name, value. A missing value has no series.
func (s scrape) send(kind prometheus.ValueType, name, help string, value float64, labels []string) {
	var names, values []string
	for i := 0; i < len(labels); i += 2 {
		names, values = append(names, labels[i]), append(values, strings.ToValidUTF8(labels[i+1], "?"))
	}
	if s.described[name] == nil {
		s.described[name] = prometheus.NewDesc(name, help, names, nil)
	}
	if metric, err := prometheus.NewConstMetric(s.described[name], kind, value, values...); err != nil {
		s.out <- prometheus.NewInvalidMetric(s.described[name], err)
	} else if !math.IsNaN(value) {
		s.out <- metric
	}
}

func (s scrape) progress(run monitor.Status) {
	s.gauge(RunState, "1 for what a run is doing.", 1, "run", run.Name, "state", string(run.State))
	s.gauge(RunStep, "The last step that a run has taken.", float64(run.Step), "run", run.Name)
	s.gauge(RunProgress, "The share of its steps that a run has taken.", run.Progress(), "run", run.Name)
	remaining := math.NaN()
	if run.Progress() == 1 {
		remaining = 0
	} else if run.Rate > 0 {
		remaining = float64(run.Steps-run.Step) / run.Rate
	}
	s.gauge(RunRemaining, "Time to a run's last step, at its recent rate.", remaining, "run", run.Name)
}

func (s scrape) measures(run *monitor.Snapshot) {
	families := Families(run.Scenario)
	for i, m := range run.Measures {
		f, send := families[find(families, m, false)], s.gauge
		if f.Counter() {
			send = s.counter
		}
		send(f.Name, cmp.Or(f.Help(), f.Base), run.Values[i], "run", run.Name, "group", run.Scenario.GroupName(m.Group))
	}
	for _, spread := range run.Spreads {
		f := families[find(families, spread.Column, true)]
		for i, percent := range monitor.Percentiles {
			s.gauge(f.Name, f.Help(), spread.Values[i], "run", run.Name, "group", spread.Group, "percentile", strconv.Itoa(int(percent)))
		}
	}
}
