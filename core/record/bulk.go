package record

import (
	"bufio"
	"io"
	"runtime"
)

// WriteBulk is Write for a copy of a world or a population, which comes in many small pieces and may
// be as large as all else in memory.
func (f *Folder) WriteBulk(name string, fill func(io.Writer) error) error {
	return f.Write(name, func(file io.Writer) error {
		out := bufio.NewWriterSize(&collector{out: file}, 256<<10)
		if err := fill(out); err != nil {
			return err
		}
		return out.Flush()
	})
}

// A collector collects garbage as bytes pass through it. Plugins encode each agent into fresh memory,
// and Go would let those pieces grow to the size of the world before it freed any.
type collector struct {
	out                io.Writer
	written, collected int64
}

func (c *collector) Write(data []byte) (int, error) {
	// The gaps widen, since a larger world takes longer to scan.
	if c.written += int64(len(data)); c.written-c.collected > max(16<<20, c.written/8) {
		c.collected = c.written
		runtime.GC()
	}
	return c.out.Write(data)
}
