package plugins

import (
	"github.com/biotope/biotope/plugins/brain/neuralmaps"
	"github.com/biotope/biotope/plugins/environment/attunementgame"
	"github.com/biotope/biotope/plugins/environment/imitationgame"
	"github.com/biotope/biotope/plugins/environment/vocalpopulation"
	"github.com/biotope/biotope/sdk"
)

func vocal() []sdk.Plugin {
	return []sdk.Plugin{vocalpopulation.Plugin, neuralmaps.Plugin, imitationgame.Plugin, attunementgame.Plugin}
}
