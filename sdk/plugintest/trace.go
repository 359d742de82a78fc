package plugintest

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"hash/fnv"

	"github.com/biotope/biotope/sdk/agent"
)

// A trace is a digest of every output of a play.
type trace struct {
	order   []moment
	digests map[moment]uint64
	ported  bool // some stage has ports
	placed  bool // some stage has footprints
}

// A moment names one output.
type moment struct {
	step  int64
	what  string
	agent agent.ID // or 0
}

func (m moment) String() string {
	if m.agent == 0 {
		return m.what
	}
	return fmt.Sprintf("agent %d's %s", m.agent, m.what)
}

// note records plain data, or text.
func (t *trace) note(at moment, output any) {
	sum := fnv.New64a()
	if binary.Write(sum, binary.LittleEndian, output) != nil {
		fmt.Fprint(sum, output)
	}
	t.order, t.digests[at] = append(t.order, at), sum.Sum64()
}

// noteJSON records an output that holds pointers.
func (t *trace) noteJSON(at moment, output any) error {
	text, err := json.Marshal(output)
	if err != nil {
		return fmt.Errorf("%s: %w", at, err)
	}
	t.note(at, string(text))
	return nil
}

// departure returns the first output of another trace that this one lacks, and whether there is one.
func (t *trace) departure(other *trace) (moment, bool) {
	for _, at := range other.order {
		if digest, ok := t.digests[at]; !ok || digest != other.digests[at] {
			return at, true
		}
	}
	return moment{}, false
}
