// Package watch tests monitoring and reports as they are used: through the command line, over
// loopback, with a real Prometheus and a real browser.
package watch

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/biotope/biotope/core/cli"
	"github.com/biotope/biotope/plugins"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
	"github.com/biotope/biotope/sdk/table"
)

// markup is text that would break out of a page, a script, a label or a string if it were not escaped.
const markup = `</script></title><img src=x onerror="document.title=1"> & 'a' \ {{.}} $x`

// A row is a stranger's environment whose numbers are known: agent i stands at i, and Act counts calls.
type row struct {
	roster       *agent.Roster
	params       rowParams
	acts, scenes float64
}

type rowParams struct {
	FailAt int64 `help:"The step that fails."`
}

func (*row) Stages() []sdk.Stage   { return []sdk.Stage{{Name: "wait", Help: markup}} }
func (*row) Enter(sdk.Batch) error { return nil }

func (r *row) Act(b sdk.Batch, _ sdk.Rows) error {
	if r.acts++; b.Step == r.params.FailAt {
		return errors.New("told to fail")
	}
	return nil
}

func (r *row) Scene() ([]figure.Panel, error) {
	r.scenes++
	marks := figure.Series{Mark: figure.Points, Name: markup, X: table.Numbers{r.acts}, Y: table.Numbers{0}}
	return []figure.Panel{{Title: markup, Series: []figure.Series{marks}}}, nil
}

var stranger = sdk.NewEnvironment(sdk.About{Name: "row", Summary: markup, Citations: []string{markup}},
	func(s sdk.Setup, p rowParams) (*row, error) { return &row{roster: s.Roster, params: p}, nil },
	sdk.Counter("acts", "calls", markup, func(r *row) float64 { return r.acts }),
	sdk.Gauge("head_count", markup, "Twice the calls.", func(r *row) float64 { return 2 * r.acts }),
	sdk.Gauge("head-count", "", "A twin in all but punctuation.", func(*row) float64 { return -1 }),
	sdk.Counter("scenes", "calls", "Scenes asked for.", func(r *row) float64 { return r.scenes }),
	sdk.Gauge("nothing", "", "Never there.", func(*row) float64 { return table.Missing }),
	sdk.PerAgent("place", "cells", "The id.", func(r *row, s agent.Slot) float64 { return float64(r.roster.ID(s)) }),
)

// rowScenario writes a scenario of 100 agents in a row, with some more lines.
func rowScenario(t *testing.T, more ...string) string {
	t.Helper()
	title, err := json.Marshal(markup)
	must(t, err)
	path := filepath.Join(t.TempDir(), "row.toml")
	text := "title = " + string(title) + "\nsteps = 50\n[environment]\nplugin = \"row\"\n[agents.queue]\ncount = 100\n"
	must(t, os.WriteFile(path, []byte(text+strings.Join(more, "\n")), 0o666))
	return path
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(30 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// An output is written by one goroutine while another reads it.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// take returns the text so far, and forgets it.
func (o *output) take() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return string(o.text.Next(o.text.Len()))
}

func command(ctx context.Context, out io.Writer, args ...string) int {
	return cli.Run(ctx, args, out, out, append(plugins.All(), stranger)...)
}

// succeed runs a command to its end, and returns what it printed.
func succeed(t testing.TB, args ...string) string {
	t.Helper()
	var out output
	if status := command(t.Context(), &out, args...); status != 0 {
		t.Fatalf("%q exits %d:\n%s", args, status, &out)
	}
	return out.String()
}

// A runner is a `runner run` that serves on loopback, starts paused, and lingers until it is interrupted.
type runner struct {
	t         testing.TB
	url, dir  string
	log       output
	interrupt func() (status int)
}

var announcement = regexp.MustCompile(`Watch at (http://127\.0\.0\.1:\d+)/\n`)

func serve(t testing.TB, args ...string) *runner {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	r, exit := &runner{t: t, dir: filepath.Join(t.TempDir(), "out")}, make(chan int, 1)
	go func() {
		exit <- command(ctx, &r.log, slices.Concat([]string{"run", "--out", r.dir, "--quiet", "--listen", "0", "--paused", "--linger", "1h"}, args)...)
	}()
	r.interrupt = sync.OnceValue(func() int { cancel(); return <-exit })
	t.Cleanup(func() { r.interrupt() })
	eventually(t, "the runner is paused", func() bool {
		if len(exit) > 0 {
			t.Fatalf("the runner has ended:\n%s", &r.log)
		}
		if match := announcement.FindStringSubmatch(r.log.String()); match != nil {
			r.url = match[1]
		}
		return r.url != "" && strings.Contains(r.get("/api/state"), `"state":"paused"`)
	})
	return r
}

func fetch(t testing.TB, method, url, body string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	must(t, err)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	text, err := io.ReadAll(response.Body)
	must(t, errors.Join(err, response.Body.Close()))
	if response.StatusCode != http.StatusOK {
		t.Fatalf("%s %s: %s: %s", method, url, response.Status, text)
	}
	return string(text)
}

func (r *runner) get(path string) string { return fetch(r.t, http.MethodGet, r.url+path, "") }

func (r *runner) post(path, body string) { fetch(r.t, http.MethodPost, r.url+path, body) }

// finish lets the command go on to its end, calling meanwhile again and again.
func (r *runner) finish(meanwhile func()) {
	r.t.Helper()
	r.post("/api/pace", `{"paused": false}`)
	eventually(r.t, "the runner lingers", func() bool {
		meanwhile()
		return strings.Contains(r.log.String(), "Serving for another")
	})
}

func wantLines(t *testing.T, text string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !slices.Contains(strings.Split(text, "\n"), line) {
			t.Errorf("there is no line\n%s\nin\n%s", line, text)
		}
	}
}
