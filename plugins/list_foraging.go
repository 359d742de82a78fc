package plugins

import (
	"github.com/biotope/biotope/plugins/analysis/comparison"
	"github.com/biotope/biotope/plugins/brain/greedy"
	"github.com/biotope/biotope/plugins/brain/random"
	"github.com/biotope/biotope/plugins/environment/foragetorus"
	"github.com/biotope/biotope/plugins/environment/miniworld"
	"github.com/biotope/biotope/plugins/evolution/generational"
	"github.com/biotope/biotope/plugins/evolution/steadystate"
	"github.com/biotope/biotope/plugins/evolution/turnover"
	"github.com/biotope/biotope/sdk"
)

func foraging() []sdk.Plugin {
	return []sdk.Plugin{
		foragetorus.Plugin, miniworld.Plugin, random.Plugin, greedy.Plugin,
		steadystate.Plugin, generational.Plugin, turnover.Plugin, comparison.Plugin,
	}
}
