package engine

import (
	"context"
	"fmt"
	"iter"

	"github.com/runfailure/runfailure/internal/state/tracker"
)

// stopAttempts is how often a stop offers refused verdicts again, which takes about 8 seconds.
const stopAttempts = 5

// Stop leaves open runs to the journal, or else judges them all. No batch may come after it.
func (e *Engine) Stop(ctx context.Context) error {
	if err := e.lock(ctx); err != nil {
		return err
	}
	defer e.unlock()
	e.delivery, e.repair = retry{}, retry{}
	e.apply(ctx, e.runs.AnswerAll(e.flow.Now()))
	switch {
	case e.offline:
		e.drain(ctx, e.runs.EndOfInput())
	case e.journal == nil:
		e.drain(ctx, e.runs.Stop(e.flow.Now()))
	default:
		e.deliver(ctx)
		if e.tendJournal(ctx); e.journal.Incomplete() {
			e.drain(ctx, e.runs.Stop(e.flow.Now()))
		}
		return e.journal.Close(ctx)
	}
	return nil
}

// drain delivers all verdicts, or reports those that it could not. That is no
// error, as one would make a reload end the collector.
func (e *Engine) drain(ctx context.Context, work iter.Seq[*tracker.Changes]) {
	attempts, dropped := stopAttempts, 0
	var refusal error
	flush := func() {
		for e.deliver(ctx); e.pending.Verdicts() > 0 && attempts > 0 && ctx.Err() == nil; e.deliver(ctx) {
			attempts--
			select {
			case <-e.settings.Clock.After(e.delivery.wait):
			case <-ctx.Done():
			}
		}
		if left := e.pending.Discard(); left > 0 {
			dropped, refusal, e.delivery = dropped+left, e.deliveryRefusal, retry{}
		}
	}
	flush()
	for changes := range work {
		e.commit(ctx, changes)
		flush()
	}
	if dropped > 0 {
		e.settings.Monitor.VerdictsDropped(ctx, dropped, fmt.Errorf("not delivered before the stop: %w", refusal))
	}
}
