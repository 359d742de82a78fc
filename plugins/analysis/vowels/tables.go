package vowels

import (
	"github.com/biotope/biotope/plugins/internal/imitation"
	"github.com/biotope/biotope/plugins/internal/tract"
	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/rng"
	"github.com/biotope/biotope/sdk/table"
)

// The tables that Summarize reads back.
const (
	systemTable    = "system"
	clustersTable  = "clusters"
	imitationTable = "imitation"
)

type agentRow struct {
	Agent             agent.ID
	Island, Size      int
	Vowels, Structure string
}

func (s *study) tabulate() {
	var agents []agentRow
	for _, sp := range s.everyone {
		labels, structure := s.describe(sp)
		agents = append(agents, agentRow{sp.id, sp.island, sp.size(), labels, structure})
	}
	system := s.soundTable(systemTable, s.typical.inventory)
	system.Title = "The run's system"
	s.Tables = append(s.Tables, system, table.Of("agents", "", agents))
	if s.typical.perceptual != nil {
		s.Tables = append(s.Tables, s.soundTable(clustersTable, s.typical.production))
	}
	if s.Rivals && s.chart.Vowels {
		s.Tables = append(s.Tables, s.soundTable(imitationTable, s.Imitation.play(s.Tick().Key.Named("imitation"))))
	}
}

// soundTable has a row a sound. Vowels also have their symbols and formants.
func (s *study) soundTable(name string, c cloud) table.Table {
	t := table.Table{Name: name}
	column := func(name string, cell func(tract.Sound) float64) {
		numbers := make(table.Numbers, len(c.sounds))
		for i, sound := range c.sounds {
			numbers[i] = cell(sound)
		}
		t.Columns = append(t.Columns, table.Column{Name: name, Kind: table.Real, Numbers: numbers})
	}
	if s.chart.Vowels {
		t.Columns = append(t.Columns, table.Column{Name: "symbol", Kind: table.Text, Texts: vowel.SystemOf(c.sounds).Labels()})
		column("f1_bark", func(s tract.Sound) float64 { return s.Vowel().F1 })
		column("f2prime_bark", func(s tract.Sound) float64 { return s.Vowel().F2 })
	}
	column("sound_1", func(s tract.Sound) float64 { return s[0] })
	column("sound_2", func(s tract.Sound) float64 { return s[1] })
	if c.weights != nil {
		t.Columns = append(t.Columns, table.Column{Name: "share", Kind: table.Real, Numbers: c.weights})
	}
	return t
}

// cloudOf is the inverse of soundTable.
func cloudOf(r *sdk.Result, name string) (c cloud, ok bool) {
	t, ok := r.Table(name)
	first, second := numbers(t, "sound_1"), numbers(t, "sound_2")
	for i := range min(len(first), len(second)) {
		c.sounds = append(c.sounds, tract.Sound{first[i], second[i]})
	}
	c.weights = numbers(t, "share")
	return c, ok
}

func numbers(t table.Table, name string) table.Numbers {
	c, _ := t.Column(name)
	return c.Numbers
}

// play runs a whole imitation game, and returns the repertoire of a typical player.
func (g Rival) play(key rng.Key) cloud {
	rules, players, r := param.Defaults[imitation.Rules](), make([]imitation.Repertoire, g.Agents), key.Stream()
	rules.Noise = g.Noise
	for range g.Games {
		i, j := imitation.Pair(len(players), &r)
		rules.Play(&players[i], &players[j], &r)
	}
	speakers := make([]*speaker, len(players))
	for i, p := range players {
		speakers[i] = &speaker{inventory: cloud{sounds: p.System().Sounds()}}
	}
	return typical(speakers).inventory
}
