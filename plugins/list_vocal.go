package plugins

import "github.com/biotope/biotope/sdk"

func vocal() []sdk.Plugin { return nil }
