package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scaffold"
	"github.com/biotope/biotope/core/scenario"
)

func (a *app) pluginNewCommand() *cobra.Command {
	project := scaffold.Project{Version: record.Version()}
	c := &cobra.Command{
		Use:     "new NAME",
		Short:   "Write a small working plugin, with a test and a scenario, in a new folder NAME",
		Example: "  runner plugin new mybrain --role brain --lang python\n  runner run mybrain/scenario.toml --plugin-dir mybrain",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			project.Folder = args[0]
			if _, err := scenario.Linked(a.linked).Find(project.Name()); err == nil {
				return fmt.Errorf("there is a built-in plugin %q already; choose another name", project.Name())
			}
			next, err := project.Write(c.Context())
			fmt.Fprint(a.out, next)
			return err
		},
	}
	c.Flags().StringVar((*string)(&project.Role), "role", "brain", "the plugin's `ROLE`: environment, brain, evolution or analysis")
	c.Flags().StringVar(&project.Language, "lang", "go", "its `LANGUAGE`: go or python")
	c.Flags().StringVar(&project.SDK, "sdk", "", "use the SDK of the Biotope checkout at `PATH`, in place of an installed one")
	c.Flags().StringVar(&project.Python, "python", "", "run a Python plugin with this `INTERPRETER` (default: the first on PATH)")
	return c
}
