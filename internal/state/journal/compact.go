package journal

import (
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/collector/extension/xextension/storage"
)

const (
	// The journal is compacted at this multiple of the state in memory, plus the slack.
	growth = 2
	slack  = 1 << 20

	snapshotEntrySize = 128 << 10
)

// Overgrown reports whether most of the journal is about state that is gone.
func (j *Journal) Overgrown() bool {
	live := j.state.Runs.Memory() + j.state.Pending.Bytes()
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.bytes > growth*live+slack
}

// Compact replaces all entries with a snapshot of the present state, which also
// makes up for failed writes. Spans keep flowing meanwhile.
func (j *Journal) Compact(ctx context.Context) error {
	err := j.rewrite(ctx)
	if err == nil || ctx.Err() != nil {
		return err
	}
	// The old entries may be what fills the store. They have a gap by now, so
	// none of their runs could be cleared from them.
	if discardErr := j.discard(ctx); discardErr != nil {
		return errors.Join(err, discardErr)
	}
	return j.rewrite(ctx)
}

func (j *Journal) rewrite(ctx context.Context) error {
	j.mu.Lock()
	cut, obsolete := j.head.next, j.bytes
	j.suspended = false
	j.mu.Unlock()

	if err := j.appendSnapshot(ctx); err != nil {
		return err
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	if j.suspended {
		return ErrSuspended
	}
	next := j.head
	next.first, next.gap = cut, false
	if err := j.write(ctx, next, j.deletesBefore(cut)...); err != nil {
		return err
	}
	j.bytes -= obsolete
	return nil
}

// appendSnapshot misses nothing: a record is in the tracker before it is in an
// entry, so one that the snapshot does not see is in an entry after the cut.
func (j *Journal) appendSnapshot(ctx context.Context) error {
	var entry Entry
	flushAt := func(size int) error {
		if entry.Size() < size {
			return nil
		}
		defer entry.Reset()
		return errors.Join(ctx.Err(), j.Append(ctx, &entry))
	}
	entry.Time(j.state.Runs.Time())
	for state := range j.state.Runs.Snapshot() {
		state.Code(entry.begin(opState))
		if err := flushAt(snapshotEntrySize); err != nil {
			return err
		}
	}
	// After the traces, or their tenants would seem to have been admitted since.
	if at := j.state.Gaps.Tenants.LastTurnedAway(); at != 0 {
		entry.TurnedAway(at)
	}
	for _, admission := range j.state.Gaps.Tenants.LateAdmissions() {
		admission.Code(entry.begin(opLateAdmission))
	}
	for _, position := range j.state.Gaps.Partitions.Positions() {
		entry.Position(position)
	}
	j.state.Runs.Forgotten().Write(entry.begin(opForgottenSet))
	for _, parcel := range j.state.Pending.Parcels() {
		parcel.Code(entry.begin(opParcel))
		if err := flushAt(snapshotEntrySize); err != nil {
			return err
		}
	}
	return flushAt(0)
}

// discard deletes every entry. The deletes go alone, since a full store may
// refuse any batch that sets something.
func (j *Journal) discard(ctx context.Context) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.client.Batch(ctx, j.deletesBefore(j.head.next)...); err != nil {
		return fmt.Errorf("emptying the journal: %w", err)
	}
	j.head.first, j.bytes = j.head.next, 0
	return nil
}

func (j *Journal) deletesBefore(cut uint64) []*storage.Operation {
	var deletes []*storage.Operation
	for number := j.head.first; number < cut; number++ {
		deletes = append(deletes, storage.DeleteOperation(entryKey(number)))
	}
	return deletes
}
