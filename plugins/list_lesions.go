package plugins

import "github.com/biotope/biotope/sdk"

func lesions() []sdk.Plugin { return nil }
