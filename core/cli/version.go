package cli

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/record"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version, the platform and the vector kernels in use",
		Args:  takes(0, 0),
		Run: func(*cobra.Command, []string) {
			fmt.Fprintf(a.out, "Biotope %s, %s, %s\n", record.Version(), runtime.Version(), record.CPU())
		},
	}
}
