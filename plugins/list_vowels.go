package plugins

import "github.com/biotope/biotope/sdk"

func vowelAnalyses() []sdk.Plugin { return nil }
