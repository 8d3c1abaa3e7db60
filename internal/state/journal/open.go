package journal

import (
	"context"
	"errors"
	"fmt"
	"math"

	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/outbox"
	"github.com/runfailure/runfailure/internal/state/tracker"
)

// Open replays a journal into an empty tracker and outbox. Damage is no error:
// the runs that it may have touched are marked, and the journal is Incomplete
// until it is compacted. A journal of a later version is an error, and is left as it is.
func Open(ctx context.Context, client storage.Client, runs *tracker.Tracker, pending *outbox.Outbox, now record.Time) (*Journal, error) {
	j := &Journal{client: client, runs: runs, pending: pending}
	if err := j.readHead(ctx, now); err != nil {
		return nil, err
	}
	damaged := false
	for number := j.head.first; number < j.head.next; number++ {
		c, size, err := j.read(ctx, entryKey(number))
		if err == nil && replay(c, runs, pending) != nil {
			err = errDamaged
		}
		if err != nil && !errors.Is(err, errDamaged) {
			return nil, err
		}
		if j.bytes += int64(size); err != nil {
			damaged = true
			runs.RestoreGap()
		}
	}
	// A disk that fails now may have failed before, too badly to say so.
	if j.head.gap || j.write(ctx, j.head) != nil {
		damaged = true
		runs.RestoreGap()
	}
	if damaged {
		j.head.gap = true
		runs.FinishDamagedRestore()
	}
	if damaged || j.head.overflowed {
		j.head.blindSpots.Damaged = now
	}
	if j.head.evictedEnded {
		runs.RestoreEvictedEnded(now)
	}
	runs.SetBlindSpots(j.head.blindSpots)
	return j, nil
}

// read counts a value that is missing or that the storage cannot give as damaged.
func (j *Journal) read(ctx context.Context, key string) (c *codec.Coder, size int, err error) {
	value, err := j.client.Get(ctx, key)
	if ctx.Err() != nil {
		return nil, 0, ctx.Err()
	}
	if err != nil {
		return nil, 0, fmt.Errorf("%w: %w", errDamaged, err)
	}
	c, err = unframe(value)
	return c, len(value), err
}

func (j *Journal) readHead(ctx context.Context, now record.Time) error {
	c, size, err := j.read(ctx, headKey)
	if err == nil {
		if j.head.code(c); c.Err() == nil {
			return nil
		}
	} else if !errors.Is(err, errDamaged) {
		return err
	}
	first, next, err := j.findEntries(ctx)
	j.head = head{first: first, next: next, gap: size > 0 || next > 0 || err != nil, blindSpots: tracker.BlindSpots{Started: now}}
	return nil
}

// maxEntries is far more than compaction lets a journal have. It keeps one stray
// key from making a start take for ever.
const maxEntries = 1 << 22

// findEntries stands in for a lost head, where the storage can list its keys.
func (j *Journal) findEntries(ctx context.Context) (first, next uint64, err error) {
	walker, canWalk := j.client.(storage.Walker)
	if !canWalk {
		return 0, 0, nil
	}
	first = math.MaxUint64
	err = walker.Walk(ctx, func(key string, _ []byte) ([]*storage.Operation, error) {
		if number, isEntry := entryNumber(key); isEntry {
			first, next = min(first, number), max(next, number+1)
		}
		return nil, nil
	})
	first = min(first, next)
	return first, min(next, first+maxEntries), err
}
