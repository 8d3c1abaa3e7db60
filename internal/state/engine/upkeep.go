package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/state/journal"
	"github.com/runfailure/runfailure/internal/state/tracker"
)

var errDamagedJournal = errors.New("the journal is damaged or incomplete: runs that it may have held will be unknown (evidence_lost)")

// Interval is how often Upkeep should be called.
func (e *Engine) Interval() time.Duration {
	s := &e.settings.Tracker
	return max(10*time.Millisecond, min(time.Second, s.Grace/5, s.OrphanGrace/5, s.IdleTimeout/5))
}

// lock gives up only if it would have to wait, so that a stop that is out of time still cleans up.
func (e *Engine) lock(ctx context.Context) error {
	select {
	case e.upkeep <- struct{}{}:
		return nil
	default:
	}
	select {
	case e.upkeep <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *Engine) unlock() { <-e.upkeep }

// Upkeep retries refused verdicts, fires the timers that are due, and keeps the
// memory and the journal within bounds.
func (e *Engine) Upkeep(ctx context.Context) {
	if e.lock(ctx) != nil {
		return
	}
	defer e.unlock()
	e.deliver(ctx)
	e.answer(ctx)
	e.gaps.Tenants.Release(e.runs.Tenants)
	e.apply(ctx, e.runs.Sweep(e.flow.Now()))
	e.evict(ctx)
	e.tendJournal(ctx)
}

// makeRoom holds a request back while memory is over the limit. It fails only
// when the verdicts that would free memory cannot be delivered.
func (e *Engine) makeRoom(ctx context.Context) error {
	if e.offline || !e.runs.OverLimit() {
		return nil
	}
	if err := e.lock(ctx); err != nil {
		return err
	}
	defer e.unlock()
	// Verdicts are not the sender's: they take neither its metadata nor its credentials.
	own, cancel := context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()

	e.deliver(own)
	e.evict(own)
	if e.runs.OverLimit() && e.pending.Full() {
		return fmt.Errorf("run_failure is at memory_limit_mib, and its verdicts are refused: %w", e.deliveryRefusal)
	}
	return nil
}

func (e *Engine) evict(ctx context.Context) {
	// The remnants that one pass leaves take room too.
	for pass := 0; pass < 4 && e.runs.OverLimit(); pass++ {
		e.apply(ctx, e.runs.Evict(e.flow.Now()))
	}
}

// apply stores and sends the tracker's changes, for as long as the outbox has
// room. Runs that it does not reach stay open, so no verdict is lost.
func (e *Engine) apply(ctx context.Context, work iter.Seq[*tracker.Changes]) {
	if e.pending.Full() {
		return
	}
	for changes := range work {
		e.commit(ctx, changes)
		if e.deliver(ctx); e.pending.Full() || ctx.Err() != nil {
			return
		}
	}
}

// commit stores verdicts before they are sent, so that a crash can repeat one but not change it.
func (e *Engine) commit(ctx context.Context, changes *tracker.Changes) {
	e.settings.Monitor.Changed(ctx, changes)
	parcels := e.pending.Add(changes.Verdicts)
	if e.journal != nil {
		e.entry.Reset()
		e.entry.Time(e.runs.Time())
		e.entry.Changes(changes, parcels)
		e.store(ctx, &e.entry)
	}
}

func (e *Engine) deliver(ctx context.Context) {
	if e.pending.Verdicts() == 0 {
		return
	}
	if !e.delivery.due(e.settings.Clock.Now()) {
		e.pending.Shelve()
		return
	}
	receipt := e.pending.Deliver(ctx, e.forward)
	e.deliveryRefusal = receipt.Refusal
	if e.delivery.note(e.settings.Clock.Now(), receipt.Refusal) {
		e.settings.Monitor.VerdictsRefused(receipt.Refusal)
	}
	if receipt.Dropped > 0 {
		e.settings.Monitor.VerdictsDropped(ctx, receipt.Dropped, receipt.Rejection)
	}
	if e.journal != nil {
		e.entry.Reset()
		e.entry.Delivered(receipt.Done)
		e.store(ctx, &e.entry)
	}
}

func (e *Engine) forward(ctx context.Context, verdicts ptrace.Traces) error {
	e.flow.Begin()
	err := e.settings.Next.ConsumeTraces(ctx, verdicts)
	if err == nil {
		e.flow.End(accepted)
	} else {
		e.flow.End(inconclusive)
	}
	return err
}

// store never fails a request: spans matter more than the journal.
func (e *Engine) store(ctx context.Context, entry *journal.Entry) {
	if e.journal == nil {
		return
	}
	if err := e.journal.Append(ctx, entry); err != nil {
		e.settings.Monitor.JournalFailed(ctx, err)
	}
}

func (e *Engine) tendJournal(ctx context.Context) {
	if e.journal == nil || !e.repair.due(e.settings.Clock.Now()) {
		return
	}
	var err error
	if e.journal.Incomplete() || e.journal.Overgrown() {
		err = e.journal.Compact(ctx)
	}
	e.repair.note(e.settings.Clock.Now(), err)
	if err != nil {
		e.settings.Monitor.JournalFailed(ctx, err)
	} else {
		e.settings.Monitor.JournalRecovered()
	}
}
