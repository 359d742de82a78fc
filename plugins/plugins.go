// Package plugins lists the built-in plugins. They import the SDK, and never the core.
package plugins

import (
	"github.com/biotope/biotope/plugins/analysis/activity"
	"github.com/biotope/biotope/plugins/analysis/comparison"
	"github.com/biotope/biotope/plugins/analysis/dispersion"
	"github.com/biotope/biotope/plugins/analysis/lineage"
	"github.com/biotope/biotope/plugins/analysis/pil"
	"github.com/biotope/biotope/plugins/analysis/shapley"
	"github.com/biotope/biotope/plugins/analysis/vowels"
	"github.com/biotope/biotope/plugins/brain/ctrnn"
	"github.com/biotope/biotope/plugins/brain/greedy"
	"github.com/biotope/biotope/plugins/brain/neuralmaps"
	"github.com/biotope/biotope/plugins/brain/random"
	"github.com/biotope/biotope/plugins/brain/rnn"
	"github.com/biotope/biotope/plugins/environment/attunementgame"
	"github.com/biotope/biotope/plugins/environment/flocking"
	"github.com/biotope/biotope/plugins/environment/foragetorus"
	"github.com/biotope/biotope/plugins/environment/imitationgame"
	"github.com/biotope/biotope/plugins/environment/miniworld"
	"github.com/biotope/biotope/plugins/environment/schelling"
	"github.com/biotope/biotope/plugins/environment/sir"
	"github.com/biotope/biotope/plugins/environment/vocalpopulation"
	"github.com/biotope/biotope/plugins/environment/wolfsheep"
	"github.com/biotope/biotope/plugins/evolution/generational"
	"github.com/biotope/biotope/plugins/evolution/steadystate"
	"github.com/biotope/biotope/plugins/evolution/turnover"
	"github.com/biotope/biotope/sdk"
)

// All returns every built-in plugin. The reference pages list those of a role in this order.
func All() []sdk.Plugin {
	return []sdk.Plugin{
		foragetorus.Plugin, miniworld.Plugin, random.Plugin, greedy.Plugin,
		steadystate.Plugin, generational.Plugin, turnover.Plugin, comparison.Plugin,
		rnn.Plugin, ctrnn.Plugin,
		pil.Plugin, shapley.Plugin, activity.Plugin, lineage.Plugin,
		vocalpopulation.Plugin, neuralmaps.Plugin, imitationgame.Plugin, attunementgame.Plugin,
		vowels.Plugin, dispersion.Plugin,
		schelling.Plugin, flocking.Plugin, wolfsheep.Plugin, sir.Plugin,
	}
}
