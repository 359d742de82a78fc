// This program serves the environment "commons". Build it as biotope-plugin-commons.
package main

import "github.com/biotope/biotope/sdk/serve"

func main() { serve.Main(Plugin) }
