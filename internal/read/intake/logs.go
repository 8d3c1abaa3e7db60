package intake

import (
	"context"
	"encoding/binary"

	"github.com/zeebo/xxh3"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/expr"
)

// ReadLogs gives sink a record for each log record that a dialect knows. It changes nothing.
func (r *Reader) ReadLogs(ctx context.Context, logs plog.Logs, sink Sink) {
	w := r.workers.Get().(*worker)
	for _, resource := range logs.ResourceLogs().All() {
		var from *origin
		for _, scope := range resource.ScopeLogs().All() {
			for _, log := range scope.LogRecords().All() {
				if obs := w.dialects.ReadLog(scope.Scope(), log); obs != nil && w.fillFromLog(ctx, log, obs) {
					if from == nil {
						from = w.known.get(resource.Resource())
					}
					w.record.Service, w.record.Version = from.service, from.version
					sink.Keep(&w.record)
				}
			}
		}
	}
	w.record = record.Record{}
	w.calls.Release()
	r.workers.Put(w)
}

// fillFromLog sets the record to what a log record says, and reports whether anything could lead it to a span.
func (w *worker) fillFromLog(ctx context.Context, log plog.LogRecord, obs *dialect.Observation) bool {
	if log.TraceID().IsEmpty() && obs.Conversation == "" {
		return false
	}
	w.fill(ctx, expr.Span{}, obs, &inputs{})
	rec := &w.record
	if rec.Logged, rec.End = true, record.Time(log.Timestamp()); rec.End == 0 {
		rec.End = record.Time(log.ObservedTimestamp())
	}
	rec.Start = rec.End - min(rec.End, record.Time(obs.Duration))
	if rec.Trace = vocab.TraceID(log.TraceID()); !rec.Trace.IsZero() {
		rec.Parent = vocab.SpanID(log.SpanID())
	}
	sum := w.digest(rec)
	binary.BigEndian.PutUint64(rec.ID[:], max(sum.Lo, 1))
	if rec.Trace.IsZero() {
		rec.Trace, rec.InSession = sum.Bytes(), true
	}
	return true
}

// digest is the same each time that a log record is sent, and tells it from others of the same moment.
func (w *worker) digest(rec *record.Record) xxh3.Uint128 {
	seed := append(append(w.seed[:0], rec.Conversation...), rec.Parent[:]...)
	add := func(name string, numbers ...record.Hash) {
		seed = append(seed, name...)
		for _, n := range numbers {
			seed = binary.LittleEndian.AppendUint64(seed, uint64(n))
		}
	}
	addAction := func(a *record.Action) { add(a.Called, a.CallID, a.Identity) }
	add(rec.Result.Outcome.String(), record.Hash(rec.Start), record.Hash(rec.End), rec.Turn.ID, record.Hash(rec.Turn.Part), record.Hash(rec.LLM.Said))
	addAction(&rec.Tool.Action)
	for i := range rec.LLM.Requests {
		addAction(&rec.LLM.Requests[i].Action)
	}
	for i := range rec.Answers {
		add(rec.Answers[i].Called, rec.Answers[i].CallID)
		add(rec.Answers[i].Outcome.String())
	}
	w.seed = seed
	return xxh3.Hash128(seed)
}
