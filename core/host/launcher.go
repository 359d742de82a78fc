package host

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/hashicorp/go-plugin/runner"

	"github.com/biotope/biotope/sdk/proto"
)

// A process is go-plugin's Runner, in place of the stock one, which would hand the program the user's
// standard input and fail if it printed anything.
var _ runner.Runner = (*process)(nil)

// Start implements runner.Runner.
func (p *process) Start(context.Context) error {
	lifeline, stdin, err := proto.Lifeline()
	if err != nil {
		return err
	}
	defer stdin.Close()
	// One pipe keeps the two outputs in order.
	printed, stdout, err := os.Pipe()
	if err != nil {
		return errors.Join(err, lifeline.Close())
	}
	defer stdout.Close()
	p.lifeline, p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = lifeline, stdin, stdout, stdout, attributes()
	started := make(chan error)
	go p.run(printed, started)
	if err := <-started; err != nil {
		return errors.Join(err, lifeline.Close())
	}
	p.slow = time.AfterFunc(p.options.limit(proto.Build), p.interrupt)
	return nil
}

// run sees the process from its start to its end.
func (p *process) run(printed *os.File, started chan<- error) {
	runtime.LockOSThread() // Linux kills the child when the thread that started it ends
	defer runtime.UnlockOSThread()
	defer close(p.done)
	defer printed.Close()
	err := p.cmd.Start()
	if started <- err; err != nil {
		return
	}
	read := make(chan struct{})
	go func() {
		defer close(read)
		p.output.follow(printed)
	}()
	_ = p.cmd.Wait() // ProcessState says how it ended
	killAll(p.cmd)   // its children may hold its pipes open
	select {
	case <-read:
	case <-time.After(grace):
		printed.Close()
		<-read
	}
}

// Wait implements runner.Runner.
func (p *process) Wait(context.Context) error {
	<-p.done
	return nil
}

// Kill implements runner.Runner.
func (p *process) Kill(context.Context) error {
	if !p.endsWithin(0) {
		killAll(p.cmd)
	}
	return nil
}

// Stdout implements runner.Runner. It yields the handshake alone.
func (p *process) Stdout() io.ReadCloser { return p.output.handshake }

// Stderr implements runner.Runner.
func (*process) Stderr() io.ReadCloser { return io.NopCloser(strings.NewReader("")) }

// Name implements runner.Runner.
func (p *process) Name() string { return p.cmd.Path }

// ID implements runner.Runner.
func (p *process) ID() string { return p.cmd.Path }

// Diagnose implements runner.Runner.
func (*process) Diagnose(context.Context) string { return "" }

// PluginToHost implements runner.Runner.
func (*process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

// HostToPlugin implements runner.Runner.
func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return p.PluginToHost(network, address)
}
