package cli

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

func (a *app) scenariosCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "scenarios [NAME]",
		Short:     "List the shipped scenarios, or print one",
		Example:   "  runner scenarios foraging > mine.toml",
		Args:      takes(0, 1),
		ValidArgs: shipped(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return failed(a.listScenarios())
			}
			text, err := shippedText(args[0])
			if err != nil {
				return errors.New(param.Unknown("scenario", args[0], shipped()))
			}
			_, err = a.out.Write(text)
			return failed(err)
		},
	}
}

func (a *app) listScenarios() error {
	out := newColumns(a.out)
	for _, name := range shipped() {
		text, err := shippedText(name)
		if err != nil {
			return err
		}
		src, err := scenario.Read(bytes.NewReader(text), name, "")
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\t%s\n", name, src.Tree.Get("title").Text)
	}
	return out.Flush()
}
