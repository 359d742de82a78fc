package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/cluster"
	"github.com/biotope/biotope/core/experiment"
	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/core/record"
)

// pacePatience is how long a run is tried on the submitting machine, to learn how many fit in a task.
const pacePatience = 2 * time.Second

// passedOn are the flags that go to sbatch as they are.
var passedOn = [][2]string{
	{"partition", "run in Slurm's partition `NAME`"},
	{"time", "give each task the time `LIMIT`; one that needs more saves its runs and queues again"},
	{"mem", "give each task the memory `SIZE`, such as 4G"},
	{"account", "charge the account `NAME`"},
}

type submitFlags struct {
	runFlags
	tasks, cpus int
	sbatch      []string
	dryRun      bool
}

func (a *app) submitCommand() *cobra.Command {
	var flags submitFlags
	c := &cobra.Command{
		Use:   "submit SCENARIO|DIR",
		Short: "Run an experiment on a Slurm cluster, or continue one there",
		Long: "Submit queues a job array that makes the runs, and a last job that pools them. The runner, its plugins and\n" +
			"the folder must be on a file system that the nodes share. Given a folder, it queues what is left to do.",
		Example: "  runner submit foraging-sweep --partition short --time 2:00:00 --mem 1G\n  runner submit runs/foraging-sweep-1",
		Args:    takes(1, 1),
		RunE: func(c *cobra.Command, args []string) error {
			if flags.tasks < 0 || flags.cpus < 1 || flags.cpus > maxWorkers {
				return fmt.Errorf("--tasks cannot be negative, and --cpus must be from 1 to %d", maxWorkers)
			}
			job, err := a.newJob(c, args[0], &flags)
			if err != nil {
				return err
			}
			if _, err := os.Stat(filepath.Join(args[0], record.ManifestFile)); err != nil {
				return a.submitNew(c.Context(), args[0], job, &flags)
			}
			if slices.ContainsFunc([]string{"out", "set", "seed", "steps", "replicates", "from"}, c.Flags().Changed) {
				return fmt.Errorf("a folder is submitted as it is; to extend it first: runner resume %s --prepare --replicates N", args[0])
			}
			return a.submitAgain(c.Context(), args[0], job, &flags)
		},
	}
	c.Flags().StringVar(&flags.out, "out", "", "write the experiment's folder to `DIR`, which must be new or empty (default runs/NAME-N)")
	flags.scenarioFlags.register(c)
	for _, flag := range passedOn {
		c.Flags().String(flag[0], "", flag[1])
	}
	c.Flags().IntVar(&flags.cpus, "cpus", 1, "give each task `N` cores")
	c.Flags().IntVar(&flags.tasks, "tasks", 0, "spread the runs over at most `N` tasks (default: about ten minutes of work or more to each)")
	c.Flags().StringArrayVar(&flags.sbatch, "sbatch", nil, "pass another `OPTION` to sbatch, such as --sbatch=--qos=long; may be repeated")
	c.Flags().BoolVar(&flags.dryRun, "dry-run", false, "print the calls of sbatch with their scripts, and write nothing")
	return c
}

func (a *app) newJob(c *cobra.Command, name string, flags *submitFlags) (cluster.Job, error) {
	program, err := os.Executable()
	job := cluster.Job{Name: stem(name), Runner: []string{program}, CPUs: flags.cpus}
	for _, flag := range passedOn {
		if given := c.Flags().Lookup(flag[0]); given.Changed {
			job.Options = append(job.Options, "--"+given.Name+"="+given.Value.String())
		}
	}
	job.Options = append(job.Options, flags.sbatch...)
	// The jobs start in the experiment's folder, from which a relative path would lead elsewhere.
	for _, folder := range host.Folders(a.pluginDirs) {
		if _, missing := os.Stat(folder); missing == nil && err == nil {
			folder, err = filepath.Abs(folder)
			job.Runner = append(job.Runner, "--plugin-dir="+folder)
		}
	}
	if a.pluginTimeout > 0 {
		job.Runner = append(job.Runner, "--plugin-timeout="+a.pluginTimeout.String())
	}
	return job, err
}

func (a *app) submitNew(ctx context.Context, name string, job cluster.Job, flags *submitFlags) (err error) {
	src, sc, err := a.load(name, &flags.scenarioFlags)
	if err != nil {
		return err
	}
	plan, _, err := checkedPlan(ctx, src, sc)
	if err != nil {
		return err
	}
	if job.Tasks, err = a.tasks(ctx, plan, plan.Runs(), flags); err != nil {
		return err
	}
	if flags.dryRun {
		return a.printJob(job, cmp.Or(flags.out, filepath.Join("runs", job.Name+"-N")))
	}
	folder, err := flags.folder(src)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, failed(folder.Close())) }()
	return failed(a.queue(ctx, job, plan, folder, &record.Manifest{}))
}

func (a *app) submitAgain(ctx context.Context, dir string, job cluster.Job, flags *submitFlags) error {
	return a.hold(dir, func(folder *record.Folder, s stored) error {
		if s.plan == nil {
			return fmt.Errorf("%s holds one run; make it an experiment first, with: runner resume %[1]s --prepare", dir)
		}
		batch, err := s.plan.Batch(dir, experiment.Shard{}, 1)
		if err != nil {
			return err
		}
		if job.Tasks, err = a.tasks(ctx, s.plan, len(batch.Pending), flags); err != nil {
			return err
		}
		if flags.dryRun {
			return a.printJob(job, dir)
		}
		return failed(a.queue(ctx, job, s.plan, folder, s.manifest))
	})
}

// tasks returns the size of the array for some of a plan's runs.
func (a *app) tasks(ctx context.Context, plan *experiment.Plan, runs int, flags *submitFlags) (int, error) {
	most, err := cluster.MaxArraySize(ctx)
	if flags.dryRun && err != nil {
		fmt.Fprintf(a.log, "Slurm does not answer here, so its default MaxArraySize of %d is assumed\n", cluster.DefaultMaxArraySize)
		most, err = cluster.DefaultMaxArraySize, nil
	}
	if err != nil || flags.tasks > 0 || runs <= 1 {
		return max(1, min(most, runs, flags.tasks)), failed(err)
	}
	each, err := plan.Pace(ctx, pacePatience)
	return min(most, cluster.Tasks(runs, each, flags.cpus)), failed(err)
}

func (a *app) printJob(job cluster.Job, dir string) (err error) {
	if job.Dir, err = filepath.Abs(dir); err == nil {
		_, err = fmt.Fprintf(a.out, "%s\n%s", job.Runs(), job.Pool("ARRAY_ID"))
	}
	return failed(err)
}

// queue submits the jobs for a folder, and closes it before they can want it.
func (a *app) queue(ctx context.Context, job cluster.Job, plan *experiment.Plan, folder *record.Folder, m *record.Manifest) (err error) {
	if job.Dir, err = filepath.Abs(folder.Dir); err != nil {
		return err
	}
	if err := plan.Begin(folder, m, job.CPUs); err != nil {
		return err
	}
	runs := job.Runs()
	if err := errors.Join(folder.WriteBytes(cluster.LogDir+"/runs.sh", []byte(runs.String())), folder.Close()); err != nil {
		return err
	}
	array, err := runs.Submit(ctx)
	if err != nil {
		return fmt.Errorf("%w\nnothing was queued; try again with: runner submit %s", err, folder.Dir)
	}
	last, err := job.Pool(array).Submit(ctx)
	if err != nil {
		return fmt.Errorf("%w\nthe runs are queued as job %s; when they end: runner pool %s", err, array, folder.Dir)
	}
	fmt.Fprintf(a.out, "Submitted %s as job %s, in %s; job %s pools them.\nFollow them with: runner status %s\n",
		count(plan.Runs(), "run"), array, count(job.Tasks, "task"), last, folder.Dir)
	return folder.WriteBytes(cluster.JobsFile, []byte(array+" "+last+"\n"))
}
