package plugins

import (
	"github.com/biotope/biotope/plugins/brain/ctrnn"
	"github.com/biotope/biotope/plugins/brain/rnn"
	"github.com/biotope/biotope/sdk"
)

func brains() []sdk.Plugin { return []sdk.Plugin{rnn.Plugin, ctrnn.Plugin} }
