package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/audit"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/plugintest"
)

func (a *app) pluginCheckCommand() *cobra.Command {
	var setting string
	c := &cobra.Command{
		Use:   "check NAME...",
		Short: "Check that plugins repeat exactly, resume, and keep to their ports and hints",
		Args:  cobra.MinimumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return a.pluginNames(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(c *cobra.Command, names []string) error {
			var faulty []string
			for _, name := range names {
				findings, err := a.checkPlugin(c.Context(), name, setting)
				if err != nil {
					return err
				}
				if a.printFindings(findings); slices.ContainsFunc(findings, plugintest.Finding.Failed) {
					faulty = append(faulty, name)
				}
			}
			if len(faulty) > 0 {
				return failed(fmt.Errorf("there are faults in %s", strings.Join(faulty, " and ")))
			}
			return nil
		},
	}
	c.Flags().StringVar(&setting, "scenario", "", "take parameters, groups and ports from `SCENARIO` (default: a shipped one that uses the plugin, if any)")
	return c
}

func (a *app) checkPlugin(ctx context.Context, name, setting string) ([]plugintest.Finding, error) {
	if err := ctx.Err(); err != nil {
		return nil, failed(err)
	}
	plugin, err := a.findPlugin(name)
	if err != nil {
		return nil, err
	}
	src, err := a.settingOf(plugin, setting)
	if err != nil {
		return nil, err
	}
	if src == nil {
		fmt.Fprintf(a.out, "%s, with its defaults among stand-ins (--scenario gives it a real setting):\n", name)
		return plugintest.Check(plugin, plugintest.Case{}), nil
	}
	fmt.Fprintf(a.out, "%s, as in %s:\n", name, src.Name)
	return audit.Check(ctx, plugin, *src, a.catalog())
}

// settingOf returns the named scenario, or else the simplest shipped one that uses a plugin, or nil.
func (a *app) settingOf(plugin sdk.Plugin, named string) (*scenario.Source, error) {
	if named != "" {
		src, err := openSource(named)
		return &src, err
	}
	var simplest *scenario.Source
	fewest := math.MaxInt
	for _, name := range slices.SortedStableFunc(slices.Values(shipped()), func(x, y string) int { return len(x) - len(y) }) {
		text, _ := shippedText(name) // it is listed
		src, err := scenario.Read(bytes.NewReader(text), name+".toml", "")
		if err != nil {
			return nil, err
		}
		sc, err := scenario.Resolve(src, scenario.Linked(a.linked))
		if err != nil {
			continue // it needs a run to start from, or plugins that this runner lacks
		}
		use, ok := audit.UseOf(plugin, sc)
		if !ok || len(sc.Uses()) >= fewest || strings.Contains(name, "/") {
			continue
		}
		if plugin.Role == sdk.RoleAnalysis {
			src = audit.Thinned(src, sc, use)
		}
		simplest, fewest = &src, len(sc.Uses())
	}
	return simplest, nil
}

func (a *app) printFindings(findings []plugintest.Finding) {
	for _, f := range findings {
		verdict := "ok  "
		if errors.Is(f.Err, plugintest.ErrSkipped) {
			verdict = "skip"
		} else if f.Err != nil {
			verdict = "FAIL"
		}
		fmt.Fprintf(a.out, "  %s  %s\n", verdict, f.Check)
		if f.Err != nil {
			fmt.Fprintf(a.out, "        %s\n", strings.ReplaceAll(f.Err.Error(), "\n", "\n        "))
		}
	}
}
