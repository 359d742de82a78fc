package record

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockFile = ".lock" // held by the one writer, or shared among shards
	gateFile = ".gate" // held by a shard while it comes or goes

	lockRetry = 20 * time.Millisecond
	// lockPatience outlasts the look that Busy takes.
	lockPatience = 200 * time.Millisecond
)

// newLock opens its file for writing, without which NFS gives no exclusive lock.
func newLock(dir, name string) *flock.Flock {
	return flock.New(filepath.Join(dir, name), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

func acquire(dir string, try func(context.Context, time.Duration) (bool, error)) error {
	ctx, cancel := context.WithTimeout(context.Background(), lockPatience)
	defer cancel()
	_, err := try(ctx, lockRetry)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another runner is writing %s", dir)
	}
	return err
}

// Open takes an existing run folder, which no other process may then write.
func Open(dir string) (*Folder, error) {
	f := &Folder{Dir: dir, lock: newLock(dir, lockFile)}
	if err := acquire(dir, f.lock.TryLockContext); err != nil {
		return nil, err
	}
	return f, nil
}

// Close lets others write the folder.
func (f *Folder) Close() error { return f.lock.Close() }

// Busy reports whether a runner holds a folder.
func Busy(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDWR))
	defer lock.Close()
	free, err := lock.TryLock()
	return err == nil && !free
}

// Join takes an experiment's folder together with other shards, making it if need be. They call
// prepare one at a time, and otherwise write only their own runs.
func Join(ctx context.Context, dir string, prepare func(*Folder) error) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	f := &Folder{Dir: dir, lock: newLock(dir, lockFile)}
	err := f.gated(ctx, func() error {
		if err := acquire(dir, f.lock.TryRLockContext); err != nil {
			return err
		}
		return prepare(f)
	})
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// Joined reports whether a shard has ever joined a folder.
func Joined(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, gateFile))
	return err == nil
}

// Leave closes a joined folder. If no other shard holds it, last is first called with it alone.
func (f *Folder) Leave(ctx context.Context, last func() error) error {
	return f.gated(ctx, func() error {
		if err := f.lock.Unlock(); err != nil {
			return err
		}
		if alone, err := f.lock.TryLock(); !alone {
			return err
		}
		return errors.Join(last(), f.Close())
	})
}

func (f *Folder) gated(ctx context.Context, do func() error) error {
	gate := newLock(f.Dir, gateFile)
	if _, err := gate.TryLockContext(ctx, lockRetry); err != nil {
		return err
	}
	return errors.Join(do(), gate.Close())
}
