package param

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// A Problem is a fault in one setting.
type Problem struct {
	Where   string `json:"where,omitempty"` // such as "foraging.toml:14"
	Path    string `json:"path,omitempty"`  // such as "environment.width"
	Message string `json:"message"`
}

// Invalid returns the error with which a plugin's constructor refuses a parameter, for a reason
// that tags cannot state. The host adds the file, the line and the rest of the path.
func Invalid(key, format string, args ...any) error {
	return Problem{Path: key, Message: fmt.Sprintf(format, args...)}
}

func (p Problem) Error() string {
	text := p.Message
	for _, prefix := range []string{p.Path, p.Where} {
		if prefix != "" {
			text = prefix + ": " + text
		}
	}
	return text
}

// Problems are all the faults of one scenario, a line each.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Unknown words the complaint that name is not among the known, with the likely mend:
//
//	unknown key "hiden"; did you mean "hidden"?
func Unknown(what, name string, known []string) string {
	const longest, mostListed = 100, 24
	name = fmt.Sprintf("%.*s", longest, name)
	nearest, least := "", max(2, len(name)/3)+1
	for _, candidate := range known {
		d := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if len(name) > 3 && strings.Contains(candidate, name) {
			d = min(d, 2)
		}
		if d < least && d < len(candidate) {
			nearest, least = candidate, d
		}
	}
	complaint := fmt.Sprintf("unknown %s %q; ", what, name)
	switch {
	case nearest != "":
		return complaint + fmt.Sprintf("did you mean %q?", nearest)
	case len(known) == 0:
		return complaint + "there are none"
	case len(known) > mostListed:
		known = append(known[:mostListed:mostListed], "…")
	}
	return complaint + "choose from " + strings.Join(known, ", ")
}
