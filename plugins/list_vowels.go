package plugins

import (
	"github.com/biotope/biotope/plugins/analysis/dispersion"
	"github.com/biotope/biotope/plugins/analysis/vowels"
	"github.com/biotope/biotope/sdk"
)

func vowelAnalyses() []sdk.Plugin { return []sdk.Plugin{vowels.Plugin, dispersion.Plugin} }
