package engine

import (
	"context"
	"sync"
	"time"

	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/gaps"
	"github.com/runfailure/runfailure/internal/state/journal"
	"github.com/runfailure/runfailure/internal/state/tracker"
	"github.com/runfailure/runfailure/internal/wire"
)

// ConsumeTraces reads a batch, stores what it left behind, and passes it on. An
// error from downstream goes back to the sender, whose retry counts nothing twice.
func (e *Engine) ConsumeTraces(ctx context.Context, traces ptrace.Traces) error {
	if err := e.makeRoom(ctx); err != nil {
		e.flow.Begin()
		e.flow.End(refused)
		return err
	}
	e.ingest(ctx, func(b *batch) {
		// The store and the connectors go by the span, so no sender may name another tenant in it.
		if b.tenant != "" {
			wire.SetTenant(traces, string(b.tenant))
		}
		e.settings.Reader.Read(ctx, traces, b)
	})

	e.flow.Begin()
	err := e.settings.Next.ConsumeTraces(ctx, traces)
	switch {
	case err == nil:
		e.flow.End(accepted)
		// Should this fail, the next request is refused, or the next upkeep succeeds.
		_ = e.makeRoom(ctx)
	case consumererror.IsPermanent(err):
		e.flow.End(inconclusive)
	default:
		e.flow.End(refused)
	}
	return err
}

// ConsumeLogs is KeepLogs within the memory limit. It may send verdicts, but not the
// logs: those are for their own pipeline, whose stalls do not stop the timers.
func (e *Engine) ConsumeLogs(ctx context.Context, logs plog.Logs) error {
	if err := e.makeRoom(ctx); err != nil {
		return err
	}
	e.KeepLogs(ctx, logs)
	return nil
}

// KeepLogs reads a batch of logs and stores what it left behind. It sends nothing,
// so it may also be called while the traces pipeline is not running.
func (e *Engine) KeepLogs(ctx context.Context, logs plog.Logs) {
	e.ingest(ctx, func(b *batch) { e.settings.Reader.ReadLogs(ctx, logs, b) })
}

func (e *Engine) ingest(ctx context.Context, read func(*batch)) {
	b := batches.Get().(*batch)
	defer b.release()
	b.engine, b.tenant, b.now = e, tenant.FromContext(ctx, e.settings.MetadataKeys), e.flow.Now()
	b.followPartition(ctx)
	read(b)
	e.store(ctx, &b.entry)
	e.wakeForQuestions()
	if b.late > 0 {
		e.settings.Monitor.LateSpans(ctx, b.late)
	}
	if b.unjudged > 0 {
		e.settings.Monitor.UnjudgedSpans(ctx, b.unjudged)
	}
}

// batch is the intake.Sink of one request.
type batch struct {
	engine *Engine
	tenant tenant.ID
	now    time.Duration
	entry  journal.Entry
	// position is zero unless the request is from Kafka.
	position gaps.Position
	horizon  gaps.Horizon

	// A tenant takes up a place only once it sends an agent span.
	asked, admitted bool
	late, unjudged  int
}

var batches = sync.Pool{New: func() any { return &batch{} }}

const maxPooledEntry = 256 << 10

func (b *batch) release() {
	if b.entry.Size() <= maxPooledEntry {
		b.entry.Reset()
		*b = batch{entry: b.entry}
		batches.Put(b)
	}
}

func (b *batch) Tracked(trace vocab.TraceID) bool {
	return b.engine.runs.Tracked(tracker.Key{Tenant: b.tenant, Trace: trace})
}

func (b *batch) Keep(r *record.Record) {
	if !b.admit() {
		b.unjudged++
		return
	}
	r.Loss = b.horizon.Loss(r)
	r.SetRules(b.engine.settings.Tracker.Rules)
	life, late := b.engine.runs.Keep(b.tenant, r, b.now)
	if late {
		b.late++
	}
	// Resends are stored too: the first copy's write may still be under way.
	if b.engine.journal != nil {
		b.entry.Record(tracker.Ref{Key: tracker.Key{Tenant: b.tenant, Trace: r.Trace}, Life: life}, r)
	}
}

// admit reports whether the tenant has a place. If not it leaves a mark, so that
// the tenant's runs do not look whole if it gets one later.
func (b *batch) admit() bool {
	if b.asked {
		return b.admitted
	}
	e := b.engine
	if b.asked, b.admitted = true, e.gaps.Tenants.Admit(b.tenant); b.admitted {
		// No run that was open at the damage outlives max_run_duration.
		if b.horizon = e.gaps.Horizon(b.tenant, b.position); b.now-e.restoredAt >= e.settings.Tracker.MaxRunDuration {
			b.horizon.Damaged = 0
		}
		return true
	}
	now := e.wallTime()
	e.gaps.Tenants.TurnedAway(now)
	if e.journal != nil {
		b.entry.TurnedAway(now)
	}
	return false
}
