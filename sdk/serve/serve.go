// Package serve makes plugins into a program of their own, which the runner finds and starts:
//
//	func main() { serve.Main(mybrain.Plugin) }
//
// It is apart from package sdk so that a plugin which is only linked in does not import gRPC.
package serve

import (
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/proto"
)

// Main serves plugins to the runner that started this program, until that runner ends.
// Name the executable biotope-plugin-NAME.
func Main(plugins ...sdk.Plugin) {
	if os.Getenv(proto.Handshake.MagicCookieKey) != proto.Handshake.MagicCookieValue {
		fmt.Fprintln(os.Stderr, "This is a Biotope plugin. Give its folder to the runner: runner plugins --plugin-dir FOLDER")
		os.Exit(2)
	}
	// A batch system signals every process of a job, and the runner needs its plugins to save a checkpoint.
	// The signals are caught, since a child of the plugin would inherit their being ignored.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)
	go showCallsOnQuit(os.Stderr)

	p := &program{plugins: plugins, shares: proto.CanShare(os.Stdin), segments: make(chan offer, 1)}
	go p.followHost()

	// go-plugin swaps these for streams that lose a crashing program's last words.
	stdout, stderr := os.Stdout, os.Stderr
	restoreOutput := sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr })
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: proto.Handshake,
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: stderr}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(math.MaxInt32))...)
		},
		Plugins: proto.Service{Connect: func(stream grpc.ServerStream) error {
			restoreOutput()
			return p.connect(stream)
		}}.Set(),
	})
}

type program struct {
	plugins  []sdk.Plugin
	shares   bool
	segments chan offer
}

// An offer is what came down the lifeline for one call of Share.
type offer struct {
	segment *proto.Segment
	err     error
}

// followHost ends the program when its standard input closes, as it does however the host ends.
func (p *program) followHost() {
	for p.shares {
		segment, err := proto.Accept(os.Stdin)
		if errors.Is(err, io.EOF) {
			break
		}
		p.segments <- offer{segment, err}
	}
	_, _ = io.Copy(io.Discard, os.Stdin) // an error is an end too
	os.Exit(0)
}

func (p *program) connect(stream grpc.ServerStream) error {
	token := strings.Join(metadata.ValueFromIncomingContext(stream.Context(), proto.TokenKey), "")
	if subtle.ConstantTimeCompare([]byte(token), []byte(os.Getenv(proto.TokenVariable))) != 1 {
		return status.Error(codes.Unauthenticated, "only the runner that started this plugin may call it")
	}
	s := session{program: p, channel: proto.NewChannel(stream)}
	s.serve()
	return s.channel.Close()
}

// showCallsOnQuit answers the signal that the host sends to a program that hangs, with the stacks
// of the calls in progress. Go's own answer would bury them among gRPC's.
func showCallsOnQuit(stderr io.Writer) {
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGQUIT)
	<-quit
	all := make([]byte, 1<<20)
	for stack := range strings.SplitSeq(string(all[:runtime.Stack(all, true)]), "\n\n") {
		if own := pluginFrames(stack); own != stack {
			fmt.Fprintln(stderr, own)
		}
	}
	os.Exit(1)
}

// pluginFrames cuts a goroutine's stack where this package called the plugin.
func pluginFrames(stack string) string {
	if call := strings.Index(stack, "/sdk/serve.(*session).dispatch"); call >= 0 {
		return stack[:strings.LastIndexByte(stack[:call], '\n')]
	}
	return stack
}
