package proto

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"google.golang.org/protobuf/types/known/wrapperspb"
)

// A Stream is either end of a gRPC stream of BytesValues.
type Stream interface {
	SendMsg(m any) error
	RecvMsg(m any) error
}

// A Channel carries the frames of one instance, each side in turn. They go through shared memory
// once it has some, and otherwise, or if they are too long for it, on a gRPC stream.
type Channel struct {
	// Out is the next frame. It may be written whenever it is this side's turn.
	Out Writer

	in      Reader
	stream  Stream
	shared  *Segment
	bell    [word]byte
	watcher watcher
}

// Half is the size of each side's part of a segment. Pages cost nothing until they are touched.
const Half = 32 << 20

// A Segment is one side's view of the memory that it shares with the other, and a pipe each way on
// which to say that a frame is ready. None of them has a name in any file system.
type Segment struct {
	mine, theirs []byte
	ring, listen *os.File
	unmap        func() error
}

// Close gives up this side's view.
func (s *Segment) Close() error { return errors.Join(s.ring.Close(), s.listen.Close(), s.unmap()) }

// NewChannel returns a channel on a stream.
func NewChannel(stream Stream) *Channel { return &Channel{stream: stream} }

// Attach moves the channel to a segment. Both sides do so after the reply to Share.
func (c *Channel) Attach(s *Segment) { c.shared, c.Out = s, Writer{frame: s.mine[:0]} }

// Close frees the segment, if there is one. Nothing read in place may be used afterwards.
func (c *Channel) Close() error {
	shared := c.shared
	c.shared, c.Out, c.in = nil, Writer{}, Reader{}
	if shared == nil {
		return nil
	}
	return shared.Close()
}

// Send sends Out, and empties it.
func (c *Channel) Send() error {
	frame := c.Out.frame
	c.Out.Reset()
	if s := c.shared; s != nil {
		c.Out.frame = s.mine[:0]
		length := len(frame)
		if length > Half {
			length = 0 // the frame outgrew the segment, and follows on the stream
		} else if &frame[0] != &s.mine[0] {
			copy(s.mine, frame) // it replaced one that outgrew the segment
		}
		binary.LittleEndian.PutUint64(c.bell[:], uint64(length))
		if _, err := s.ring.Write(c.bell[:]); err != nil || length > 0 {
			return err
		}
	}
	return c.stream.SendMsg(wrapperspb.Bytes(frame))
}

// Receive waits for the other side's frame. If the channel is broken, the reader has failed with
// the error that is returned.
func (c *Channel) Receive() (*Reader, error) {
	frame, err := c.receive()
	c.in = Reader{frame, err}
	return &c.in, err
}

func (c *Channel) receive() ([]byte, error) {
	if s := c.shared; s != nil {
		c.watcher.watch(s.rung)
		if _, err := io.ReadFull(s.listen, c.bell[:]); err != nil {
			return nil, err
		}
		switch length := binary.LittleEndian.Uint64(c.bell[:]); {
		case length > Half:
			return nil, fmt.Errorf("a frame of %d bytes cannot be in shared memory", length)
		case length > 0:
			return s.theirs[:length], nil
		}
	}
	var frame wrapperspb.BytesValue
	err := c.stream.RecvMsg(&frame)
	return frame.Value, err
}
