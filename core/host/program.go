package host

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/biotope/biotope/core/scenario"
	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/proto"
)

// A program is an executable that serves plugins, with the processes that run it.
type program struct {
	name    string // what follows Prefix
	path    string
	options *Options

	// The catalog's lock guards the answer to the first Describe.
	asked   bool
	offered scenario.Linked
	err     error

	lock        sync.Mutex
	description proto.Description
	processes   []*process
}

// plugins returns what the program serves. The first call starts it.
func (p *program) plugins() (scenario.Linked, error) {
	if p.asked {
		return p.offered, p.err
	}
	p.asked = true
	p.lock.Lock()
	defer p.lock.Unlock()
	if _, p.err = p.start(); p.err != nil {
		return nil, p.err
	}
	for _, info := range p.description.Plugins {
		info.Program, info.Hash = p.path, p.description.Hash
		p.offered = append(p.offered, sdk.Plugin{
			Info:   info,
			Build:  func(s sdk.Setup, params param.Value) (*sdk.Instance, error) { return p.build(info, s, params) },
			Memory: func(params param.Value, agents int) float64 { return p.memory(info, params, agents) },
		})
	}
	return p.offered, nil
}

// start adds a process, which must be of the same code as the first.
func (p *program) start() (*process, error) {
	proc, err := launch(p.path, p.options)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", p.path, err)
	}
	d, err := describe(proc)
	if err == nil && d.Hash == "" {
		d.Hash, err = hashFile(p.path)
	}
	if err == nil && d.Hash != cmp.Or(p.description.Hash, d.Hash) {
		err = errors.New("it has changed since this run began")
	}
	if err != nil {
		proc.stop()
		return nil, fmt.Errorf("cannot use %s: %w", p.path, err)
	}
	proc.shares = d.Shares && !p.options.portable
	p.description, p.processes = d, append(p.processes, proc)
	return proc, nil
}

func describe(proc *process) (proto.Description, error) {
	var d proto.Description
	proc.control.begin(proto.Describe)
	r := proc.control.call()
	r.JSON(&d)
	if err := proc.control.end(r); err != nil {
		return d, err
	}
	return d, checkDescription(d)
}

func hashFile(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(sum, f)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// hire returns a living process, with its load raised by one. A program that computes on one core
// gets a process for each instance, up to one a core, unless any process will do.
func (p *program) hire(anyWillDo bool) (proc *process, err error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.processes = slices.DeleteFunc(p.processes, func(proc *process) bool {
		dead := proc.exited()
		if dead {
			proc.stop()
		}
		return dead
	})
	if len(p.processes) > 0 {
		proc = slices.MinFunc(p.processes, func(a, b *process) int { return cmp.Compare(a.load.Load(), b.load.Load()) })
	}
	spread := p.description.Serial && !anyWillDo && len(p.processes) < runtime.GOMAXPROCS(0)
	if proc == nil || (spread && proc.load.Load() > 0) {
		if proc, err = p.start(); err != nil {
			return nil, err
		}
	}
	proc.load.Add(1)
	return proc, nil
}

func (p *program) build(info sdk.Info, s sdk.Setup, params param.Value) (*sdk.Instance, error) {
	proc, err := p.hire(info.Role == sdk.RoleAnalysis)
	if err != nil {
		return nil, err
	}
	l, err := proc.open()
	if err != nil {
		proc.load.Add(-1)
		return nil, err
	}
	l.onClose = append(l.onClose, func() { proc.load.Add(-1) })
	if err := proc.share(l); err != nil {
		l.close()
		return nil, err
	}
	return buildProxy(l, info, s, params)
}

// memory returns a plugin's estimate, or 0. If the program has failed, Build will say so.
func (p *program) memory(info sdk.Info, params param.Value, agents int) float64 {
	proc, err := p.hire(true)
	if err != nil {
		return 0
	}
	defer proc.load.Add(-1)
	proc.turn.Lock()
	defer proc.turn.Unlock()
	w := proc.control.begin(proto.Memory)
	w.JSON(proto.Order{Plugin: info.Name, Params: params})
	w.Int(agents)
	r := proc.control.call()
	if bytes := math.Float64frombits(r.Word()); proc.control.end(r) == nil && bytes > 0 {
		return bytes
	}
	return 0
}

func (p *program) stop() {
	p.lock.Lock()
	defer p.lock.Unlock()
	for _, proc := range p.processes {
		proc.stop()
	}
	p.processes = nil
}
