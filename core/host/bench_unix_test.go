//go:build unix

package host_test

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/biotope/biotope/core/host"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
)

const (
	bareEchoVariable = "BIOTOPE_BARE_ECHO"
	members, width   = 200, 38
	batchBytes       = members * width * 4 // about 30 KB
)

func mapShared(f *os.File) (request, reply []byte) {
	memory, err := unix.Mmap(int(f.Fd()), 0, 2*batchBytes, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		panic(err)
	}
	return memory[:batchBytes], memory[batchBytes:]
}

// bareEcho is the least that another process can do with a batch: wake, copy it, and ring back.
func bareEcho() {
	request, reply := mapShared(os.NewFile(3, "shared"))
	for bell := []byte{0}; ; {
		if n, _ := os.Stdin.Read(bell); n == 0 {
			return
		}
		copy(reply, request)
		_, _ = os.Stdout.Write(bell)
	}
}

// blockingPipe is one that Go's poller does not watch, as the host's are.
func blockingPipe(b *testing.B) (r, w *os.File) {
	var ends [2]int
	must(b, unix.Pipe(ends[:]))
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe")
}

func startBareEcho(b *testing.B) func() {
	shared, err := os.Create(b.TempDir() + "/shared")
	must(b, err)
	must(b, shared.Truncate(2*batchBytes))
	self, err := os.Executable()
	must(b, err)
	cmd := exec.Command(self)
	cmd.Env, cmd.ExtraFiles = append(os.Environ(), bareEchoVariable+"=1"), []*os.File{shared}
	theirListen, ring := blockingPipe(b)
	listen, theirRing := blockingPipe(b)
	cmd.Stdin, cmd.Stdout = theirListen, theirRing
	must(b, cmd.Start())
	b.Cleanup(func() { must(b, ring.Close()); must(b, cmd.Wait()) })
	request, reply := mapShared(shared)
	in, out, bell := make([]byte, batchBytes), make([]byte, batchBytes), []byte{0}
	return func() {
		copy(request, in)
		_, _ = ring.Write(bell)
		if _, err := io.ReadFull(listen, bell); err != nil {
			b.Fatal(err)
		}
		copy(out, reply)
	}
}

func startThink(b *testing.B, language string, options host.Options) func() {
	in := buildEcho(b, open(b, options, install(b, language)), "")
	batch := sdk.Batch{Slots: make([]agent.Slot, members)}
	seen, done := sdk.Rows{Data: make([]float32, members*width), Width: width}, sdk.Rows{Data: make([]float32, members*width), Width: width}
	return func() {
		if err := in.Brain.Think(batch, seen, done); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkBatch times a round trip with 30 KB each way, by turns through each transport, and
// reports the medians. The targets: go/bare at most 2, and python under 150 µs.
func BenchmarkBatch(b *testing.B) {
	names := []string{"bare", "go", "python", "go-stream", "python-stream"}
	counts := []int{100, 100, 100, 5, 5} // in a turn; Windows's transport is far slower
	trips := []func(){
		startBareEcho(b), startThink(b, "go", host.Options{}), startThink(b, "python", host.Options{}),
		startThink(b, "go", host.Options{}.Portable()), startThink(b, "python", host.Options{}.Portable()),
	}
	times := make([][]time.Duration, len(trips))
	for b.Loop() {
		for i, trip := range trips {
			for range counts[i] {
				start := time.Now()
				trip()
				times[i] = append(times[i], time.Since(start))
			}
		}
	}
	median := func(i int) float64 {
		slices.Sort(times[i])
		return times[i][len(times[i])/2].Seconds() * 1e6
	}
	for i, name := range names {
		b.ReportMetric(median(i), name+"-µs")
	}
	b.ReportMetric(median(1)/median(0), "go/bare")
	b.ReportMetric(0, "ns/op")
}
