// Runner runs Biotope scenarios with the built-in plugins.
package main

import (
	"github.com/biotope/biotope/core/cli"
	"github.com/biotope/biotope/plugins"
)

func main() { cli.Main(plugins.All()...) }
