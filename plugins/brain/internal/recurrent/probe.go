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
		n.hold(s)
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

func (n *Networks) hold(s agent.Slot) {
	activity := n.networks[s].state
	for _, h := range n.lesions[s] {
		n.layers[s].Disturb()
		if u := activity[:len(h.Direction)]; len(u) > 0 {
			vec.AddScaled(u, h.Direction, h.Value-vec.Dot(u, h.Direction))
		} else {
			activity[h.Unit] = h.Value
		}
	}
}

// Hold applies the networks' lesions.
func (t *Tile) Hold() {
	if lesions := t.all.lesions; lesions != nil {
		for _, s := range t.slots {
			if int(s) < len(lesions) && len(lesions[s]) > 0 {
				t.all.hold(s)
			}
		}
	}
}
