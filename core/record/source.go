package record

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

// Source returns the scenario with which a folder is to go on. It refuses a folder whose scenario.toml
// has been given other settings, as the user would then expect results that the run cannot give.
func (m *Manifest) Source(dir string) (scenario.Source, error) {
	path := filepath.Join(dir, ScenarioFile)
	src := scenario.Source{Name: path, Dir: dir, Tree: m.Scenario, Begun: true}
	src.Tree.Where = path
	text, err := os.ReadFile(path)
	hash := Hash(text)
	// A kill may fall between the manifest and the file, which is then missing or that of the launch before.
	if errors.Is(err, fs.ErrNotExist) || (err == nil && len(text) == 0) || slices.ContainsFunc(m.Launches, func(l Launch) bool { return l.ScenarioHash == hash }) {
		return src, nil
	}
	edited, err := scenario.Open(path)
	if err != nil {
		return src, err
	}
	problems := Edits(m.Scenario, edited.Tree)
	if len(problems) == 0 {
		return src, nil
	}
	return src, append(problems, param.Problem{Message: "the scenario was edited after the run began; undo that, and extend the run with " +
		"--steps, --replicates or --sweep, or branch from it with: runner run SCENARIO --from " + dir})
}

// Edits lists the settings in which a scenario differs from the one that a run began with.
func Edits(began, now param.Value) param.Problems { return edits(began, now, "", now.Where) }

func edits(old, now param.Value, path, where string) (problems param.Problems) {
	if now.Where != "" {
		where = now.Where
	}
	if old.Kind != param.Table || now.Kind != param.Table {
		if old.String() == now.String() {
			return nil
		}
		return param.Problems{{Where: where, Path: path, Message: "it is " + wording(now) + ", and was " + wording(old) + " when the run began"}}
	}
	for _, key := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Keys, now.Keys)))) {
		problems = append(problems, edits(old.Get(key), now.Get(key), strings.TrimPrefix(path+"."+key, "."), where)...)
	}
	return problems
}

func wording(v param.Value) string {
	if v.Kind == param.Absent {
		return "left out"
	}
	return v.String()
}
