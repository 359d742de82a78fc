// Command biotope-plugin-builtin serves the built-in plugins from another process, as external/NAME.
package main

import (
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/sdk/serve"
)

func main() {
	all := plugins.All()
	for i := range all {
		all[i].Name = "external/" + all[i].Name
	}
	serve.Main(all...)
}
