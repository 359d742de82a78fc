package monitor

import (
	"sync"
	"sync/atomic"
)

// A Pace is how fast the runs of a board may go. The zero Pace is full speed.
type Pace struct {
	limited atomic.Bool // paused or slowed: all that a run at full speed looks at

	mu      sync.Mutex
	setting Setting
	grants  int64         // single steps allowed so far
	changed chan struct{} // closed at the next change
}

// A Setting is the position of the controls.
type Setting struct {
	Paused bool    `json:"paused"`
	Speed  float64 `json:"speed"` // the most steps a second; 0 for no limit
}

// Setting returns the present setting.
func (p *Pace) Setting() Setting {
	s, _, _ := p.read()
	return s
}

// Set takes effect after the step under way.
func (p *Pace) Set(s Setting) { p.change(func() { p.setting = s }) }

// Step lets each paused run take one step.
func (p *Pace) Step() {
	p.change(func() {
		if p.setting.Paused {
			p.grants++
		}
	})
}

func (p *Pace) change(apply func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	apply()
	p.limited.Store(p.setting != Setting{})
	if p.changed != nil {
		close(p.changed)
		p.changed = nil
	}
}

func (p *Pace) read() (s Setting, grants int64, changed <-chan struct{}) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.changed == nil {
		p.changed = make(chan struct{})
	}
	return p.setting, p.grants, p.changed
}
