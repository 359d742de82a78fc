// Package cluster hands an experiment's shards to Slurm, as a job array and a last job that pools.
// It writes scripts and calls sbatch; all scheduling is Slurm's.
package cluster

import (
	"bytes"
	"context"
	_ "embed" // for the scripts
	"errors"
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"time"
)

// LogDir is the folder, within an experiment's, that holds the scripts and what the jobs print.
const LogDir = "slurm"

// JobsFile holds the ids of the jobs last submitted for a folder.
const JobsFile = LogDir + "/jobs"

const (
	// DefaultMaxArraySize is Slurm's own default.
	DefaultMaxArraySize = 1001
	// worthATask is the work that makes a task's start-up, and its load on the scheduler, negligible.
	worthATask = 10 * time.Minute
)

// A Job is an experiment as Slurm is to run it.
type Job struct {
	Name    string
	Runner  []string // the program, and the flags that every command needs
	Dir     string   // the experiment's folder, absolute
	Tasks   int
	CPUs    int      // of each task
	Options []string // for sbatch, such as --partition=short
}

var (
	//go:embed scripts.tmpl
	scriptsText string
	scripts     = template.Must(template.New("").Funcs(template.FuncMap{"quote": quote}).Parse(scriptsText))
	plainWord   = regexp.MustCompile(`^[\w@%+=:,./-]+$`)
	maxArray    = regexp.MustCompile(`(?m)^MaxArraySize\s*=\s*(\d+)`)
)

// quote makes words safe for the shell, and joins them.
func quote(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// A Step is one call of sbatch.
type Step struct {
	Args   []string
	Script []byte
}

// Runs returns the job array, in which each task makes one shard.
func (j Job) Runs() Step {
	return j.step("runs", "--array=0-"+strconv.Itoa(j.Tasks-1), "--cpus-per-task="+strconv.Itoa(j.CPUs),
		"--output="+LogDir+"/%A_%a.log", "--signal=B:USR1@120")
}

// Pool returns the job that pools once the array has ended, in whatever way.
func (j Job) Pool(array string) Step {
	return j.step("pool", "--dependency=afterany:"+array, "--output="+LogDir+"/%j_pool.log")
}

// Users' text goes to sbatch as arguments, never in #SBATCH lines, whose quoting is not the shell's.
func (j Job) step(name string, args ...string) Step {
	var script bytes.Buffer
	_ = scripts.ExecuteTemplate(&script, name, j) // the templates are sound, and a buffer takes everything
	common := []string{"--job-name=" + j.Name + "-" + name, "--chdir=" + j.Dir, "--requeue", "--open-mode=append"}
	return Step{slices.Concat(common, args, j.Options), script.Bytes()}
}

// String returns the step as a shell command.
func (s Step) String() string {
	return fmt.Sprintf("sbatch %s <<'END_OF_SCRIPT'\n%sEND_OF_SCRIPT\n", quote(s.Args), s.Script)
}

// Submit queues the step, and returns its job's id.
func (s Step) Submit(ctx context.Context) (string, error) {
	out, err := call(ctx, s.Script, "sbatch", append([]string{"--parsable"}, s.Args...)...)
	id, _, _ := strings.Cut(strings.TrimSpace(out), ";") // a cluster's name may follow
	return id, err
}

// MaxArraySize asks Slurm how many tasks an array may have.
func MaxArraySize(ctx context.Context) (int, error) {
	out, err := call(ctx, nil, "scontrol", "show", "config")
	if err != nil {
		return 0, err
	}
	if m := maxArray.FindStringSubmatch(out); m != nil && m[1] != "0" {
		return strconv.Atoi(m[1])
	}
	return 0, errors.New("this cluster allows no job arrays; start shards by other means, with runner run --shard")
}

// Tasks returns how many tasks to spread some runs over, so that short runs share one.
func Tasks(runs int, each time.Duration, cpus int) int {
	return int(min(float64(runs), max(1, math.Ceil(float64(runs)*each.Seconds()/float64(cpus)/worthATask.Seconds()))))
}

func call(ctx context.Context, input []byte, program string, args ...string) (string, error) {
	var complaint strings.Builder
	c := exec.CommandContext(ctx, program, args...)
	c.Stdin, c.Stderr = bytes.NewReader(input), &complaint
	out, err := c.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%w; submit from a machine that has Slurm's commands", err)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", program, err, strings.TrimSpace(complaint.String()))
	}
	return string(out), nil
}
