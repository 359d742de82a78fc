package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/report"
	"github.com/biotope/biotope/core/report/chart"
)

// writeReport draws a finished folder's figures and report.html.
func writeReport(dir string) error { return report.Write(dir) }

func (a *app) reportCommand() *cobra.Command {
	var format string
	c := &cobra.Command{
		Use:     "report DIR",
		Short:   "Draw a finished folder's figures and report.html again",
		Example: "  runner report runs/foraging-1 --format pdf",
		Args:    takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := args[0]
			if err := chart.Format(format).Check(); err != nil {
				return fmt.Errorf("--format: %w", err)
			}
			if _, err := os.Stat(filepath.Join(dir, record.FindingsFile)); errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("%s has no %s; name the folder of a finished run or sweep, or finish it with runner resume", dir, record.FindingsFile)
			}
			folder, err := record.Open(dir)
			if err != nil {
				return err
			}
			figures, err := report.WriteAs(dir, chart.Format(format))
			if err := errors.Join(err, folder.Close()); err != nil {
				return failed(err)
			}
			fmt.Fprintf(a.out, "Figures: %s (%d)\nReport: %s\n", folder.Path("figures/*."+format), figures, folder.Path(report.File))
			return nil
		},
	}
	c.Flags().StringVar(&format, "format", string(chart.SVG), "also draw the figures as `FORMAT`: svg, pdf or png")
	return c
}
