package host

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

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
	crew    crew

	// The first process sets these, under the catalog's lock, before any plugin can be built.
	asked       bool
	description proto.Description
	offered     scenario.Linked
	err         error
}

func newProgram(name, path string, options *Options) *program {
	p := &program{name: name, path: path, options: options}
	p.crew.start = p.start
	return p
}

// plugins returns what the program serves. The first call starts it.
func (p *program) plugins() (scenario.Linked, error) {
	if p.asked {
		return p.offered, p.err
	}
	p.asked = true
	if _, p.err = p.crew.anyone(); p.err != nil {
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

// start returns a new process, which must be of the same code as the first.
func (p *program) start() (*process, error) {
	proc, err := launch(p.path, p.options)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", p.path, err)
	}
	d, err := describe(proc)
	if err == nil && d.Hash == "" {
		d.Hash, err = hashFile(p.path)
	}
	if err == nil && p.description.Hash == "" {
		p.description = d
	} else if err == nil && d.Hash != p.description.Hash {
		err = errors.New("it has changed since this run began")
	}
	if err != nil {
		proc.stop()
		return nil, fmt.Errorf("cannot use %s: %w", p.path, err)
	}
	proc.shares = d.Shares && !p.options.portable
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

func (p *program) build(info sdk.Info, s sdk.Setup, params param.Value) (*sdk.Instance, error) {
	proc, release, err := p.crew.hire(s.Workers)
	if err != nil {
		return nil, err
	}
	l, err := proc.open()
	if err != nil {
		release()
		return nil, err
	}
	l.onClose = append(l.onClose, release)
	if err := proc.share(l); err != nil {
		l.close()
		return nil, err
	}
	return buildProxy(l, info, s, params)
}

// memory returns a plugin's estimate, or 0. If the program has failed, Build will say so.
func (p *program) memory(info sdk.Info, params param.Value, agents int) float64 {
	proc, err := p.crew.anyone()
	if err != nil {
		return 0
	}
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
