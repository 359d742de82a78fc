package vowels

import (
	"fmt"
	"slices"

	"github.com/biotope/biotope/plugins/internal/speech"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/state"
	"github.com/biotope/biotope/sdk/table"
	"github.com/biotope/biotope/sdk/work"
)

// An Analysis measures a population each time that it is called, and keeps a little of what it saw.
type Analysis struct {
	Params
	roster    *agent.Roster
	workers   *work.Pool
	languages *vowel.Survey

	first, early snapshot
	baseline     []tract.Sound
}

// A snapshot is the two oldest speakers at one step.
type snapshot struct {
	step   int64
	agents []portrait
	voice  []float32 // the formants of some vocalisations of the first
}

type portrait struct {
	id                   agent.ID
	perceptual, produced []tract.Sound
}

var (
	_ sdk.Summarizer = (*Analysis)(nil)
	_ state.Keeper   = (*Analysis)(nil)
)

// New reads the languages.
func New(s sdk.Setup, p Params) (*Analysis, error) {
	languages, err := p.Survey()
	return &Analysis{Params: p, roster: s.Roster, workers: s.Workers, languages: languages}, err
}

// A study is one call's view of the population.
type study struct {
	*Analysis
	*source
	sdk.Result
	chart    tract.Chart
	everyone []*speaker
	islands  [][]*speaker
	typical  *speaker // its inventory is the run's system
}

// Analyze implements sdk.Analysis.
func (a *Analysis) Analyze(lab sdk.Lab) (*sdk.Result, error) {
	s := &study{Analysis: a, source: &source{Lab: lab}}
	s.chart.Vowels = slices.Equal(s.export(speech.ExportSpace, agent.None, sdk.Rows{}).Data, []float32{1})
	if s.everyone = a.speakers(s.source); s.err != nil {
		return nil, s.err
	}
	if len(s.everyone) == 0 {
		return &sdk.Result{Findings: []string{"Nobody has heard a sound yet, so there are no categories to find."}}, nil
	}
	s.islands, s.typical = byIsland(s.everyone), typical(s.everyone)
	s.measure()
	if lab.Final() {
		s.conclude()
	} else {
		s.remember()
	}
	return &s.Result, s.err
}

type islandRow struct {
	Island, Speakers, Size       int
	Vowels, Structure            string
	Tightness, OnTarget          float64
	PerceptionGap, ProductionGap float64
}

// measure finds the values that are followed over time.
func (s *study) measure() {
	var all sharing
	var rows []islandRow
	for _, island := range s.islands {
		var own sharing
		own.add(island)
		all.join(own)
		sp := typical(island)
		labels, structure := s.describe(sp)
		rows = append(rows, islandRow{
			sp.island, len(island), sp.size(), labels, structure,
			own.tightness.value(), own.onTarget.value(), own.within.perception.value(), own.within.production.value(),
		})
	}
	s.Set("size", float64(s.typical.size()))
	s.Set("tightness", all.tightness.value())
	s.Set("perception_gap", all.within.perception.value())
	s.Set("production_gap", all.within.production.value())
	s.Set("on_target", all.onTarget.value())
	if len(s.islands) > 1 {
		between := across(s.islands)
		s.Set("island_perception_gap", between.perception.value())
		s.Set("island_production_gap", between.production.value())
		s.Tables = append(s.Tables, table.Of("islands", "Each island", rows))
	}
	if len(s.baseline) == 0 && s.Tick().Step >= s.Baseline && !s.Final() {
		s.baseline = s.typical.inventory.sounds
	}
	var drift mean
	drift.add(s.typical.inventory.gap(cloud{sounds: s.baseline}))
	drift.add(cloud{sounds: s.baseline}.gap(s.typical.inventory))
	s.Set("drift", drift.value())
}

// describe returns a speaker's vowels as symbols, and their structure. Other sounds have neither.
func (s *study) describe(sp *speaker) (labels, structure string) {
	if !s.chart.Vowels {
		return "", ""
	}
	system := vowel.SystemOf(sp.inventory.sounds)
	class, _ := system.Classify()
	return system.String(), class.String()
}

// remember keeps what the figures will show of this step.
func (s *study) remember() {
	switch {
	case !s.Params.Figures || s.typical.perceptual == nil:
	case s.first.agents == nil:
		s.first = s.snapshot()
	case s.Tick().Step <= s.Early:
		s.early = s.snapshot()
	}
}

func (s *study) snapshot() snapshot {
	shot := snapshot{step: s.Tick().Step, voice: s.voice(s.everyone[0])}
	for _, sp := range s.everyone[:min(2, len(s.everyone))] {
		shot.agents = append(shot.agents, portrait{sp.id, sp.perceptual, sp.produced})
	}
	return shot
}

// conclude adds all that is wanted only at the end.
func (s *study) conclude() {
	if s.typical.perceptual != nil {
		s.probeMaps()
	}
	if s.chart.Vowels {
		s.weighDispersion()
	}
	s.tabulate()
	s.Findings = append(s.Findings, s.verdict())
	if s.Params.Figures {
		s.draw()
	}
}

func (s *study) verdict() string {
	text := fmt.Sprintf("The commonest inventory has %d categories.", s.typical.size())
	switch labels, structure := s.describe(s.typical); {
	case s.typical.size() == 0:
		text = "Most speakers have no categories."
	case s.chart.Vowels:
		class, _ := vowel.SystemOf(s.typical.inventory.sounds).Classify()
		text = fmt.Sprintf("The run's system is [%s], of structure %s. In %s, %s of languages have that structure. "+
			"Structure goes by position within a system, so it can be that of a language whose vowels are far less central.",
			labels, structure, s.languages.Name, percent(s.languages.ShareOfClass(class)))
	}
	if tightness := s.Value("tightness"); !table.IsMissing(tightness) {
		if text += fmt.Sprintf(" %.0f%% of perceptual neurons lie on an attractor", 100*tightness); tightness < crystallised {
			text += ", so the maps have not crystallised, and the categories are only ripples in a continuum"
		}
		text += fmt.Sprintf(". %.0f%% of articulatory targets sound like a category that is shared.", 100*s.Value("on_target"))
	}
	return text
}

// State implements state.Keeper.
func (a *Analysis) State(archive *state.Archive) {
	state.Slice(archive, &a.baseline)
	for _, shot := range []*snapshot{&a.first, &a.early} {
		state.Value(archive, &shot.step)
		state.Slice(archive, &shot.voice)
		if n := state.Length(archive, len(shot.agents), 1); archive.Restoring() && n > 0 {
			shot.agents = make([]portrait, n)
		}
		for i := range shot.agents {
			state.Value(archive, &shot.agents[i].id)
			state.Slice(archive, &shot.agents[i].perceptual)
			state.Slice(archive, &shot.agents[i].produced)
		}
	}
}
