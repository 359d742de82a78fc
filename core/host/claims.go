package host

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/proto"
)

// This file checks what a program says of itself, where a linked plugin's types would have.

// maxWidth bounds a row of a stage, far above any real one, so that sizes cannot overflow.
const maxWidth = 1 << 28

func checkDescription(d proto.Description) error {
	if len(d.Plugins) == 0 {
		return errors.New("it serves no plugin")
	}
	for _, info := range d.Plugins {
		if err := checkInfo(info); err != nil {
			return fmt.Errorf("its plugin %q: %w", info.Name, err)
		}
	}
	return nil
}

func checkInfo(info sdk.Info) error {
	names := append(strings.Split(info.Name, "/"), info.Params.Names()...)
	kinds := []sdk.MeasureKind{sdk.KindGauge, sdk.KindCounter, sdk.KindPerGroup, sdk.KindPerAgent}
	for _, m := range info.Measures {
		if names = append(names, m.Name); !slices.Contains(kinds, m.Kind) {
			return fmt.Errorf("the measure %q has the kind %q; choose from %v", m.Name, m.Kind, kinds)
		}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return !param.IsName(name) }); i >= 0 {
		return fmt.Errorf("%q cannot be a name; use letters, digits, '-' and '_'", names[i])
	}
	if !slices.Contains(sdk.Roles, info.Role) {
		return fmt.Errorf("it has the role %q; choose from %v", info.Role, sdk.Roles)
	}
	return nil
}

func checkStages(stages []sdk.Stage) error {
	for _, s := range stages {
		width := 0.0
		for _, port := range slices.Concat(s.Observations, s.Actions) {
			size := 1.0
			for _, n := range port.Shape {
				if size *= float64(n); n < 0 || size > maxWidth {
					return fmt.Errorf("the port %q cannot have the shape %v", port.Name, port.Shape)
				}
			}
			width += size
		}
		if width > maxWidth || min(s.Places, s.Reads, s.Writes) < 0 || max(s.Reads, s.Writes) > maxWidth || s.Places > 1<<31 {
			return fmt.Errorf("the stage %q has a size that is negative or too large", s.Name)
		}
	}
	return nil
}
