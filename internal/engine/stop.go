package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/runfailure/runfailure/internal/tracker"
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
	if e.offline {
		return e.drain(ctx, e.runs.EndOfInput())
	}
	if e.journal == nil {
		return e.drain(ctx, e.runs.Stop(e.flow.Now()))
	}

	e.deliver(ctx)
	var err error
	if e.tendJournal(ctx); e.journal.Incomplete() {
		err = e.drain(ctx, e.runs.Stop(e.flow.Now()))
	}
	return errors.Join(err, e.journal.Close(ctx))
}

// drain delivers all verdicts, or counts those that it could not.
func (e *Engine) drain(ctx context.Context, work iter.Seq[*tracker.Changes]) error {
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
	if dropped == 0 {
		return nil
	}
	e.settings.Monitor.VerdictsDropped(ctx, dropped, refusal)
	return fmt.Errorf("%d verdicts were not delivered before the stop: %w", dropped, refusal)
}
