package lab

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

// Check returns an error if a result has a value that is undeclared or not finite, a ragged table,
// or a name that cannot be a file's.
func Check(r *sdk.Result, info sdk.Info) error {
	var errs []error
	for _, v := range r.Values {
		if !slices.ContainsFunc(info.Values, func(declared sdk.ValueInfo) bool { return declared.Name == v.Name }) {
			errs = append(errs, fmt.Errorf("it gave the value %q, which About.Values does not declare", v.Name))
		}
		errs = append(errs, world.CheckNumber(v.Name, v.Value))
	}
	seen := map[string]bool{}
	name := func(kind, name string) {
		key := kind + " " + strings.ToLower(name)
		if !param.IsName(strings.ReplaceAll(name, ".", "")) || seen[key] {
			errs = append(errs, fmt.Errorf("it gave a %s the name %q; each needs its own, of letters, digits, - and _", kind, name))
		}
		seen[key] = true
	}
	for _, t := range r.Tables {
		name("table", t.Name)
		errs = append(errs, t.Check())
	}
	for _, f := range r.Figures {
		name("figure", f.Name)
	}
	for _, f := range r.Files {
		name("file", f.Name)
	}
	return errors.Join(errs...)
}
