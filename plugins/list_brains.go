package plugins

import "github.com/biotope/biotope/sdk"

func brains() []sdk.Plugin { return nil }
