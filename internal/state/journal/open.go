package journal

import (
	"context"
	"errors"
	"fmt"
	"math"

	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/state/gaps"
)

// Open replays a journal into an empty State. Damage is no error:
// the runs that it may have touched are marked, and the journal is Incomplete
// until it is compacted. A journal of a later version is an error, and is left as it is.
func Open(ctx context.Context, client storage.Client, state State, now record.Time) (*Journal, error) {
	j := &Journal{client: client, state: state}
	if err := j.readHead(ctx, now); err != nil {
		return nil, err
	}
	replayer, damaged := newReplayer(state), false
	for number := j.head.first; number < j.head.next; number++ {
		value, err := j.read(ctx, entryKey(number))
		if err == nil && replayer.replay(value.coder, value.version) != nil {
			err = errDamaged
		}
		if err != nil && !errors.Is(err, errDamaged) {
			return nil, err
		}
		if j.bytes += int64(value.size); err != nil {
			damaged = true
			replayer.runs.Gap()
		}
	}
	if j.head.overflowed {
		j.head.blindSpots.Damaged, j.head.overflowed = now, false
	}
	// A disk that fails now may have failed before, too badly to say so.
	if j.head.gap || j.write(ctx, j.head) != nil {
		damaged = true
		replayer.runs.Gap()
	}
	if damaged {
		j.head.gap, j.head.blindSpots.Damaged = true, now
	}
	state.Gaps.BlindSpots = j.head.blindSpots
	if replayer.runs.Finish(now) && !damaged {
		// A failure leaves the journal Incomplete, for upkeep to try again.
		_ = j.Compact(ctx)
	}
	return j, nil
}

// storedValue is a head or an entry, ready to be read.
type storedValue struct {
	coder   *codec.Coder
	version byte
	size    int
}

// read counts a value that is missing or that the storage cannot give as damaged.
func (j *Journal) read(ctx context.Context, key string) (storedValue, error) {
	framed, err := j.client.Get(ctx, key)
	if ctx.Err() != nil {
		return storedValue{}, ctx.Err()
	}
	if err != nil {
		return storedValue{}, fmt.Errorf("%w: %w", errDamaged, err)
	}
	c, version, err := unframe(framed)
	return storedValue{c, version, len(framed)}, err
}

func (j *Journal) readHead(ctx context.Context, now record.Time) error {
	value, err := j.read(ctx, headKey)
	if err == nil {
		if j.head.code(value.coder); value.coder.Err() == nil {
			return nil
		}
	} else if !errors.Is(err, errDamaged) {
		return err
	}
	first, next, err := j.findEntries(ctx)
	j.head = head{first: first, next: next, gap: value.size > 0 || next > 0 || err != nil, blindSpots: gaps.BlindSpots{Started: now}}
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
