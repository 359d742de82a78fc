package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/reference"
)

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print a JSON Schema, with which editors complete and check scenarios",
		Example: "  runner schema > biotope.json\n  and start a scenario with the line  #:schema ./biotope.json",
		Args:    takes(0, 0),
		RunE: func(*cobra.Command, []string) error {
			schema, err := reference.JSONSchema(a.catalog().All())
			if err == nil {
				_, err = fmt.Fprintf(a.out, "%s\n", schema)
			}
			return failed(err)
		},
	}
}
