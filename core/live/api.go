package live

import (
	"context"
	_ "embed" // for the page
	"encoding/json"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/biotope/biotope/core/monitor"
	"github.com/biotope/biotope/core/report/web"
	"github.com/biotope/biotope/sdk/agent"
	"github.com/biotope/biotope/sdk/figure"
)

var (
	//go:embed live.html
	markup string
	//go:embed live.css
	style string
	//go:embed live.js
	script string

	layout = sync.OnceValue(func() *template.Template { return template.Must(template.New("live").Parse(markup)) })
)

const (
	framePatience = time.Second // after which a request for a frame is answered with none
	slowest       = 0.01        // steps a second
)

// An api answers the page. Errors in writing are dropped, as they mean that the viewer has gone.
type api struct {
	board *monitor.Board
	guard guard
}

func (a api) page(w http.ResponseWriter, _ *http.Request) {
	assets := web.With(style, script)
	w.Header().Set("Content-Security-Policy", assets.Policy)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = layout().Execute(w, struct {
		web.Assets
		Title string
	}{assets, a.board.Scenario.Title})
}

func reply[T any](w http.ResponseWriter, body T) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

type state struct {
	monitor.Setting
	MayControl bool                  `json:"may_control"`
	Planned    int                   `json:"planned"`
	Counts     map[monitor.State]int `json:"counts"`
	Shown      []monitor.Status      `json:"shown,omitempty"`
	Recent     []monitor.Status      `json:"recent,omitempty"` // newest first
}

func (a api) state(w http.ResponseWriter, r *http.Request) {
	view := a.board.View()
	s := state{Setting: a.board.Pace.Setting(), MayControl: a.guard.mayControl(r), Planned: a.board.Planned, Counts: view.Counts, Recent: view.Recent}
	slices.Reverse(s.Recent)
	for _, run := range view.Shown {
		s.Shown = append(s.Shown, run.Status)
	}
	reply(w, s)
}

func (a api) charts(w http.ResponseWriter, r *http.Request) {
	var panels []figure.Panel
	if run := a.board.Find(r.FormValue("run")); run != nil {
		panels = run.Charts()
	}
	reply(w, panels)
}

// frame waits for a frame of another step than `have`. It answers null if none comes.
func (a api) frame(w http.ResponseWriter, r *http.Request) {
	have, err := strconv.ParseInt(r.FormValue("have"), 10, 64)
	if err != nil {
		have = -1
	}
	id, _ := strconv.ParseUint(r.FormValue("agent"), 10, 64) // 0, for none, unless it is a number
	ctx, cancel := context.WithTimeout(r.Context(), framePatience)
	defer cancel()
	var frame []byte
	if run := a.board.Find(r.FormValue("run")); run != nil {
		if frame, err = run.Frame(ctx, have, agent.ID(id)); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
	}
	if frame == nil {
		frame = []byte("null")
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(frame)
}

func (a api) pace(w http.ResponseWriter, r *http.Request) {
	setting := a.board.Pace.Setting()
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1024)).Decode(&setting); err != nil || (setting.Speed != 0 && setting.Speed < slowest) {
		http.Error(w, `send {"paused": true} or {"speed": 30}; the speed is in steps a second, at least 0.01, or 0 for no limit`, http.StatusBadRequest)
		return
	}
	a.board.Pace.Set(setting)
	a.state(w, r)
}

func (a api) step(w http.ResponseWriter, r *http.Request) {
	a.board.Pace.Step()
	a.state(w, r)
}
