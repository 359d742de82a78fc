package sdk

import "github.com/biotope/biotope/sdk/agent"

// MeasureKind says what a measure is a number about.
type MeasureKind string

// The kinds of measure.
const (
	KindGauge    MeasureKind = "gauge"
	KindCounter  MeasureKind = "counter"
	KindPerGroup MeasureKind = "per-group"
	KindPerAgent MeasureKind = "per-agent"
)

// MeasureInfo declares a measure. From it come tables, metrics, dashboards and charts.
type MeasureInfo struct {
	Name string      `json:"name"`
	Kind MeasureKind `json:"kind"`
	Unit string      `json:"unit,omitempty"`
	Help string      `json:"help"`
	Raw  bool        `json:"raw,omitempty"` // a column whose mean says nothing, such as a position
}

// A Measure is a declared number and the way to read it from an instance of type T. Reading must
// not change the run. Where there is no number, return table.Missing.
type Measure[T any] struct {
	info MeasureInfo
	read func(instance T, slots []agent.Slot, out []float64)
}

// Gauge declares a number about the whole instance.
func Gauge[T any](name, unit, help string, read func(T) float64) Measure[T] {
	return Measure[T]{
		MeasureInfo{Name: name, Kind: KindGauge, Unit: unit, Help: help},
		func(instance T, _ []agent.Slot, out []float64) { out[0] = read(instance) },
	}
}

// Counter declares a running total, which never falls.
func Counter[T any](name, unit, help string, read func(T) float64) Measure[T] {
	m := Gauge(name, unit, help, read)
	m.info.Kind = KindCounter
	return m
}

// PerGroup declares an environment's number about each group, and about agent.All.
func PerGroup[T any](name, unit, help string, read func(T, agent.Group) float64) Measure[T] {
	return Measure[T]{
		MeasureInfo{Name: name, Kind: KindPerGroup, Unit: unit, Help: help},
		func(instance T, _ []agent.Slot, out []float64) {
			for i := range out {
				out[i] = read(instance, agent.All+agent.Group(i))
			}
		},
	}
}

// PerAgent declares a number about each agent: a column, which can be recorded and can serve as
// fitness. Its mean is also a measure, overall and by group.
func PerAgent[T any](name, unit, help string, read func(T, agent.Slot) float64) Measure[T] {
	return Measure[T]{
		MeasureInfo{Name: name, Kind: KindPerAgent, Unit: unit, Help: help},
		func(instance T, slots []agent.Slot, out []float64) {
			for i, s := range slots {
				out[i] = read(instance, s)
			}
		},
	}
}

// Attribute declares a column whose mean is no measure, such as a position.
func Attribute[T any](name, unit, help string, read func(T, agent.Slot) float64) Measure[T] {
	m := PerAgent(name, unit, help, read)
	m.info.Raw = true
	return m
}

// ValueInfo declares one of an analysis's headline values.
type ValueInfo struct {
	Name   string `json:"name"`
	Unit   string `json:"unit,omitempty"`
	Help   string `json:"help"`
	Pooled bool   `json:"pooled,omitempty"` // it comes from Summarize
}
