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

// drawReport draws a finished folder's figures and report.html. A figure that a plugin got wrong does
// not undo the run, so it is only a warning.
func drawReport(dir string, warn func(string)) error {
	written, err := report.Write(dir, chart.SVG)
	for _, problem := range written.LeftOut {
		warn(fmt.Sprintf("left out of %s: %v", filepath.Join(dir, record.ReportFile), problem))
	}
	return err
}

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
			written, err := report.Write(dir, chart.Format(format))
			if err := errors.Join(append(written.LeftOut, err, folder.Close())...); err != nil {
				return failed(err)
			}
			fmt.Fprintf(a.out, "Figures: %s (%d)\nReport: %s\n", folder.Path("figures/*."+format), written.Figures, folder.Path(record.ReportFile))
			return nil
		},
	}
	c.Flags().StringVar(&format, "format", string(chart.SVG), "also draw the figures as `FORMAT`: svg, pdf or png")
	return c
}
