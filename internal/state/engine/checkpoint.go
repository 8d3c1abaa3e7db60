package engine

import (
	"context"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/tracker"
)

// Ask drops a checkpoint if too many wait. Its agent then gets no answer, as when the collector is away.
func (b *batch) Ask(q record.Question) {
	e := b.engine
	if !b.admit() || !e.offline && e.runs.Questions() >= tracker.MaxQuestions {
		b.unjudged++
		return
	}
	// The span that would show that the run began before a gap has not ended yet.
	if q.Since != 0 {
		q.Span.Loss = b.horizon.Loss(&record.Record{Start: q.Since, End: q.Span.End})
	}
	q.Partitioned = b.position.Topic != ""
	e.runs.Ask(b.tenant, q, b.now)
}

// Asked fires when Answer may have work to do.
func (e *Engine) Asked() <-chan struct{} { return e.asked }

func (e *Engine) wakeForQuestions() {
	if e.runs.Questions() == 0 {
		return
	}
	select {
	case e.asked <- struct{}{}:
	default:
	}
}

// Answer answers the checkpoints that need wait no longer.
func (e *Engine) Answer(ctx context.Context) {
	if e.lock(ctx) != nil {
		return
	}
	defer e.unlock()
	e.answer(ctx)
}

func (e *Engine) answer(ctx context.Context) {
	before := e.runs.Questions()
	if before == 0 {
		return
	}
	if e.apply(ctx, e.runs.Answer(e.flow.Now())); e.runs.Questions() < before {
		e.wakeForQuestions()
	}
}
