package plugins

import "github.com/biotope/biotope/sdk"

func classics() []sdk.Plugin { return nil }
