package plugins

import "github.com/biotope/biotope/sdk"

func foraging() []sdk.Plugin { return nil }
