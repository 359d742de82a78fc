package recurrent

import (
	"fmt"
	"strconv"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/vec"
)

// Units names the hidden units by their index: h0, h1 and so on.
func (n *Networks) Units(s agent.Slot) ([]string, error) {
	w, err := n.network(s)
	if err != nil {
		return nil, err
	}
	names := make([]string, w.genome.units)
	for u := range names {
		names[u] = "h" + strconv.Itoa(u)
	}
	return names, nil
}

// Read writes the activity of each slot's hidden units.
func (n *Networks) Read(slots []agent.Slot, activity sdk.Rows) error {
	for i, s := range slots {
		w, err := n.network(s)
		if err != nil {
			return err
		}
		if w.genome.units != activity.Width {
			return fmt.Errorf("cannot read %d hidden units into a row of %d", w.genome.units, activity.Width)
		}
		copy(activity.Row(i), w.state)
	}
	return nil
}

// Clamp gives each slot its lesion.
func (n *Networks) Clamp(slots []agent.Slot, lesions []sdk.Lesion) error {
	for i, s := range slots {
		w, err := n.network(s)
		if err != nil {
			return err
		}
		if err := checkLesion(lesions[i], w.genome.units); err != nil {
			return err
		}
		n.lesions = append(n.lesions, make([]sdk.Lesion, len(n.networks)-len(n.lesions))...)
		n.lesions[s] = lesions[i]
		hold(w.state, lesions[i])
	}
	return nil
}

func checkLesion(lesion sdk.Lesion, units int) error {
	for _, h := range lesion {
		switch {
		case len(h.Direction) == 0 && (h.Unit < 0 || h.Unit >= units):
			return fmt.Errorf("a lesion holds unit %d, but the network has units 0 to %d", h.Unit, units-1)
		case len(h.Direction) > 0 && len(h.Direction) != units:
			return fmt.Errorf("a lesion's direction has %d components, but the network has %d hidden units", len(h.Direction), units)
		}
	}
	return nil
}

func hold(activity []float32, lesion sdk.Lesion) {
	for _, h := range lesion {
		if u := activity[:len(h.Direction)]; len(u) > 0 {
			vec.AddScaled(u, h.Direction, h.Value-vec.Dot(u, h.Direction))
		} else {
			activity[h.Unit] = h.Value
		}
	}
}

// Hold applies the networks' lesions, and reports whether there were any.
func (t *Tile) Hold() bool {
	held := false
	if lesions := t.all.lesions; lesions != nil {
		for _, s := range t.picks {
			if int(s) < len(lesions) && len(lesions[s]) > 0 {
				hold(t.all.networks[s].state, lesions[s])
				held = true
			}
		}
	}
	return held
}
