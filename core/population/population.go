// Package population reads and writes saved agents. A saved agent is a population of one.
package population

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash"
	"io"
	"iter"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/param"
)

// Format is the version of the files that Write makes.
const Format = 1

const (
	maxFileSize = 4 << 30
	maxID       = 1 << 53 // what a table's cell holds exactly
)

// A Header is what the agents of one file share.
type Header struct {
	Format int          `json:"format"`
	Group  string       `json:"group"`
	Brain  param.Plugin `json:"brain"`
	Senses param.Value  `json:"senses"`  // the environment's inherited settings
	NextID agent.ID     `json:"next_id"` // above every id that the run gave out
}

// An Agent is one saved genome.
type Agent struct {
	ID     agent.ID   `json:"id"`
	Genome sdk.Genome `json:"genome"`
}

// A File is a saved population.
type File struct {
	Header
	Agents   []Agent `json:"agents"`
	Checksum string  `json:"sha256"` // of the ids and genomes
}

// Subjects returns the agents as they are tested.
func (f *File) Subjects() []sdk.Subject {
	subjects := make([]sdk.Subject, len(f.Agents))
	for i, a := range f.Agents {
		subjects[i] = sdk.Subject{ID: a.ID, Group: f.Group, Brain: f.Brain, Senses: f.Senses, Genome: a.Genome}
	}
	return subjects
}

func (a Agent) addTo(sum hash.Hash) {
	sum.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(a.ID)), uint64(len(a.Genome))))
	sum.Write(a.Genome)
}

// Write writes a File as JSON, an agent a line, holding one agent in memory at a time.
func Write(w io.Writer, h Header, agents iter.Seq2[Agent, error]) error {
	h.Format = Format
	head, err := json.Marshal(h)
	if err != nil {
		return err
	}
	out, sum := bufio.NewWriter(w), sha256.New()
	fmt.Fprintf(out, "%s,\"agents\":[\n", head[:len(head)-1])
	lines, separator := json.NewEncoder(out), ""
	for a, err := range agents {
		fmt.Fprint(out, separator)
		if err := errors.Join(err, lines.Encode(a)); err != nil {
			return err
		}
		a.addTo(sum)
		separator = ","
	}
	fmt.Fprintf(out, "],\"sha256\":\"%x\"}\n", sum.Sum(nil))
	return out.Flush()
}

// Load reads a saved population or agent.
func Load(path string) (*File, error) {
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	if info, err := in.Stat(); err == nil && info.IsDir() {
		return nil, fmt.Errorf("%s is a folder; name a file in a run's population folder", path)
	} else if err == nil && info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s is larger than %d GiB, the most for saved agents", path, maxFileSize>>30)
	}
	f, err := Read(in)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return f, nil
}

// Read decodes and checks a saved population. Its errors read on from the file's name.
func Read(r io.Reader) (*File, error) {
	var f File
	err := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop))).Decode(&f)
	switch {
	case f.Format > Format:
		return nil, fmt.Errorf("has format %d, and this runner reads up to %d; use a newer runner", f.Format, Format)
	case err != nil:
		return nil, fmt.Errorf("is damaged, or is no file of saved agents: %w", err)
	case f.Format < 1 || f.Brain.Name == "":
		return nil, errors.New("is no file of saved agents: it names no format or no brain")
	}
	sum, last := sha256.New(), agent.ID(0)
	for _, a := range f.Agents {
		if a.ID <= last || a.ID >= f.NextID {
			return nil, fmt.Errorf("is damaged: the id %d is out of order", a.ID)
		}
		a.addTo(sum)
		last = a.ID
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.Checksum || f.NextID > maxID {
		return nil, errors.New("is damaged: its agents do not match its checksum")
	}
	return &f, nil
}
