package experiments

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/population"
	"github.com/biotope/biotope/core/record"
	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/plugins"
)

const (
	checkpointFile = "checkpoint/0000000000000012.checkpoint"
	agentsFile     = "population/foragers.json"
)

// fixture copies the stored experiment of a format, and returns its folder and that of its one run.
func fixture(t testing.TB, format int) (top, run string) {
	t.Helper()
	top = t.TempDir()
	must(t, os.CopyFS(top, os.DirFS("testdata/format-"+strconv.Itoa(format))))
	runs, err := os.ReadDir(filepath.Join(top, "runs"))
	must(t, err)
	return top, filepath.Join(top, "runs", runs[0].Name())
}

func scenarioOf(t testing.TB, run string) *scenario.Scenario {
	t.Helper()
	src, err := scenario.Open(filepath.Join(run, record.ScenarioFile))
	must(t, err)
	sc, err := scenario.Resolve(src, scenario.Linked(plugins.All()))
	must(t, err)
	return sc
}

func TestEveryStoredFormatOpensWhole(t *testing.T) {
	for format := 1; format <= record.Format; format++ {
		top, run := fixture(t, format)
		r := newRunner(t)
		contains(t, r.exits(0, "status", top), "1 run: 1 done")
		r.exits(0, "report", run)

		// Pooling again gives the stored table.
		pooled := contents(t, top, "tables/runs.csv")
		if r.exits(0, "pool", top); contents(t, top, "tables/runs.csv") != pooled {
			t.Error("the table of runs has changed")
		}

		// The checkpoint alone gives the stored measures and agents again.
		again := filepath.Join(t.TempDir(), "again")
		r.exits(0, "run", filepath.Join(run, record.ScenarioFile), "--from", run, "--out", again)
		for _, name := range []string{"tables/measures.csv", record.SummaryFile} {
			if contents(t, again, name) != contents(t, run, name) {
				t.Errorf("%s differs from what the checkpoint gives", name)
			}
		}

		// So do the saved agents, as founders.
		founded := filepath.Join(t.TempDir(), "founded")
		r.exits(0, "run", filepath.Join(run, record.ScenarioFile), "--set", "agents.foragers.from="+filepath.Join(run, agentsFile), "--set", "steps=0", "--out", founded)
		stored, err := population.Load(filepath.Join(run, agentsFile))
		must(t, err)
		for _, dir := range []string{again, founded} {
			saved, err := population.Load(filepath.Join(dir, agentsFile))
			must(t, err)
			if !slices.EqualFunc(saved.Agents, stored.Agents, func(a, b population.Agent) bool { return bytes.Equal(a.Genome, b.Genome) }) || len(stored.Agents) != 3 {
				t.Errorf("the agents of %s are not the stored ones", filepath.Base(dir))
			}
		}

		rows := contents(t, run, "tables/measures.csv")
		r.exits(0, "resume", top, "--steps", "20")
		if longer := contents(t, run, "tables/measures.csv"); !strings.HasPrefix(longer, rows) || !strings.Contains(longer, "\n20,") {
			t.Errorf("the extended table is\n%s", longer)
		}
	}
}

// seal gives a checkpoint's bytes their right checksum.
func seal(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clip(body), crc32.Checksum(body, crc32.MakeTable(crc32.Castagnoli)))
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	for name, command := range map[string]func(run string) []string{
		record.ManifestFile: func(run string) []string { return []string{"resume", run} },
		record.FindingsFile: func(run string) []string { return []string{"report", run} },
		checkpointFile:      func(run string) []string { return []string{"resume", run, "--steps", "20"} },
		agentsFile: func(run string) []string {
			return []string{"validate", filepath.Join(run, record.ScenarioFile), "--set", "agents.foragers.from=" + filepath.Join(run, agentsFile)}
		},
	} {
		_, run := fixture(t, 1)
		data, status := []byte(contents(t, run, name)), 2
		if name == checkpointFile {
			data[len("Biotope checkpoint\n")] = 99
			data = seal(data[:len(data)-4])
		} else {
			data = regexp.MustCompile(`"format": ?1`).ReplaceAll(data, []byte(`"format":99`))
		}
		if name == record.FindingsFile {
			status = 1
		}
		must(t, os.WriteFile(filepath.Join(run, name), data, 0o666))
		contains(t, newRunner(t).exits(status, command(run)...), filepath.Base(name)+" has format 99, and this runner reads up to")
	}
}

func TestEveryTearOfACheckpointIsNoticed(t *testing.T) {
	_, run := fixture(t, 1)
	whole := []byte(contents(t, run, checkpointFile))
	for at := 0; at < len(whole); at += 37 {
		flipped := slices.Clone(whole)
		flipped[at] ^= 4
		for _, torn := range [][]byte{whole[:at], flipped} {
			must(t, os.WriteFile(filepath.Join(run, checkpointFile), torn, 0o666))
			if _, err := record.ReadCheckpoint(run, func(string) {}); !errors.Is(err, record.ErrNoCheckpoint) {
				t.Fatalf("damage at byte %d gives: %v", at, err)
			}
		}
	}
}

// The checksum is made right, so that the damage reaches the index and the plugins' state.
func FuzzCheckpoint(f *testing.F) {
	_, run := fixture(f, record.Format)
	whole, sc := []byte(contents(f, run, checkpointFile)), scenarioOf(f, run)
	body := whole[:len(whole)-4]
	f.Add(body)
	f.Add(body[:len(body)/2])
	f.Add(append(slices.Clone(body[:len(body)-4]), 0xff, 0xff, 0xff, 0xff))
	f.Fuzz(func(t *testing.T, body []byte) {
		must(t, os.WriteFile(filepath.Join(run, checkpointFile), seal(body), 0o666))
		resumed, err := engine.Resume(sc, run, engine.Options{})
		if err != nil {
			return
		}
		if resumed.World.Now < 0 || resumed.World.Now > sc.Steps {
			t.Errorf("it is at step %d of %d", resumed.World.Now, sc.Steps)
		}
		_ = resumed.World.Step() // a plugin may find its state senseless, which is then an error of the run
		must(t, resumed.Close())
	})
}
