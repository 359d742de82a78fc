// Package scenarios holds the shipped scenarios, so that the runner has them wherever it is installed.
package scenarios

import "embed"

// Files has each scenario as NAME.toml, or as benchmarks/NAME.toml.
//
//go:embed *.toml benchmarks/*.toml
var Files embed.FS
