package host

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	"github.com/biotope/biotope/sdk/proto"
)

// A peer is the process at the far end of a link.
type peer interface {
	lost(err error) error  // words the breaking of a channel
	fault(err error) error // adds the end of its output
	interrupt()            // ends it, for hanging
	warn(text string)
}

// A link makes calls on one channel, one at a time:
//
//	w := l.begin(op)  // and write the arguments
//	r := l.call()     // and read the results
//	err := l.end(r)
type link struct {
	channel *proto.Channel
	peer    peer
	onClose []func()
	op      proto.Op
	broken  error // once set, every call fails with it

	// For the watchdog, waiting is the op in its low byte and a count above, while a reply is awaited.
	waiting atomic.Int64
	waits   int64
	hung    atomic.Pointer[error]
}

var (
	errClosed     = errors.New("the instance is closed")
	errUnfinished = errors.New("an earlier call did not finish")
)

func newLink(channel *proto.Channel, peer peer, options *Options) *link {
	l := &link{channel: channel, peer: peer}
	closed := make(chan struct{})
	l.onClose = append(l.onClose, func() { close(closed) })
	go l.watch(*options, closed)
	return l
}

// limit returns the longest that a call may take.
func (o Options) limit(op proto.Op) time.Duration {
	if o.Timeout == 0 && (op == proto.Analyze || op == proto.Summarize) {
		return math.MaxInt64
	}
	return cmp.Or(o.Timeout, DefaultTimeout)
}

// watch ends the process if a call takes too long. It counts ticks, so that a call costs no timer,
// and so that time for which the runner is suspended does not count.
func (l *link) watch(options Options, closed <-chan struct{}) {
	const noticeAfter = 30 * time.Second
	period := min(time.Second, options.limit(proto.Think)/4+1)
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for seen, waited, noticed := int64(0), time.Duration(0), false; ; {
		select {
		case <-closed:
			return
		case <-ticker.C:
		}
		if now := l.waiting.Load(); now == 0 || now != seen {
			seen, waited = now, 0
			continue
		}
		waited += period
		op := proto.Op(seen & 0xff)
		if limit := options.limit(op); waited >= limit {
			l.hung.Store(new(fmt.Errorf("it hung: no answer to %s in %v; --plugin-timeout sets that limit", op, limit)))
			l.peer.interrupt()
			return
		} else if waited >= noticeAfter && !noticed && limit < math.MaxInt64 {
			noticed = true
			l.peer.warn(fmt.Sprintf("has not answered %s in %v, and will be ended after %v; --plugin-timeout sets that limit", op, noticeAfter, limit))
		}
	}
}

// begin starts a call.
func (l *link) begin(op proto.Op) *proto.Writer {
	l.op = op
	l.channel.Out.Op(op)
	return &l.channel.Out
}

// call sends the frame and returns the results. Any error is in the reader, for end to report.
func (l *link) call() *proto.Reader { return l.callServing(nil) }

// callServing is call, for a plugin that may call back. serve writes the results of each such call.
func (l *link) callServing(serve func(proto.Op, *proto.Reader, *proto.Writer) error) *proto.Reader {
	for w := &l.channel.Out; ; {
		r := l.exchange()
		switch op := r.Op(); {
		case op == proto.OK || r.Err() != nil:
			return r
		case op == proto.Fail:
			r.Failure()
			return r
		case serve == nil:
			r.Fail(fmt.Errorf("%s is no reply", op))
			return r
		default:
			l.broken = errUnfinished // stays if serve panics
			w.Op(proto.OK)
			if err := cmp.Or(serve(op, r, w), w.Err()); err != nil {
				w.Failure(err)
			}
			l.broken = nil
		}
	}
}

func (l *link) exchange() *proto.Reader {
	if l.broken = cmp.Or(l.broken, l.channel.Out.Err()); l.broken == nil {
		l.waits++
		l.waiting.Store(l.waits<<8 | int64(l.op))
		var r *proto.Reader
		err := l.channel.Send()
		if err == nil {
			r, err = l.channel.Receive()
		}
		if l.waiting.Store(0); err == nil {
			return r
		}
		if hung := l.hung.Load(); hung != nil {
			_ = l.peer.lost(err) // waits for its stacks
			l.broken = l.peer.fault(*hung)
		} else {
			l.broken = l.peer.lost(err)
		}
	}
	l.channel.Out.Reset()
	r := new(proto.Reader)
	r.Fail(l.broken)
	return r
}

// end finishes a call, and returns its error.
func (l *link) end(r *proto.Reader) error {
	if r.More() {
		r.Fail(errors.New("it is too long"))
	}
	err := r.Err()
	if err == nil || l.broken != nil {
		return err
	}
	if f, ok := errors.AsType[*proto.Failure](err); !ok {
		l.broken = l.peer.fault(fmt.Errorf("its reply to %s: %w", l.op, err))
	} else if f.Trace != "" {
		l.broken = l.peer.fault(err)
	}
	return cmp.Or(l.broken, err)
}

func (l *link) close() {
	l.broken = cmp.Or(l.broken, errClosed)
	_ = l.channel.Close() // of pipes and memory that hold nothing
	for _, f := range l.onClose {
		f()
	}
	l.onClose = nil
}
