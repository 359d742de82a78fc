package plugins

import (
	"github.com/biotope/biotope/plugins/environment/flocking"
	"github.com/biotope/biotope/plugins/environment/schelling"
	"github.com/biotope/biotope/plugins/environment/sir"
	"github.com/biotope/biotope/plugins/environment/wolfsheep"
	"github.com/biotope/biotope/sdk"
)

func classics() []sdk.Plugin {
	return []sdk.Plugin{schelling.Plugin, flocking.Plugin, wolfsheep.Plugin, sir.Plugin}
}
