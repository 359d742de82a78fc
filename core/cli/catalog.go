package cli

import (
	"errors"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
)

type catalogState struct {
	pluginDirs    []string
	pluginTimeout time.Duration
	openCatalog   sync.Once
	installed     *host.Catalog
}

// catalog returns the installed plugins.
func (a *app) catalog() scenario.Catalog {
	a.openCatalog.Do(func() {
		a.installed = host.NewCatalog(a.linked, host.Options{Folders: host.Folders(a.pluginDirs), Log: a.log, Timeout: a.pluginTimeout})
	})
	return a.installed
}

func (a *app) closeCatalog() {
	if a.installed != nil {
		a.installed.Close()
	}
}

func (a *app) addPluginCommands(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.Func("plugin-dir", "also look for "+host.Prefix+"* programs in `DIR`; may be repeated", func(folder string) error {
		a.pluginDirs = append(a.pluginDirs, folder)
		_, err := os.ReadDir(folder)
		return errors.Unwrap(err)
	})
	flags.Func("plugin-timeout", "end a plugin program that takes longer than `TIME` over one call (default 10m, and none for analyses)", func(text string) (err error) {
		if a.pluginTimeout, err = time.ParseDuration(text); err != nil || a.pluginTimeout < time.Millisecond {
			return errors.New("write a time such as 30s, 10m or 2h")
		}
		return nil
	})
	plugin := &cobra.Command{Use: "plugin", Short: "Start or check a plugin of your own", Args: cobra.NoArgs, RunE: func(c *cobra.Command, _ []string) error { return c.Help() }}
	plugin.AddCommand(a.pluginNewCommand(), a.pluginCheckCommand())
	root.AddCommand(plugin)
}

// findPlugin returns the plugin that a user has named.
func (a *app) findPlugin(name string) (sdk.Plugin, error) {
	plugin, err := a.catalog().Find(name)
	if errors.Is(err, scenario.ErrNoPlugin) {
		err = errors.New(param.Unknown("plugin", name, a.pluginNames()))
	}
	return plugin, err
}
