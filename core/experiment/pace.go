package experiment

import (
	"context"
	"errors"
	"math"
	"os"
	"time"

	"github.com/biotope/biotope/core/engine"
	"github.com/biotope/biotope/core/record"
)

// Pace estimates how long a run takes on one worker, by trying the first for a while in a scratch
// folder. If its steps end in that time but its analyses do not, the estimate is as long as can be.
func (p *Plan) Pace(ctx context.Context, patience time.Duration) (_ time.Duration, err error) {
	sc, err := p.Condition(0)
	if err == nil {
		sc, err = p.Scenario(0, sc)
	}
	if err != nil {
		return 0, err
	}
	dir, err := os.MkdirTemp("", "biotope-pace-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	started := time.Now()
	run, err := engine.New(sc, engine.Options{})
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, run.Close()) }()
	trial, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	first, folder := run.World.Now, &record.Folder{Dir: dir}
	folder.Hurry(time.Hour)
	_, failure := run.Execute(trial, folder)
	switch took := time.Since(started); {
	case !errors.Is(failure, engine.ErrInterrupted):
		return took, nil // if it failed, it will again, and be recorded then
	case run.World.Now == first || run.World.Now >= sc.Steps:
		return math.MaxInt64, ctx.Err()
	default:
		return time.Duration(min(float64(took)*float64(sc.Steps-first)/float64(run.World.Now-first), math.MaxInt64/2)), ctx.Err()
	}
}
