package host

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

	"github.com/biotope/biotope/sdk/work"
)

// A crew is the processes that run one program. Each world, be it a run or a worker's trials, gets a
// process to itself, so that a crash, a hang or a global variable reaches no other run, and so that
// Python computes on every core. A process that falls idle goes to the next world.
type crew struct {
	start func() (*process, error)

	lock     sync.Mutex
	members  []*member
	starting int
	full     bool // a process would not start, so the living ones are shared
}

type member struct {
	*process
	world *work.Pool // a world's instances, and no others, share one pool of workers
	load  int        // instances
}

// mostProcesses is enough for a run and a world of trials on every core. Further worlds share.
func mostProcesses() int { return 2 * runtime.GOMAXPROCS(0) }

// hire returns a process for one more instance of a world, until release is called.
func (c *crew) hire(world *work.Pool) (_ *process, release func(), err error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	m := c.best(world)
	if m == nil || (m.load > 0 && m.world != world && !c.full && len(c.members)+c.starting < mostProcesses()) {
		if m, err = c.recruit(world); err != nil {
			return nil, nil, err
		}
	}
	if m.load++; m.load == 1 {
		m.world = world
	}
	return m.process, func() {
		c.lock.Lock()
		defer c.lock.Unlock()
		m.load--
	}, nil
}

// anyone returns a living process, for a question that needs no instance.
func (c *crew) anyone() (proc *process, err error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	m := c.best(nil)
	if m == nil {
		if m, err = c.recruit(nil); err != nil {
			return nil, err
		}
	}
	return m.process, nil
}

// best returns the world's own process, or else the least busy, or nil if none is alive.
func (c *crew) best(world *work.Pool) *member {
	c.members = slices.DeleteFunc(c.members, func(m *member) bool {
		gone := m.failing() && m.load == 0
		if gone {
			m.stop()
		}
		return gone
	})
	sound := slices.DeleteFunc(slices.Clone(c.members), (*member).failing)
	if i := slices.IndexFunc(sound, func(m *member) bool { return m.load > 0 && m.world == world }); i >= 0 {
		return sound[i]
	} else if len(sound) == 0 {
		return nil
	}
	return slices.MinFunc(sound, func(a, b *member) int { return cmp.Compare(a.load, b.load) })
}

// recruit starts a process, without the lock, since imports may take seconds. If it will not start, as
// when the plugin has been edited, a living one is shared: that is better than losing a long run.
func (c *crew) recruit(world *work.Pool) (*member, error) {
	c.starting++
	c.lock.Unlock()
	proc, err := c.start()
	c.lock.Lock()
	c.starting--
	if err == nil {
		c.members = append(c.members, &member{process: proc})
		return c.members[len(c.members)-1], nil
	}
	m := c.best(world)
	if m == nil {
		return nil, err
	}
	if !c.full {
		m.warn("goes on in the processes that it has: " + err.Error())
	}
	c.full = true
	return m, nil
}

// stop ends every process.
func (c *crew) stop() {
	c.lock.Lock()
	defer c.lock.Unlock()
	var stopping sync.WaitGroup
	for _, m := range c.members {
		stopping.Go(m.stop)
	}
	stopping.Wait()
	c.members = nil
}
