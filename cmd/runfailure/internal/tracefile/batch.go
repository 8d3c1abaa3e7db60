package tracefile

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// batch is spans or log records in the making. Only its last resource and scope can grow.
type batch interface {
	nextResource() resourceEntry
	nextScope() scopeEntry
	// readItem adds the span or log record that comes next in the text.
	// It is headless if neither a resource nor a scope has come before it.
	readItem(j *jsonDecoder, headless bool) (bytes int, err error)
	// flush hands over what there is, and starts empty.
	flush(d *decoder)
}

type resourceEntry interface {
	Resource() pcommon.Resource
	SetSchemaUrl(string)
}

type scopeEntry interface {
	Scope() pcommon.InstrumentationScope
	SetSchemaUrl(string)
}

type spanBatch struct {
	traces   ptrace.Traces
	resource ptrace.ResourceSpans
	scope    ptrace.ScopeSpans
}

func (b *spanBatch) nextResource() resourceEntry {
	b.resource = b.traces.ResourceSpans().AppendEmpty()
	return b.resource
}

func (b *spanBatch) nextScope() scopeEntry {
	b.scope = b.resource.ScopeSpans().AppendEmpty()
	return b.scope
}

func (b *spanBatch) readItem(j *jsonDecoder, headless bool) (int, error) {
	return spanEnvelope.read(j, func(read ptrace.ResourceSpans) {
		spans := read.ScopeSpans().At(0).Spans()
		if headless {
			// So comes Phoenix's download as OTLP.
			undoPhoenix(spans.At(0))
		}
		spans.MoveAndAppendTo(b.scope.Spans())
	})
}

func (b *spanBatch) flush(d *decoder) {
	d.emit(b.traces)
	b.traces = ptrace.NewTraces()
}

type logBatch struct {
	logs     plog.Logs
	resource plog.ResourceLogs
	scope    plog.ScopeLogs
}

func (b *logBatch) nextResource() resourceEntry {
	b.resource = b.logs.ResourceLogs().AppendEmpty()
	return b.resource
}

func (b *logBatch) nextScope() scopeEntry {
	b.scope = b.resource.ScopeLogs().AppendEmpty()
	return b.scope
}

func (b *logBatch) readItem(j *jsonDecoder, _ bool) (int, error) {
	return logEnvelope.read(j, func(read plog.ResourceLogs) {
		read.ScopeLogs().At(0).LogRecords().MoveAndAppendTo(b.scope.LogRecords())
	})
}

func (b *logBatch) flush(d *decoder) {
	d.emitLogs(b.logs)
	b.logs = plog.NewLogs()
}
