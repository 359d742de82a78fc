package proto

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
)

// Handshake is what go-plugin checks when a program starts.
var Handshake = plugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: "BIOTOPE_PLUGIN", MagicCookieValue: "serve"}

// The host gives a program a secret in its environment, and repeats it in each stream's metadata.
const (
	TokenVariable = "BIOTOPE_PLUGIN_TOKEN"
	TokenKey      = "biotope-token"
)

// A Service is the service of biotope.proto, as go-plugin sees it.
type Service struct {
	plugin.NetRPCUnsupportedPlugin
	// Connect serves one channel. The host leaves it nil.
	Connect func(stream grpc.ServerStream) error
}

var connect = grpc.StreamDesc{StreamName: "Connect", ServerStreams: true, ClientStreams: true}

// Set returns the service as go-plugin's configurations take it.
func (s Service) Set() plugin.PluginSet { return plugin.PluginSet{"biotope": s} }

// GRPCServer implements plugin.GRPCPlugin.
func (s Service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	stream := connect
	stream.Handler = func(_ any, stream grpc.ServerStream) error { return s.Connect(stream) }
	server.RegisterService(&grpc.ServiceDesc{ServiceName: "biotope.Plugin", Streams: []grpc.StreamDesc{stream}}, nil)
	return nil
}

// GRPCClient implements plugin.GRPCPlugin. It dispenses the connection, for Dial.
func (Service) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}

// Dial opens a channel to a program. Its stream lasts until ctx is done.
func Dial(ctx context.Context, conn *grpc.ClientConn, token string) (*Channel, error) {
	stream, err := conn.NewStream(metadata.AppendToOutgoingContext(ctx, TokenKey, token), &connect, "/biotope.Plugin/Connect")
	if err != nil {
		return nil, err
	}
	return NewChannel(stream), nil
}
