package recurrent

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/vec"
)

// wiring joins a stage's ports to sensors and effectors. Every stage has its own of both.
type wiring struct {
	firstSensor, firstEffector int
	// By effector, padded, and repeated for each network of a tile: how far it moves at an update,
	// which is not at all if it is another stage's, and the actions that 0 and 1 stand for.
	gains, lows, highs []float32
}

func (n *Networks) wire(stages []sdk.Stage) error {
	for _, stage := range stages {
		n.stages = append(n.stages, wiring{firstSensor: n.shape.Sensors, firstEffector: n.shape.Effectors})
		n.shape.Sensors += stage.Observations.Width()
		n.shape.Effectors += stage.Actions.Width()
	}
	if n.shape.Effectors == 0 {
		return errors.New("the environment has no action for a network to drive; leave the brain out")
	}
	width := vec.PadOutputs(n.shape.Effectors)
	for i, stage := range stages {
		w := &n.stages[i]
		gains, lows, highs := make([]float32, width), make([]float32, width), make([]float32, width)
		effector := w.firstEffector
		for _, port := range stage.Actions {
			high, ok := highest(port)
			if !ok {
				return fmt.Errorf("the action %q of stage %q needs a finite Min and Max, to scale a logistic effector to; "+
					"bound it in the environment, or use another brain", port.Name, stage.Name)
			}
			for range port.Size() {
				gains[effector], lows[effector], highs[effector] = 1-n.model.Retention, port.Min, high
				effector++
			}
		}
		w.gains, w.lows, w.highs = slices.Repeat(gains, tileSize), slices.Repeat(lows, tileSize), slices.Repeat(highs, tileSize)
	}
	return nil
}

// highest returns the top of a port's scale, and whether it has one. That is Max, or a little less
// where rounding would take Min + (Max − Min) past it.
func highest(p sdk.Port) (float32, bool) {
	span := p.Max - p.Min
	if !(p.Min > -sdk.Unbounded && p.Max < sdk.Unbounded && span >= 0 && span <= math.MaxFloat32) {
		return 0, false
	}
	high := p.Max
	for p.Min+(high-p.Min) > p.Max {
		span = math.Nextafter32(span, 0)
		high = p.Min + span
	}
	return high, true
}
