package intake

import (
	"context"
	"encoding/binary"

	"github.com/zeebo/xxh3"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/expr"
	"github.com/runfailure/runfailure/internal/read/label"
	"github.com/runfailure/runfailure/internal/wire"
)

// maxTraceState is the length up to which W3C Trace Context asks that a trace state be passed on.
const maxTraceState = 512

// maxRetries bounds the calls that one span can add to its run.
const maxRetries = 16

// worker reads one batch at a time, in memory that it reuses.
type worker struct {
	*Reader
	dialects dialect.Reader
	calls    *classify.Worker

	record record.Record
	seed   []byte
	// origins has an entry for each resource of the batch, which is nil until a record needs it.
	origins []*origin
	known   knownOrigins
	// plain lists the spans that matter only if their trace turns out to be tracked.
	plain []place
	// asking lists the spans that ask for a checkpoint.
	asking []place
}

// place is where a span is in its batch.
type place struct {
	resource, scope, span int32
	ignored               bool
}

func (at place) in(resources ptrace.ResourceSpansSlice) expr.Span {
	resource := resources.At(int(at.resource))
	scope := resource.ScopeSpans().At(int(at.scope))
	return expr.Span{Resource: resource, Scope: scope, Span: scope.Spans().At(int(at.span))}
}

func (w *worker) readBatch(ctx context.Context, traces ptrace.Traces, sink Sink) {
	resources := traces.ResourceSpans()
	w.origins = append(w.origins[:0], make([]*origin, resources.Len())...)
	w.plain, w.asking = w.plain[:0], w.asking[:0]
	for i := range resources.Len() {
		resource := resources.At(i)
		for j := range resource.ScopeSpans().Len() {
			scope := resource.ScopeSpans().At(j)
			spans := scope.Spans()
			for k := range spans.Len() {
				at := place{resource: int32(i), scope: int32(j), span: int32(k)}
				w.readSpan(ctx, expr.Span{Resource: resource, Scope: scope, Span: spans.At(k)}, at, sink)
			}
		}
	}
	w.readPlainSpans(ctx, resources, sink)
	for _, at := range w.asking {
		w.ask(ctx, at.in(resources), at, sink)
	}
	w.record = record.Record{}
	w.calls.Release()
	clear(w.origins)
}

func (w *worker) readSpan(ctx context.Context, span expr.Span, at place, sink Sink) {
	if wire.IsVerdict(span.Span) {
		return
	}
	obs := w.dialects.Read(span.Scope.Scope(), span.Span)
	var in inputs
	if w.dialects.HasInputs() {
		in = readInputs(span.Span.Attributes())
	}
	if obs.Kind.IsBackground() && in.stated.Target != "" {
		obs.Kind, obs.Call.Tool = record.KindTool, span.Span.Name()
	}
	isPlain := obs.Kind == record.KindPlain && !in.present
	at.ignored = !isPlain && w.ignore.Any(ctx, span)
	if in.asks {
		w.asking = append(w.asking, at)
		at.ignored = at.ignored || obs.Kind.IsBackground()
	}
	switch {
	case at.ignored && obs.Kind == record.KindTool:
		w.fill(ctx, span, &dialect.Observation{Kind: obs.Kind, Call: obs.Call}, &inputs{runID: in.runID})
		w.record.Kind, w.record.Result = record.KindIgnoredTool, record.Result{Outcome: vocab.OutcomeOK}
	case at.ignored || isPlain:
		w.plain = append(w.plain, at)
		return
	default:
		w.fill(ctx, span, obs, &in)
		w.enrich(span.Span)
	}
	w.keep(span, at, sink)
}

func (w *worker) readPlainSpans(ctx context.Context, resources ptrace.ResourceSpansSlice, sink Sink) {
	var (
		trace   vocab.TraceID
		tracked bool
	)
	for _, at := range w.plain {
		span := at.in(resources)
		if id := vocab.TraceID(span.Span.TraceID()); id != trace {
			trace, tracked = id, !id.IsZero() && sink.Tracked(id)
		}
		switch {
		case !tracked:
			continue
		case at.ignored || w.ignore.Any(ctx, span):
			// The run id stays, since the spans below may take it from this one.
			in := inputs{runID: readInputs(span.Span.Attributes()).runID}
			w.fill(ctx, span, &dialect.Observation{}, &in)
		default:
			w.fill(ctx, span, w.dialects.Read(span.Scope.Scope(), span.Span), &inputs{})
		}
		w.keep(span, at, sink)
	}
}

// fill sets the record to what a span says.
func (w *worker) fill(ctx context.Context, span expr.Span, obs *dialect.Observation, in *inputs) {
	rec := &w.record
	*rec = record.Record{}
	rec.Kind, rec.Dialect, rec.Resumes = obs.Kind, obs.Dialect, obs.Resumes
	rec.Conversation = label.ID(obs.Conversation)
	if !w.settings.OmitAgentNames {
		rec.Agent = label.Name(obs.Agent)
	}
	if in.present {
		if rec.Kind.IsBackground() {
			rec.Kind = record.KindSignal
		}
		rec.Interaction, rec.Progress = in.interaction, in.progress
	}
	runID := in.runID
	if runID == "" {
		runID = w.runID.First(ctx, span)
	}
	rec.RunID = label.ID(runID)
	w.calls.Classify(ctx, rec, obs, in.stated, span)
	rec.Turn = record.Turn{ID: label.Hash(obs.Turn.ID), Part: obs.Turn.Part, Aside: obs.Turn.Aside}
	rec.InSession, rec.Caller = obs.InSession, obs.Caller
	rec.Tool.AwaitsLog, rec.Tool.Job, rec.Tool.Unfinished = obs.AwaitsLog, label.Hash(obs.Job), rec.Tool.Unfinished || obs.Running
	rec.LLM.Retries = uint8(min(obs.Retries, maxRetries))
	switch {
	case obs.Note && obs.Kind == record.KindTool:
		rec.Kind = record.KindToolNote
	case obs.Note:
		rec.Kind = record.KindLLMNote
	}
}

func (w *worker) keep(at expr.Span, where place, sink Sink) {
	if w.locate(at, where) {
		sink.Keep(&w.record)
	}
}

// locate adds the span's place in its trace to the record, and reports whether it has one.
func (w *worker) locate(at expr.Span, where place) bool {
	rec, span := &w.record, at.Span
	if rec.Trace = vocab.TraceID(span.TraceID()); rec.Trace.IsZero() {
		return false
	}
	rec.ID, rec.Parent = vocab.SpanID(span.SpanID()), vocab.SpanID(span.ParentSpanID())
	rec.Start, rec.End = record.Time(span.StartTimestamp()), record.Time(span.EndTimestamp())
	if rec.ID.IsZero() {
		rec.ID = standInID(rec, span.Name())
	}
	if rec.Parent == rec.ID {
		rec.Parent = vocab.SpanID{}
	}
	if rec.Start == 0 {
		rec.Start = rec.End
	}
	rec.End = max(rec.End, rec.Start)
	rec.Server, rec.Flags = span.Kind() == ptrace.SpanKindServer, span.Flags()
	if state := span.TraceState().AsRaw(); len(state) <= maxTraceState {
		rec.TraceState = state
	}
	from := w.origins[where.resource]
	if from == nil {
		from = w.known.get(at.Resource.Resource())
		w.origins[where.resource] = from
	}
	rec.Resource, rec.Service, rec.Version = from.packed, from.service, from.version
	if len(w.settings.CopyAttributes) > 0 && mayBeTop(rec) {
		rec.Copied = copyAttributes(span.Attributes(), w.settings.CopyAttributes)
	}
	return true
}

func mayBeTop(rec *record.Record) bool {
	return !rec.Kind.IsCall() && rec.Kind != record.KindIgnoredTool || rec.Parent.IsZero() || rec.HasRemoteParent()
}

// standInID is the same each time that a span without an id is sent.
func standInID(rec *record.Record, name string) (id vocab.SpanID) {
	seed := binary.LittleEndian.AppendUint64([]byte(name), uint64(rec.Start))
	seed = binary.LittleEndian.AppendUint64(seed, uint64(rec.End))
	seed = binary.LittleEndian.AppendUint64(seed, uint64(rec.Tool.Action.Identity^rec.Tool.Action.CallID))
	binary.BigEndian.PutUint64(id[:], max(xxh3.Hash(append(seed, rec.Parent[:]...)), 1))
	return id
}
