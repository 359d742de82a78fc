package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/biotope/biotope/sdk/proto"
)

// grace is how long a process gets to end by itself.
const grace = 2 * time.Second

// defaultVariables yield to the user's own. They keep Python's last words from being lost in a buffer,
// and its results from depending on the process (the order of a set) or on the number of cores (the
// order of a sum), which the runner shares out itself.
var defaultVariables = []string{"PYTHONUNBUFFERED=1", "PYTHONHASHSEED=0", "OMP_NUM_THREADS=1"}

// A process is one running copy of a program.
type process struct {
	options  *Options
	cmd      *exec.Cmd
	client   *plugin.Client
	conn     *grpc.ClientConn
	token    string
	sockets  string   // the private folder of its socket
	lifeline *os.File // its standard input; it ends when this closes
	output   *output
	done     chan struct{} // closed once it has ended and its output is read
	shares   bool
	suspect  atomic.Bool // it is being ended, or has broken a channel
	slow     *time.Timer // ends it if it is not ready in time
	stop     func()

	turn    sync.Mutex // guards control, and the lifeline from an offer to its acceptance
	control *link      // a channel with no instance
}

// launch starts a program and connects to it.
func launch(path string, options *Options) (*process, error) {
	p := &process{
		options: options, cmd: exec.Command(path), token: rand.Text(), done: make(chan struct{}),
		output: newOutput(filepath.Base(path), options.Log),
	}
	p.stop = sync.OnceFunc(p.end)
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  proto.Handshake,
		Plugins:          proto.Service{}.Set(),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         runtime.GOOS == "windows" || options.portable,
		Logger:           hclog.NewNullLogger(),
		StartTimeout:     options.limit(proto.Build) + grace,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent()},
		RunnerFunc: func(_ hclog.Logger, settings *exec.Cmd, sockets string) (runner.Runner, error) {
			p.sockets = sockets
			p.cmd.Env = slices.Concat(defaultVariables, settings.Env, []string{proto.TokenVariable + "=" + p.token})
			return p, nil
		},
	})
	if err := p.connect(); err != nil {
		p.stop()
		return nil, err
	}
	return p, nil
}

func (p *process) connect() error {
	client, err := p.client.Client()
	inTime := p.slow == nil || p.slow.Stop()
	// A connection outlives its socket's name, so nothing is left to clear up if the runner is killed.
	defer os.RemoveAll(p.sockets)
	if err != nil {
		return p.whyNotStarted(err, inTime)
	}
	p.conn = client.(*plugin.GRPCClient).Conn
	p.control, err = p.open()
	return err
}

func (p *process) whyNotStarted(err error, inTime bool) error {
	if p.cmd.Process == nil {
		if cause, ok := errors.AsType[*os.PathError](err); ok && cause.Path == p.cmd.Path {
			return fmt.Errorf("%w; it must be an executable for this system, or a script whose interpreter exists", cause.Err)
		}
		return err
	}
	<-p.done // go-plugin has killed it
	switch version := p.output.version; {
	case !inTime:
		err = fmt.Errorf("it was not ready in %v; --plugin-timeout sets that limit", p.options.limit(proto.Build))
	case version == "":
		err = fmt.Errorf("it ended before it served any plugin (%v)", p.cmd.ProcessState)
	case version != strconv.Itoa(proto.Version):
		err = fmt.Errorf("it speaks version %s of the plugin protocol, and this runner version %d; build it with this runner's SDK", version, proto.Version)
	}
	return p.output.append(err)
}

// open returns a new channel to the process.
func (p *process) open() (*link, error) {
	ctx, cancel := context.WithCancel(context.Background())
	channel, err := proto.Dial(ctx, p.conn, p.token)
	if err != nil {
		cancel()
		return nil, p.lost(err)
	}
	l := newLink(channel, p, p.options)
	l.onClose = append(l.onClose, cancel)
	return l, nil
}

// share moves a channel to shared memory, if the process can use it.
func (p *process) share(l *link) error {
	if !p.shares {
		return nil
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	segment, err := proto.Offer(p.lifeline)
	if err != nil {
		return p.lost(fmt.Errorf("cannot share memory: %w", err))
	}
	l.begin(proto.Share)
	if err := l.end(l.call()); err != nil {
		return errors.Join(err, segment.Close())
	}
	l.channel.Attach(segment)
	return nil
}

// failing reports whether the process is unfit for a new instance.
func (p *process) failing() bool { return p.suspect.Load() || p.endsWithin(0) }

func (p *process) endsWithin(d time.Duration) bool {
	select {
	case <-p.done:
	case <-time.After(d):
	}
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// lost implements peer.
func (p *process) lost(err error) error {
	p.suspect.Store(true)
	if p.endsWithin(grace) {
		err = fmt.Errorf("its process ended (%v)", p.cmd.ProcessState)
	}
	return p.output.append(err)
}

// fault implements peer.
func (p *process) fault(err error) error {
	p.endsWithin(50 * time.Millisecond) // what it printed before its reply may still be in the pipe
	return p.output.append(err)
}

// interrupt implements peer.
func (p *process) interrupt() {
	p.suspect.Store(true)
	if askForStacks(p.cmd); !p.endsWithin(grace / 2) {
		killAll(p.cmd)
	}
}

// warn implements peer.
func (p *process) warn(text string) {
	fmt.Fprintf(p.options.Log, "warning: %s %s\n", p.output.name, text)
}

func (p *process) end() {
	if p.cmd.Process != nil {
		p.lifeline.Close()
		if !p.endsWithin(grace) {
			killAll(p.cmd)
		}
		p.client.Kill()
	}
	p.turn.Lock()
	defer p.turn.Unlock()
	if p.control != nil {
		p.control.close()
	}
}
