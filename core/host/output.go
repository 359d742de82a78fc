package host

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	keptLines   = 500 // enough for any traceback
	shownLines  = 20
	longestLine = 4096 // a longer one is broken
)

var (
	// handshake is go-plugin's first line, after whatever was printed without a line break.
	handshake = regexp.MustCompile(`1\|(\d+)\|(?:unix|tcp)\|[^|]+\|grpc(?:\|.*)?$`)
	// crash is the start of a stack trace, from Python or from Go.
	crash = regexp.MustCompile(`^(Traceback \(most recent call last\)|Fatal Python error|panic: |fatal error: |goroutine \d)`)
)

// An output takes in all that a process prints. It picks out the handshake, passes the rest on to
// the log, and keeps the end for error messages.
type output struct {
	name      string
	log       io.Writer
	handshake *io.PipeReader
	greet     *io.PipeWriter
	version   string // of the protocol, from the handshake

	lock  sync.Mutex
	lines []string
}

func newOutput(name string, log io.Writer) *output {
	o := &output{name: name, log: log}
	o.handshake, o.greet = io.Pipe()
	return o
}

func (o *output) follow(printed io.Reader) {
	defer o.greet.Close()
	lines := bufio.NewReaderSize(printed, longestLine)
	for {
		text, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		line := string(text)
		if found := handshake.FindStringSubmatch(line); found != nil && o.version == "" {
			o.version = found[1]
			fmt.Fprintln(o.greet, found[0])
			if line = strings.TrimSuffix(line, found[0]); line == "" {
				continue
			}
		}
		o.lock.Lock()
		o.lines = append(o.lines[max(0, len(o.lines)+1-keptLines):], line)
		o.lock.Unlock()
		fmt.Fprintf(o.log, "%s: %s\n", o.name, line)
	}
}

// append adds the last lines to an error. A stack trace comes whole, after the lines that led up to it.
func (o *output) append(err error) error {
	o.lock.Lock()
	defer o.lock.Unlock()
	if len(o.lines) == 0 {
		return err
	}
	end := slices.IndexFunc(o.lines, crash.MatchString)
	if end < 0 {
		end = len(o.lines)
	}
	from := max(0, end-shownLines)
	return errors.Join(err, fmt.Errorf("the end of what %s printed:\n    %s", o.name, strings.Join(o.lines[from:], "\n    ")))
}

// A lockedWriter lets several processes share a log.
type lockedWriter struct {
	lock sync.Mutex
	to   io.Writer
}

func (w *lockedWriter) Write(line []byte) (int, error) {
	w.lock.Lock()
	defer w.lock.Unlock()
	return w.to.Write(line)
}
