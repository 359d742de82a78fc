package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/cluster"
	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/record"
)

// mostListed bounds the runs of each status that `status` names.
const mostListed = 20

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status DIR",
		Short: "Show how far a run or an experiment has got, and what has failed",
		Args:  takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := args[0]
			m, err := readManifest(dir)
			if err != nil {
				return err
			}
			if m.Experiment != nil {
				return a.experimentStatus(dir, m)
			}
			state := experiment.StateOf(dir, -1)
			fmt.Fprintf(a.out, "%s: %s\n", dir, describeState(state, m.Scenario.Get("steps").Int, " "))
			if state.Status != record.Done && state.Status != record.Running {
				fmt.Fprintf(a.out, "Continue with: %s\n", a.resumeLine(dir))
			}
			return nil
		},
	}
}

func describeState(s experiment.State, steps int64, separator string) string {
	text := fmt.Sprintf("%s%sat step %s of %s", s.Status, separator, humanize.Comma(s.Step), humanize.Comma(steps))
	if cause, _, _ := strings.Cut(s.Error, "\n"); cause != "" {
		text += ": " + printable(cause)
	}
	return text
}

func (a *app) experimentStatus(dir string, m *record.Manifest) error {
	plan, err := a.storedPlan(dir)
	if err != nil {
		return err
	}
	var listed []string
	var done, total float64
	tally := experiment.Tally{}
	err = plan.Walk(dir, experiment.Shard{}, func(r experiment.Run) bool {
		// A run counts one more than its steps, for its analyses.
		tally[r.Status]++
		if total += float64(r.Condition.Steps + 1); r.Status == record.Done {
			done += float64(r.Condition.Steps + 1)
			return true
		}
		if done += float64(r.Step); r.Status != experiment.Waiting && tally[r.Status] <= mostListed {
			listed = append(listed, filepath.Base(r.Dir)+"\t"+describeState(r.State, r.Condition.Steps, "\t"))
		}
		return true
	})
	if err != nil {
		return err
	}
	out := newColumns(a.out)
	fmt.Fprintf(out, "%s: %s: %s (%d%% of the steps)\n", dir, count(plan.Runs(), "run"), tally, int(100*done/total))
	for _, line := range listed {
		fmt.Fprintf(out, "  %s\n", line)
	}
	jobs, _ := os.ReadFile(filepath.Join(dir, cluster.JobsFile)) // there is none unless it was submitted
	switch {
	case m.Status == record.Done && tally[record.Done] == plan.Runs():
		fmt.Fprintf(out, "Pooled: %s\n", filepath.Join(dir, record.ReportFile))
	case len(jobs) > 0:
		fmt.Fprintf(out, "Slurm jobs: %s; if squeue no longer lists them, continue with: runner submit %s\n", strings.TrimSpace(string(jobs)), dir)
	case !record.Busy(dir):
		fmt.Fprintf(out, "Continue with: %s\n", a.resumeLine(dir))
	}
	return failed(out.Flush())
}
