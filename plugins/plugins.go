// Package plugins lists the built-in plugins. They import the SDK, and never the core.
package plugins

import (
	"slices"

	"github.com/biotope/biotope/sdk"
)

// All returns every built-in plugin.
func All() []sdk.Plugin {
	return slices.Concat(foraging(), brains(), lesions(), vocal(), vowelAnalyses(), classics())
}
