package journal

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/runfailure/runfailure/internal/state/gaps"
	"github.com/runfailure/runfailure/internal/state/outbox"
	"github.com/runfailure/runfailure/internal/state/tracker"
)

// ErrSuspended is returned for writes between a failure and the next compaction.
var ErrSuspended = errors.New("the journal is suspended after a failed write")

// State is all that a journal stores.
type State struct {
	Runs    *tracker.Tracker
	Gaps    *gaps.Gaps
	Pending *outbox.Outbox
}

// Journal stores one State. Append is safe for
// concurrent use; the other methods belong to the tracker's upkeep.
type Journal struct {
	client storage.Client
	state  State

	// mu keeps entries in the order of their numbers. The storage is serial anyway.
	mu        sync.Mutex
	head      head
	bytes     int64
	suspended bool
}

// Append stores an entry with one write.
func (j *Journal) Append(ctx context.Context, entry *Entry) error {
	if entry.Size() == 0 {
		return nil
	}
	value := frame(entry.coder.Bytes())
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.suspended {
		return ErrSuspended
	}
	next := j.head
	next.next++
	if err := j.write(ctx, next, storage.SetOperation(entryKey(j.head.next), value)); err != nil {
		return err
	}
	j.bytes += int64(len(value))
	return nil
}

// write stores a head along with other operations. It needs mu.
func (j *Journal) write(ctx context.Context, next head, ops ...*storage.Operation) error {
	// A sender that hangs up must not look like a failing disk.
	ctx = context.WithoutCancel(ctx)
	err := j.client.Batch(ctx, append(ops, storage.SetOperation(headKey, next.value()))...)
	if err == nil {
		j.head = next
		return nil
	}
	// The next start must learn that something is missing. A full store may
	// refuse even a small write, and still allow a delete.
	j.suspended, j.head.gap = true, true
	if j.client.Set(ctx, headKey, j.head.value()) != nil {
		err = errors.Join(err, j.client.Delete(ctx, headKey))
	}
	return fmt.Errorf("writing the journal: %w", err)
}

// Incomplete reports whether a write has failed since the last compaction.
func (j *Journal) Incomplete() bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.head.gap
}

// Close releases the storage.
func (j *Journal) Close(ctx context.Context) error { return j.client.Close(ctx) }
