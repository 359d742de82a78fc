package record

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/biotope/biotope/core/world"
)

// A checkpoint file is: the magic line; the format, as a little-endian uint32; the world's state; the
// index, as JSON; the index's length, as a uint32; and the CRC-32C of all that, as a uint32.
const (
	checkpointMagic  = "Biotope checkpoint\n"
	checkpointFormat = 1
	checkpointDir    = "checkpoint"
	checkpointSuffix = ".checkpoint"
	checkpointsKept  = 2
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// ErrNoCheckpoint says that a run folder has no checkpoint that can be read.
var ErrNoCheckpoint = errors.New("has no checkpoint")

// A Checkpoint is a world after a step, and before that step was sampled.
type Checkpoint struct {
	World   world.Saved      `json:"world"`
	Streams map[string]int64 `json:"streams"` // the lengths of the growing files
	State   []byte           `json:"-"`
}

// WriteCheckpoint saves a world, and then drops all older checkpoints but one.
func (f *Folder) WriteCheckpoint(w *world.World, streams map[string]int64) error {
	name := fmt.Sprintf("%016d%s", w.Now, checkpointSuffix)
	err := f.WriteBulk(checkpointDir+"/"+name, func(file io.Writer) error {
		sum := crc32.New(castagnoli)
		out := bufio.NewWriter(io.MultiWriter(file, sum))
		_, _ = out.Write(binary.LittleEndian.AppendUint32([]byte(checkpointMagic), checkpointFormat)) // Flush reports it
		saved, err := w.Save(out)
		if err != nil {
			return err
		}
		index, err := json.Marshal(Checkpoint{World: saved, Streams: streams})
		if err != nil {
			return err
		}
		_, _ = out.Write(binary.LittleEndian.AppendUint32(index, uint32(len(index))))
		if err := out.Flush(); err != nil {
			return err
		}
		return binary.Write(file, binary.LittleEndian, sum.Sum32())
	})
	if err != nil {
		return err
	}
	names, err := checkpoints(f.Dir)
	if err != nil {
		return err
	}
	newest := slices.Index(names, name) // any after it are torn ones, from before a resumption
	kept := names[max(0, newest+1-checkpointsKept) : newest+1]
	entries, err := os.ReadDir(f.Path(checkpointDir))
	for _, e := range entries {
		ours := strings.HasSuffix(strings.TrimSuffix(e.Name(), partialSuffix), checkpointSuffix)
		if ours && !slices.Contains(kept, e.Name()) {
			err = errors.Join(err, os.Remove(f.Path(checkpointDir+"/"+e.Name())))
		}
	}
	return err
}

// RemoveCheckpoints drops all of a run's checkpoints.
func (f *Folder) RemoveCheckpoints() error { return os.RemoveAll(f.Path(checkpointDir)) }

// checkpoints lists a run folder's checkpoint files, oldest first.
func checkpoints(dir string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(dir, checkpointDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), checkpointSuffix) {
			names = append(names, e.Name())
		}
	}
	return names, err
}

// ReadCheckpoint returns a run folder's newest whole checkpoint, and tells warn of each torn one on the way.
func ReadCheckpoint(dir string, warn func(string)) (*Checkpoint, error) {
	names, err := checkpoints(dir)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Backward(names) {
		path := filepath.Join(dir, checkpointDir, name)
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		c, err := decodeCheckpoint(path, data)
		if errors.Is(err, errTorn) {
			warn(fmt.Sprintf("%s %v, and is passed over", path, err))
			continue
		}
		return c, err
	}
	return nil, fmt.Errorf("%s %w", dir, ErrNoCheckpoint)
}

var errTorn = errors.New("is torn or damaged")

func decodeCheckpoint(path string, data []byte) (*Checkpoint, error) {
	const word = 4
	order, end := binary.LittleEndian, len(data)-word
	if len(data) < len(checkpointMagic)+3*word || !bytes.HasPrefix(data, []byte(checkpointMagic)) ||
		crc32.Checksum(data[:end], castagnoli) != order.Uint32(data[end:]) {
		return nil, errTorn
	}
	if format := order.Uint32(data[len(checkpointMagic):]); format > checkpointFormat {
		return nil, newerFormat(path, int(format), checkpointFormat)
	}
	body := data[len(checkpointMagic)+word : end-word]
	split := len(body) - int(order.Uint32(data[end-word:]))
	c := &Checkpoint{}
	if split < 0 || json.Unmarshal(body[split:], c) != nil || c.World.Step < 0 {
		return nil, errTorn
	}
	c.State = body[:split]
	return c, nil
}
