package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/reference"
	"github.com/biotope/biotope/sdk"
)

func (a *app) pluginsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "plugins [NAME]",
		Short: "List the installed plugins, or describe one",
		Args:  takes(0, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return a.pluginNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return failed(a.listPlugins())
			}
			plugin, err := a.findPlugin(args[0])
			if err != nil {
				return err
			}
			return failed(a.describePlugin(plugin.Info))
		},
	}
}

func (a *app) pluginNames() []string {
	var names []string
	for _, p := range a.catalog().All() {
		names = append(names, p.Name)
	}
	return names
}

func (a *app) listPlugins() error {
	plugins := slices.SortedFunc(slices.Values(a.catalog().All()), func(p, q sdk.Plugin) int { return cmp.Compare(p.Name, q.Name) })
	out := newColumns(a.out)
	for _, role := range sdk.Roles {
		fmt.Fprintf(out, "%s:\n", role)
		for _, p := range plugins {
			if p.Role != role {
				continue
			}
			fmt.Fprintf(out, "  %s\t%s\n", p.Name, printable(p.Summary))
			if len(p.Interfaces) > 0 {
				fmt.Fprintf(out, "\t[%s]\n", reference.Interfaces(p.Info))
			}
		}
	}
	return out.Flush()
}

func (a *app) describePlugin(info sdk.Info) error {
	out := newColumns(a.out)
	fmt.Fprintf(out, "%s (%s): %s\n", strings.TrimSpace(info.Name+" "+info.Version), info.Role, printable(info.Summary))
	for _, line := range [][2]string{
		{"Optional interfaces", reference.Interfaces(info)}, {"Program", info.Program}, {"After", strings.Join(info.Citations, "; ")},
	} {
		if line[1] != "" {
			fmt.Fprintf(out, "%s: %s\n", line[0], printable(line[1]))
		}
	}
	for _, t := range reference.Tables(info) {
		fmt.Fprintln(out)
		for _, row := range t {
			fmt.Fprintln(out, strings.Join(row, "\t"))
		}
	}
	return out.Flush()
}
