package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/live"
	"github.com/biotope/biotope/core/metrics"
	"github.com/biotope/biotope/core/monitor"
	"github.com/biotope/biotope/core/scenario"
)

// watchFlags are the flags with which runs are watched.
type watchFlags struct {
	listen, push string
	linger       time.Duration
	paused       bool
}

func (f *watchFlags) register(c *cobra.Command) {
	c.Flags().StringVar(&f.listen, "listen", "", "serve the live page and /metrics at `ADDR`; a bare port binds loopback")
	c.Flags().DurationVar(&f.linger, "linger", 0, "with --listen, keep serving for `DURATION` after the end, such as 30s")
	c.Flags().BoolVar(&f.paused, "paused", false, "with --listen, wait after the first step for the page's controls")
	c.Flags().StringVar(&f.push, "push", "", "send metrics to the Pushgateway at `URL` (default $BIOTOPE_PUSH)")
}

// A watcher serves one command's runs to Prometheus and the browser.
type watcher struct {
	board    *monitor.Board // nil if nobody watches
	server   *live.Server
	stopPush func()
	linger   time.Duration
	log      io.Writer
}

// startWatching is called before anything is written. runs is how many the command will make.
func (a *app) startWatching(flags watchFlags, sc *scenario.Scenario, runs int) (_ *watcher, err error) {
	w := &watcher{linger: flags.linger, log: a.log, stopPush: func() {}}
	// The variable reaches the tasks of `submit`, and keeps a password out of their scripts.
	flags.push = cmp.Or(flags.push, os.Getenv("BIOTOPE_PUSH"))
	switch {
	case flags.linger < 0:
		return nil, fmt.Errorf("--linger %s is negative; give a time such as 30s", flags.linger)
	case flags.listen == "" && (flags.linger > 0 || flags.paused):
		return nil, errors.New("--linger and --paused need --listen")
	case flags.listen == "" && flags.push == "":
		return w, nil
	}
	w.board = monitor.NewBoard(sc, runs)
	w.board.Pace.Set(monitor.Setting{Paused: flags.paused})
	gatherer := metrics.New(w.board)
	if flags.listen != "" {
		if w.server, err = live.Listen(flags.listen, w.board, gatherer); err != nil {
			return nil, fmt.Errorf("--listen %s: %w", flags.listen, err)
		}
	}
	if flags.push != "" {
		if w.stopPush, err = metrics.Push(flags.push, gatherer, func(warning string) { fmt.Fprintln(a.log, warning) }); err != nil {
			return nil, errors.Join(fmt.Errorf("--push or BIOTOPE_PUSH: %w", err), w.stopServing())
		}
	}
	if w.server != nil {
		fmt.Fprintf(a.log, "Watch at %s\n", w.server.URL)
	}
	return w, nil
}

// monitors returns the monitors of one run. It may be called from several goroutines.
func (w *watcher) monitors(name string) []engine.Monitor {
	if w.board == nil {
		return nil
	}
	return []engine.Monitor{w.board.Monitor(name)}
}

// failedToStart counts a run whose monitors will never be called.
func (w *watcher) failedToStart(name string, err error) {
	if w.board != nil {
		w.board.FailedToStart(name, err)
	}
}

// close pushes a last time, lingers if asked to and any run began, and stops serving.
func (w *watcher) close(ctx context.Context) error {
	w.stopPush()
	if w.linger > 0 && ctx.Err() == nil && w.board.View().Counts[monitor.Pending] < w.board.Planned {
		fmt.Fprintf(w.log, "Serving for another %s, or until Ctrl-C\n", w.linger)
		select {
		case <-time.After(w.linger):
		case <-ctx.Done():
		}
	}
	return w.stopServing()
}

func (w *watcher) stopServing() error {
	if w.server == nil {
		return nil
	}
	return w.server.Close()
}

func (a *app) addWatchCommands(root *cobra.Command) {
	root.AddCommand(a.reportCommand(), a.dashboardCommand())
}
