package recurrent

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/vec"
)

// A Shape is what all the networks of one brain have in common. Their genes are a matrix with a
// column for each hidden unit, and these rows in order: the traits; the weights from each sensor;
// with feedback, from each effector; to each effector; and from each hidden unit.
type Shape struct {
	Traits    int // genes of a unit that are no weights, such as its bias
	Sensors   int
	Effectors int
	Feedback  bool
}

func (s Shape) inputs() int {
	if s.Feedback {
		return s.Sensors + s.Effectors
	}
	return s.Sensors
}

// fixedRows counts the rows of genes that do not come and go with units.
func (s Shape) fixedRows() int { return s.Traits + s.inputs() + s.Effectors }

func (s Shape) String() string {
	feedback := "no feedback"
	if s.Feedback {
		feedback = "feedback"
	}
	return fmt.Sprintf("%d sensors, %d effectors, %s and %d genes a unit besides its weights", s.Sensors, s.Effectors, feedback, s.Traits)
}

// header begins a stored genome. The genes follow row by row as float32, and then the CRC-32 of all
// before it; everything is little-endian.
type header struct {
	Version, Traits           uint8
	Feedback                  bool
	Sensors, Effectors, Units uint32
}

const (
	genomeVersion = 1
	headerSize    = 15
	checksumSize  = 4
)

var errDamaged = errors.New("the genome is damaged")

// Encode stores a network of that many units, whose genes row returns.
func (s Shape) Encode(units int, row func(i int) []float32) sdk.Genome {
	rows := s.fixedRows() + units
	data := make([]byte, headerSize, headerSize+4*rows*units+checksumSize)
	h := header{genomeVersion, uint8(s.Traits), s.Feedback, uint32(s.Sensors), uint32(s.Effectors), uint32(units)}
	_, _ = binary.Encode(data, binary.LittleEndian, h) // it has room
	for i := range rows {
		for _, gene := range row(i)[:units] {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(gene))
		}
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// open checks a stored genome against the shape and a cap, and returns its units and its genes' bytes.
func (s Shape) open(data sdk.Genome, mostUnits int) (units int, genes []byte, err error) {
	end := len(data) - checksumSize
	if end < headerSize {
		return 0, nil, fmt.Errorf("%w: it has only %d bytes", errDamaged, len(data))
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return 0, nil, fmt.Errorf("%w, or is another brain's: its checksum is wrong", errDamaged)
	}
	var h header
	_, _ = binary.Decode(data, binary.LittleEndian, &h) // it is long enough
	saved := Shape{int(h.Traits), int(h.Sensors), int(h.Effectors), h.Feedback}
	units, genes = int(h.Units), data[headerSize:end]
	switch {
	case h.Version != genomeVersion:
		err = fmt.Errorf("the genome has version %d, and this brain reads version %d; a newer Biotope may read it", h.Version, genomeVersion)
	case saved != s:
		err = fmt.Errorf("the genome has %v, but this brain has %v", saved, s)
	case units > mostUnits:
		err = fmt.Errorf("the genome has %d hidden units, more than the cap of %d; raise hidden_cap", units, mostUnits)
	case units == 0 || len(genes) != 4*units*(s.fixedRows()+units):
		err = fmt.Errorf("%w: %d bytes of genes do not fit %d hidden units", errDamaged, len(genes), units)
	}
	return units, genes, err
}

// A genome is the genes of a network as the kernels read them: in rows padded with zeros.
type genome struct {
	genes         []float32
	units, stride int
	users         int // slots that share it
}

// place returns where a row of genes is stored: the layout has rows of its own after the effectors.
func (n *Networks) place(row int) int {
	if fixed := n.shape.fixedRows(); row >= fixed {
		return row - fixed + n.shape.Traits + n.layout.Rows()
	}
	return row
}

// weights returns the genes that a vec.Layer reads.
func (n *Networks) weights(g *genome) []float32 { return g.genes[n.shape.Traits*g.stride:] }

func (n *Networks) row(g *genome, i int) []float32 {
	return g.genes[n.place(i)*g.stride:][:g.units]
}

func (n *Networks) rows(g *genome) int { return n.shape.fixedRows() + g.units }

func (n *Networks) encode(g *genome) sdk.Genome {
	return n.shape.Encode(g.units, func(i int) []float32 { return n.row(g, i) })
}

func (n *Networks) decode(data sdk.Genome) (*genome, error) {
	units, genes, err := n.shape.open(data, n.params.mostUnits())
	if err != nil {
		return nil, err
	}
	g := n.blank(units)
	for i := range n.rows(g) {
		row := n.row(g, i)
		for u := range row {
			row[u], genes = math.Float32frombits(binary.LittleEndian.Uint32(genes)), genes[4:]
		}
	}
	if !vec.Finite(g.genes) {
		n.release(g)
		return nil, fmt.Errorf("%w: a gene is NaN or infinite", errDamaged)
	}
	n.layout.Total(n.weights(g), units)
	return g, nil
}
