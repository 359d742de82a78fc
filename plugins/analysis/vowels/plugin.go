// Package vowels finds the sound categories of a population, says how discrete and how shared they
// are, and sets them beside the world's languages and beside rival accounts.
package vowels

import (
	"github.com/biotope/biotope/plugins/internal/vowel"
	"github.com/biotope/biotope/sdk"
)

// Plugin is the analysis vowels.
var Plugin = sdk.NewAnalysis(sdk.About{
	Name:         "vowels",
	Summary:      "Finds each speaker's sound categories, measures how discrete and shared they are, and compares them with human languages.",
	StateVersion: 1,
	Citations: []string{
		"Oudeyer (2005). From holistic to discrete speech sounds: the blind snowflake-maker hypothesis.",
		"Maddieson (1984), Maddieson and Precoda (1990). UPSID, as stored by PHOIBLE (Moran and McCloy, eds.).",
	},
	Values: []sdk.ValueInfo{
		{Name: "size", Unit: "vowels", Help: "The commonest size of the agents' inventories."},
		{Name: "tightness", Unit: "share", Help: "Share of perceptual neurons within 0.05 of an attractor."},
		{Name: "perception_gap", Help: "Mean distance from an agent's attractor to the nearest of another agent on its island."},
		{Name: "production_gap", Help: "The same between the sounds of motor clusters, weighted by their sizes."},
		{Name: "on_target", Unit: "share", Help: "Share of motor vectors that sound within 0.07 of an attractor that 80% of an island have."},
		{Name: "island_perception_gap", Help: "The perception gap between agents on different islands."},
		{Name: "island_production_gap", Help: "The production gap between agents on different islands."},
		{Name: "drift", Help: "The perception gap between the run's system now and at the baseline step."},
		{Name: "agreement", Unit: "share", Help: "Share of probes that relaxation and mean shift take to the same perceptual attractor."},
		{Name: "motor_agreement", Unit: "share", Help: "The same for the motor map, if the brain learns weights within it."},
		{Name: "map_match", Help: "Cosine between the densities of the motor map's sounds and of the perceptual map. It is high from the start, as both begin on the sounds of random articulations."},
		{Name: "sensitivity", Help: "Median change of sound with articulation at motor neurons, over that at random articulations. Under 1, neurons crowd where the tract is stable."},
		{Name: "magnet", Help: "Perceived over true difference of two sounds at the centre of a category. Under 1, they are drawn together."},
		{Name: "energy", Unit: "Bark⁻²", Help: "Σ 1/distance² over the pairs of the run's vowels."},
		{Name: "optimal_energy", Unit: "Bark⁻²", Help: "The least energy found for that many vowels."},
		{Name: "random_energy", Unit: "Bark⁻²", Help: "The median energy of that many random articulations."},

		{Pooled: true, Name: "modal_size", Unit: "vowels", Help: "The commonest size over runs."},
		{Pooled: true, Name: "size_overlap", Help: "Overlap of the distribution of sizes with the languages'."},
		{Pooled: true, Name: "structure_overlap", Help: "Overlap of the distribution of structures with the languages'."},
		{Pooled: true, Name: "commonest_is_human", Help: "1 if the commonest structure is also the languages' commonest (in UPSID, F2C0B2L1), and 0 if not."},
		{Pooled: true, Name: "commonest_share", Unit: "share", Help: "Share of runs with the commonest structure."},
		{Pooled: true, Name: "unknown_share", Unit: "share", Help: "Share of runs with a structure that none of the languages has."},
		{Pooled: true, Name: "corners", Unit: "share", Help: "Share of runs with a high front, a high back and a low vowel."},
		{Pooled: true, Name: "paired", Unit: "share", Help: "Share of runs with a back vowel for each front one."},
		{Pooled: true, Name: "between_run_perception_gap", Help: "The perception gap between the systems of different runs."},
		{Pooled: true, Name: "between_run_production_gap", Help: "The production gap between the systems of different runs."},
		{Pooled: true, Name: "perception_gap_ratio", Help: "The perception gap between runs over that within a run. With nothing shared it is 1, or about 1.5 where each run draws its own linear tract."},
		{Pooled: true, Name: "production_gap_ratio", Help: "The production gap between runs over that within a run."},
		{Pooled: true, Name: "imitation_modal_size", Unit: "vowels", Help: "The commonest size in the rival imitation games."},
		{Pooled: true, Name: "imitation_size_overlap", Help: "The size overlap of the rival imitation games."},
		{Pooled: true, Name: "imitation_structure_overlap", Help: "The structure overlap of the rival imitation games."},
	},
}, New)

// Params are the settings of the analysis.
type Params struct {
	Method     string  `default:"mean-shift" choices:"mean-shift,relaxation" source:"ours" help:"How perceptual attractors are found. Relaxation is the paper's way, and needs agents who have heard a while."`
	LeastShare float64 `default:"0.03" min:"0.01" max:"1" source:"ours" help:"Share of an agent's motor vectors that an attractor must draw to count as a vowel."`
	Early      int64   `default:"2000" min:"0" unit:"steps" help:"The figure of the maps shows them at the first call, at the last call up to this step, and at the end."`
	Baseline   int64   `default:"6000" min:"0" unit:"steps" help:"Drift is measured from the first call at or after this step."`
	Figures    bool    `default:"true" help:"Draw each run's figures and write its sounds. Pooled figures are always drawn."`
	Rivals     bool    `default:"false" help:"Also play an imitation game for each run, and pool it beside the run's own system and the most dispersed ones."`
	Imitation  Rival   `help:"The rival imitation game."`
	vowel.Languages
}

// Rival is the settings of the imitation game that is played beside each run.
type Rival struct {
	Agents int     `default:"20" min:"2" max:"10000" source:"paper" help:"Number of players."`
	Games  int     `default:"10000" min:"1" max:"10000000" source:"ours" help:"Number of games."`
	Noise  float64 `default:"0.1" min:"0" max:"1" source:"paper" help:"Each formant is multiplied by 1 + U(−noise/2, noise/2). The other rules are the defaults of imitation-game."`
}
