package host

import (
	"context"
	"time"

	"github.com/biotope/biotope/sdk"
	"github.com/biotope/biotope/sdk/param"
	"github.com/biotope/biotope/sdk/proto"
)

// Portable returns the options with Windows's transport.
func (o Options) Portable() Options {
	o.portable = true
	return o
}

// DescribeWithToken calls the first program's process with a token other than its own.
func (c *Catalog) DescribeWithToken(ctx context.Context, token string) error {
	channel, err := proto.Dial(ctx, c.programs[0].crew.members[0].conn, token)
	if err != nil {
		return err
	}
	channel.Out.Op(proto.Describe)
	_ = channel.Send() // a refusal shows in the reply
	_, err = channel.Receive()
	return err
}

// SetTimeout sets the limit for later instances, once a program has had time to start.
func (c *Catalog) SetTimeout(limit time.Duration) { c.options.Timeout = limit }

// Running counts the catalog's processes.
func (c *Catalog) Running() (n int) {
	for _, p := range c.programs {
		n += len(p.crew.members)
	}
	return n
}

type noProcess struct{}

func (noProcess) lost(err error) error  { return err }
func (noProcess) fault(err error) error { return err }
func (noProcess) interrupt()            {}
func (noProcess) warn(string)           {}

// BuildOn builds a proxy whose replies come from a stream.
func BuildOn(stream proto.Stream, info sdk.Info, s sdk.Setup) (*sdk.Instance, error) {
	return buildProxy(newLink(proto.NewChannel(stream), noProcess{}, new(Options)), info, s, param.Value{})
}
