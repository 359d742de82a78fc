package subject

import (
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/table"
)

// A Tally counts the outcomes of some trials.
type Tally struct {
	Trials, Correct int
	Chose           [2]int
	Steps           int // of the decided trials
}

// Count adds one trial of a pair.
func (t *Tally) Count(pair Pair, choice, steps int32) {
	t.Trials++
	if choice == sdk.Undecided {
		return
	}
	t.Chose[choice]++
	t.Steps += int(steps)
	if choice == pair.Greater() {
		t.Correct++
	}
}

// Add adds the trials of another tally.
func (t *Tally) Add(u Tally) {
	*t = Tally{t.Trials + u.Trials, t.Correct + u.Correct, [2]int{t.Chose[0] + u.Chose[0], t.Chose[1] + u.Chose[1]}, t.Steps + u.Steps}
}

// Decided returns how many trials ended in a choice.
func (t *Tally) Decided() int { return t.Chose[0] + t.Chose[1] }

// A Score is what a tally comes to, as columns of a table.
type Score struct {
	Accuracy, ReactionTime, SideBias, Undecided float64
}

// Score returns the shares of the trials, and the mean time of the decided ones.
func (t *Tally) Score() Score {
	share := func(n int) float64 { return table.Ratio(float64(n), float64(t.Trials)) }
	return Score{
		Accuracy: share(t.Correct), ReactionTime: table.Ratio(float64(t.Steps), float64(t.Decided())),
		SideBias: share(t.Chose[1] - t.Chose[0]), Undecided: share(t.Trials - t.Decided()),
	}
}
