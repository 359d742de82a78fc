package rnn

import (
	"slices"

	"github.com/biotope/biotope/plugins/brain/internal/recurrent"
	"github.com/biotope/biotope/sdk"
)

// Wiring is a network's weights, for building one by hand. Sensors and effectors are numbered as
// the environment's ports lie in a row, and hidden unit u is unit u of the probe. There are no
// biases, but a hidden unit with no incoming weight settles at ½ and can stand in for one.
type Wiring struct {
	FromSensor   [][]float32 // [sensor][hidden unit]
	FromEffector [][]float32 // [effector][hidden unit]; empty without feedback
	ToEffector   [][]float32 // [effector][hidden unit]
	FromHidden   [][]float32 // [sending unit][receiving unit]
}

// NewWiring returns a network without feedback whose weights are all 0.
func NewWiring(sensors, hidden, effectors int) Wiring {
	zeros := func(rows int) [][]float32 { return slices.Collect(slices.Chunk(make([]float32, rows*hidden), hidden)) }
	return Wiring{FromSensor: zeros(sensors), ToEffector: zeros(effectors), FromHidden: zeros(hidden)}
}

// Genome returns the network in the form that Decode takes. Every row must have a weight for each hidden unit.
func (w Wiring) Genome() sdk.Genome {
	shape := recurrent.Shape{Sensors: len(w.FromSensor), Effectors: len(w.ToEffector), Feedback: len(w.FromEffector) > 0}
	rows := slices.Concat(w.FromSensor, w.FromEffector, w.ToEffector, w.FromHidden)
	return shape.Encode(len(w.FromHidden), func(i int) []float32 { return rows[i] })
}
