package cli

import (
	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/scenario"
)

type catalogState struct{}

// catalog returns the installed plugins.
func (a *app) catalog() scenario.Catalog { return scenario.Linked(a.linked) }

func (a *app) closeCatalog() {}

func (a *app) addPluginCommands(*cobra.Command) {}
