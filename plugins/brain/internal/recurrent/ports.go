package recurrent

import (
	"errors"
	"fmt"
	"math"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/vec"
)

// wiring joins a stage's ports to sensors and effectors. Every stage has its own of both.
type wiring struct {
	firstSensor, sensors, firstEffector int
	effectors                           []vec.Output // another stage's do not move
}

func (n *Networks) wire(stages []sdk.Stage) error {
	field := 0
	for _, stage := range stages {
		// Sensors come in fields if the first port has rows, as a retina does.
		if ports := stage.Observations; n.shape.Sensors == 0 && len(ports) > 0 && len(ports[0].Shape) > 0 {
			field = ports[0].Shape[len(ports[0].Shape)-1]
		}
		n.stages = append(n.stages, wiring{firstSensor: n.shape.Sensors, sensors: stage.Observations.Width(), firstEffector: n.shape.Effectors})
		n.shape.Sensors += stage.Observations.Width()
		n.shape.Effectors += stage.Actions.Width()
	}
	if n.shape.Effectors == 0 {
		return errors.New("the environment has no action for a network to drive; leave the brain out")
	}
	n.layout = vec.NewLayout(n.shape.inputs(), field, n.shape.Effectors)
	for i, stage := range stages {
		w := &n.stages[i]
		w.effectors = make([]vec.Output, n.layout.Outputs()/vec.OutputGroup)
		effector := w.firstEffector
		for _, port := range stage.Actions {
			span, ok := spanOf(port)
			if !ok {
				return fmt.Errorf("the action %q of stage %q needs a finite Min and Max, to scale a logistic effector to; "+
					"bound it in the environment, or use another brain", port.Name, stage.Name)
			}
			for range port.Size() {
				out, i := &w.effectors[effector/vec.OutputGroup], effector%vec.OutputGroup
				out.Gain[i], out.Low[i], out.Span[i] = 1-n.model.Retention, port.Min, span
				effector++
			}
		}
	}
	return nil
}

// spanOf returns the length of a port's scale, and whether it has one. That is Max − Min, or a little less
// where rounding would take Min plus that past Max.
func spanOf(p sdk.Port) (float32, bool) {
	span := p.Max - p.Min
	if !(p.Min > -sdk.Unbounded && p.Max < sdk.Unbounded && span >= 0 && span <= math.MaxFloat32) {
		return 0, false
	}
	for p.Min+span > p.Max {
		span = math.Nextafter32(span, 0)
	}
	return span, true
}
