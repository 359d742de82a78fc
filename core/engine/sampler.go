package engine

import (
	"encoding/json"
	"errors"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/core/world"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/table"
)

const (
	// rowsAtOnce is how many agents' columns are read together.
	rowsAtOnce = 1024
	// A world too big for a page to draw gets no replay.
	maxSceneAgents = 100_000
	maxSceneBytes  = 32 << 20 // all frames together
)

// A growing is one of the files that grow as the run goes.
type growing struct {
	file   string
	header []byte // nil if it is no table
	*record.Stream
}

// A sampler writes the growing files.
type sampler struct {
	w          *world.World
	files      []growing // the records, the periodic analyses, and then any scenes
	sceneEvery int64

	groups []record.Row // the cell of each group's name
	row    record.Row
	slots  []agent.Slot
	values []float64
}

// plan lists a run's growing files.
func (r *Run) plan() []growing {
	var files []growing
	add := func(name string, keys []string, measures []scenario.Measure) {
		for _, m := range measures {
			keys = append(keys, m.Name)
		}
		files = append(files, growing{file: record.TableFile(name), header: record.Header(keys...)})
	}
	for _, rec := range r.Scenario.Records {
		if rec.PerAgent {
			add(rec.Name, []string{"step", "id", "group"}, rec.Measures)
		} else {
			add(rec.Name, []string{"step"}, rec.Measures)
		}
	}
	for _, a := range r.Scenario.Analyses {
		if a.Periodic() {
			add(a.Name, []string{"step"}, a.Values())
		}
	}
	for _, p := range r.World.Parts {
		if p.Scener != nil && r.Scenario.Output.Scenes > 0 {
			return append(files, growing{file: record.ScenesFile})
		}
	}
	return files
}

func (r *Run) newSampler() (*sampler, error) {
	s := &sampler{w: r.World}
	for _, g := range r.World.Groups {
		s.groups = append(s.groups, record.Row{}.Text(g.Name))
	}
	for _, g := range r.plan() {
		var keep int64
		if r.restored != nil {
			keep = r.restored.Streams[g.file]
		}
		err := r.copyFromParent(g.file, keep)
		if err == nil {
			g.Stream, err = r.folder.Stream(g.file, keep)
		}
		if err != nil {
			return nil, errors.Join(err, s.close())
		}
		s.files = append(s.files, g)
		if g.header == nil {
			scenes := int64(r.Scenario.Output.Scenes)
			s.sceneEvery = max(1, (r.Scenario.Steps+scenes-1)/scenes)
		} else if keep == 0 {
			if err := g.Line(g.header); err != nil {
				return nil, errors.Join(err, s.close())
			}
		}
	}
	return s, nil
}

// sample writes the rows that are due at the present step; at the last, all are.
func (s *sampler) sample(last bool) error {
	for i, rec := range s.w.Scenario.Records {
		var err error
		switch {
		case !last && !rec.Due(s.w.Now):
		case rec.PerAgent:
			err = s.agents(rec, s.files[i])
		default:
			err = s.measures(rec, s.files[i])
		}
		if err != nil {
			return err
		}
	}
	if s.sceneEvery > 0 && (last || s.w.Now%s.sceneEvery == 0) {
		return s.scene(s.files[len(s.files)-1])
	}
	return nil
}

func (s *sampler) measures(rec scenario.Record, out growing) error {
	s.row = s.row[:0].Int(s.w.Now)
	for _, m := range rec.Measures {
		x, err := s.w.Read(m)
		if err != nil {
			return err
		}
		if m.Owner == "" {
			s.row = s.row.Number(table.Integer, x)
		} else {
			s.row = s.row.Real(x)
		}
	}
	return out.Line(s.row.End())
}

func (s *sampler) agents(rec scenario.Record, out growing) error {
	if need := rowsAtOnce * len(rec.Measures); len(s.values) < need {
		s.values = make([]float64, need)
	}
	s.slots = s.w.Agents(s.slots, rec.Group)
	row := s.row[:0].Int(s.w.Now)
	step := len(row) // the first cell stays from row to row
	for start := 0; start < len(s.slots); start += rowsAtOnce {
		slots := s.slots[start:min(start+rowsAtOnce, len(s.slots))]
		for c, m := range rec.Measures {
			if err := s.w.Column(m, slots, s.values[c*rowsAtOnce:][:len(slots)]); err != nil {
				return err
			}
		}
		for i, slot := range slots {
			row = append(row[:step].Int(int64(s.w.Roster.ID(slot))), s.groups[s.w.Roster.Group(slot)]...)
			for c := range rec.Measures {
				row = row.Real(s.values[c*rowsAtOnce+i])
			}
			if err := out.Line(row.End()); err != nil {
				return err
			}
		}
	}
	s.row = row
	return nil
}

func (s *sampler) scene(out growing) error {
	if s.w.Roster.Count(agent.All) > maxSceneAgents || out.Size() > maxSceneBytes {
		return nil
	}
	panels, err := s.w.Scene()
	if err != nil || len(panels) == 0 {
		return err
	}
	line, err := json.Marshal(record.Frame{Step: s.w.Now, Panels: panels})
	if err != nil {
		return err
	}
	return out.Line(line)
}

// stream returns the table of a periodic analysis.
func (s *sampler) stream(a scenario.Analysis) *record.Stream {
	for _, g := range s.files {
		if g.file == record.TableFile(a.Name) {
			return g.Stream
		}
	}
	return nil
}

// analysis adds a row of a periodic analysis's values.
func (s *sampler) analysis(a scenario.Analysis, result *sdk.Result) error {
	s.row = s.row[:0].Int(s.w.Now)
	for _, m := range a.Values() {
		s.row = s.row.Real(result.Value(m.Info.Name))
	}
	return s.stream(a).Line(s.row.End())
}

func (s *sampler) each(f func(*record.Stream) error) error {
	var first error
	for _, g := range s.files {
		if err := f(g.Stream); first == nil {
			first = err
		}
	}
	return first
}

func (s *sampler) flush() error { return s.each((*record.Stream).Flush) }

func (s *sampler) close() error { return s.each((*record.Stream).Close) }

// sync puts the files safely on disk, and returns their lengths.
func (s *sampler) sync() (map[string]int64, error) {
	lengths := map[string]int64{}
	for _, g := range s.files {
		lengths[g.file] = g.Size()
	}
	return lengths, s.each((*record.Stream).Sync)
}
