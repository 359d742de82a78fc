package record

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"io"
	"time"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk/param"
)

// Status is how far a run has got.
type Status string

// The statuses. A run that was killed stays Running.
const (
	Running     Status = "running"
	Done        Status = "done"
	Interrupted Status = "interrupted"
	Failed      Status = "failed"
)

// A Manifest says how a run folder came to be. It is the only file that holds clock times.
type Manifest struct {
	Format       int      `json:"format"`
	Status       Status   `json:"status"`
	Error        string   `json:"error,omitempty"`
	Seed         int64    `json:"seed"`
	Step         int64    `json:"step"`
	ScenarioHash string   `json:"scenario_sha256"`
	Parent       *Parent  `json:"parent,omitempty"`
	Launches     []Launch `json:"launches"` // the start, and each resumption

	Experiment *Experiment      `json:"experiment,omitempty"` // nil for one run
	Unsynced   map[string]int64 `json:"unsynced,omitempty"`   // see Folder.Hurry
	Scenario   param.Value      `json:"scenario"`             // resolved; what a resumption goes by
}

// An Experiment says that a folder holds several runs, under runs/.
type Experiment struct {
	Runs int `json:"runs"`
	// AnalysisOnly says that each run stays at the step at which its parent ended.
	AnalysisOnly bool `json:"analysis_only,omitempty"`
	// Inputs describe what the runs start from, by path, as it was when the first began.
	Inputs map[string]string `json:"inputs,omitempty"`
}

// A Parent is the checkpoint that a run branched from.
type Parent struct {
	Dir          string   `json:"dir"`
	Step         int64    `json:"step"`
	ScenarioHash string   `json:"scenario_sha256"`
	Changes      []Change `json:"changes,omitempty"` // the parent's own, and the settings that differ from its
}

// A Launch is one stretch of a run, in one process.
type Launch struct {
	Runner       Program   `json:"runner"`
	Plugins      []Program `json:"plugins"`
	CPU          string    `json:"cpu"`
	Workers      int       `json:"workers"`
	FromStep     int64     `json:"from_step"`
	ScenarioHash string    `json:"scenario_sha256"`
	Started      time.Time `json:"started"`
	Ended        time.Time `json:"ended,omitzero"`
}

// A Program identifies the runner, or a plugin. A linked plugin has no path or hash of its own.
type Program struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Path    string `json:"path,omitempty"`
	Hash    string `json:"sha256,omitempty"`
	BuildID string `json:"build_id,omitempty"` // the runner's, in place of Hash
}

// Begin records that this process starts work on a resolved scenario: in the manifest, and then in
// scenario.toml. The results of a folder that is being extended are set aside.
func (f *Folder) Begin(m *Manifest, tree param.Value, uses []scenario.Use, workers int) error {
	text, before := scenario.Format(tree), m.ScenarioHash
	f.Parquet = tree.Get("output", "format").Text == "parquet"
	m.Status, m.Error, m.Seed, m.Scenario, m.ScenarioHash = Running, "", tree.Get("seed").Int, tree, Hash(text)
	l := Launch{
		Runner: runner(), CPU: CPU(), Workers: workers, FromStep: m.Step, ScenarioHash: m.ScenarioHash, Started: time.Now(),
	}
	for _, u := range uses {
		l.Plugins = append(l.Plugins, Program{Name: u.Plugin.Name, Version: u.Plugin.Version, Path: u.Plugin.Program, Hash: u.Plugin.Hash})
	}
	m.Launches = append(m.Launches, l)
	if err := f.WriteManifest(m); err != nil {
		return err
	}
	if before != "" && before != m.ScenarioHash {
		if err := f.setAside(len(m.Launches)-1, m.Experiment != nil); err != nil {
			return err
		}
	}
	return f.WriteBytes(ScenarioFile, text)
}

// End records how the work that Begin started has ended. cause is nil unless it failed.
func (f *Folder) End(m *Manifest, status Status, cause error) error {
	if m.Status, m.Error = status, ""; cause != nil {
		m.Error = cause.Error()
	}
	if n := len(m.Launches); n > 0 {
		m.Launches[n-1].Ended = time.Now()
	}
	return f.WriteManifest(m)
}

// Hash returns the SHA-256 of some data, in hexadecimal.
func Hash(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// WriteManifest replaces manifest.json.
func (f *Folder) WriteManifest(m *Manifest) error {
	m.Format, m.Unsynced = Format, f.unsynced()
	return f.Write(ManifestFile, func(w io.Writer) error {
		e := json.NewEncoder(w)
		e.SetIndent("", "  ")
		return e.Encode(m)
	})
}

// ReadManifest reads a run folder's manifest.
func ReadManifest(dir string) (*Manifest, error) {
	return readVersioned(dir, ManifestFile, func(m *Manifest) int { return m.Format })
}
