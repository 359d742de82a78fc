//go:build unix

package proto

import (
	"errors"
	"io"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// Lifeline returns the host's end of a program's standard input, and the program's. It is a
// socket, so that it can carry the descriptors of segments.
func Lifeline() (host, program *os.File, err error) {
	return filePair("lifeline", func(ends []int) error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		copy(ends, pair[:])
		return err
	})
}

// filePair opens two ends that block in the kernel. Those of os.Pipe are watched by Go's poller, whose
// thread would then wake at every frame.
func filePair(name string, open func(ends []int) error) (first, second *os.File, err error) {
	syscall.ForkLock.RLock() // no other child may inherit the pair before it is marked
	defer syscall.ForkLock.RUnlock()
	ends := make([]int, 2)
	if err := open(ends); err != nil {
		return nil, nil, err
	}
	unix.CloseOnExec(ends[0])
	unix.CloseOnExec(ends[1])
	return os.NewFile(uintptr(ends[0]), name), os.NewFile(uintptr(ends[1]), name), nil
}

// CanShare reports whether segments can arrive on a program's end of the lifeline.
func CanShare(lifeline *os.File) bool {
	info, err := lifeline.Stat()
	return err == nil && info.Mode()&os.ModeSocket != 0
}

// Offer makes a segment, sends it down the lifeline, and returns the host's view of it.
func Offer(lifeline *os.File) (*Segment, error) {
	memory, err := anonymousFile()
	if err != nil {
		return nil, err
	}
	defer memory.Close()
	if err := memory.Truncate(2 * Half); err != nil {
		return nil, err
	}
	theirListen, ring, err := filePair("bell", unix.Pipe)
	if err != nil {
		return nil, err
	}
	defer theirListen.Close()
	listen, theirRing, err := filePair("bell", unix.Pipe)
	if err != nil {
		return nil, errors.Join(err, ring.Close())
	}
	defer theirRing.Close()
	s, err := mapSegment(memory, listen, ring)
	if err != nil {
		return nil, err
	}
	rights := unix.UnixRights(int(memory.Fd()), int(theirListen.Fd()), int(theirRing.Fd()))
	if err := unix.Sendmsg(int(lifeline.Fd()), []byte{0}, rights, nil, 0); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// Accept waits for the next segment, and returns the program's view of it. It returns io.EOF when
// the host has gone.
func Accept(lifeline *os.File) (*Segment, error) {
	control := make([]byte, unix.CmsgSpace(3*4))
	n, length, _, _, err := unix.Recvmsg(int(lifeline.Fd()), make([]byte, 1), control, 0)
	switch {
	case errors.Is(err, unix.EINTR):
		return Accept(lifeline)
	case err != nil || n == 0:
		return nil, io.EOF
	}
	var fds []int
	messages, err := unix.ParseSocketControlMessage(control[:length])
	if len(messages) == 1 {
		fds, err = unix.ParseUnixRights(&messages[0])
	}
	if len(fds) != 3 {
		return nil, errors.Join(errors.New("the shared memory did not arrive; too many files may be open"), err)
	}
	var files [3]*os.File
	for i, fd := range fds {
		unix.CloseOnExec(fd)
		files[i] = os.NewFile(uintptr(fd), "segment")
	}
	defer files[0].Close()
	s, err := mapSegment(files[0], files[1], files[2])
	if err == nil {
		s.mine, s.theirs = s.theirs, s.mine
	}
	return s, err
}

// mapSegment returns the host's view. It takes over the pipes.
func mapSegment(memory, listen, ring *os.File) (*Segment, error) {
	whole, err := unix.Mmap(int(memory.Fd()), 0, 2*Half, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	if err != nil {
		return nil, errors.Join(err, listen.Close(), ring.Close())
	}
	return &Segment{
		mine: whole[:Half:Half], theirs: whole[Half:], ring: ring, listen: listen,
		unmap: func() error { return unix.Munmap(whole) },
	}, nil
}

// rung reports whether reading the pipe would not block.
func (s *Segment) rung() bool {
	pipe := [1]unix.PollFd{{Fd: int32(s.listen.Fd()), Events: unix.POLLIN}}
	n, _ := unix.Poll(pipe[:], 0) // the read that follows reports any fault
	return n != 0
}
