package runlogs

import (
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/connector/internal/seen"
	"github.com/runfailure/runfailure/connector/runlogs/internal/metadata"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

const eventName = wire.Prefix + "verdict"

// batch is one request of log records.
type batch struct {
	logs     plog.Logs
	verdicts map[seen.Verdict]bool

	version    string
	byResource map[pcommon.Resource]plog.LogRecordSlice
}

func newBatch(version string) *batch {
	return &batch{
		logs: plog.NewLogs(), version: version,
		byResource: map[pcommon.Resource]plog.LogRecordSlice{}, verdicts: map[seen.Verdict]bool{},
	}
}

func (b *batch) add(id seen.Verdict, resource pcommon.Resource, span ptrace.Span, r *report.Report, now time.Time) {
	if b.verdicts[id] {
		return
	}
	b.verdicts[id] = true

	record := b.recordsOf(resource).AppendEmpty()
	record.SetEventName(eventName)
	// Not the run's own time: log backends drop old records, and a revision must sort after what it revises.
	record.SetTimestamp(pcommon.NewTimestampFromTime(now))
	record.SetObservedTimestamp(record.Timestamp())
	record.SetTraceID(span.TraceID())
	record.SetSpanID(span.SpanID())
	record.SetFlags(plog.LogRecordFlags(span.Flags() & traceFlags))
	number, text := severity(r.Verdict)
	record.SetSeverityNumber(number)
	record.SetSeverityText(text)
	record.Body().SetStr(r.Summary)
	span.Attributes().CopyTo(record.Attributes())
}

// traceFlags are the W3C flags, which a span's flags and a record's have in common.
const traceFlags = 0xff

func (b *batch) recordsOf(resource pcommon.Resource) plog.LogRecordSlice {
	records, ok := b.byResource[resource]
	if !ok {
		logs := b.logs.ResourceLogs().AppendEmpty()
		resource.CopyTo(logs.Resource())
		scope := logs.ScopeLogs().AppendEmpty()
		scope.Scope().SetName(metadata.ScopeName)
		scope.Scope().SetVersion(b.version)
		records = scope.LogRecords()
		b.byResource[resource] = records
	}
	return records
}

func severity(verdict vocab.Verdict) (plog.SeverityNumber, string) {
	switch verdict {
	case vocab.VerdictFailed:
		return plog.SeverityNumberError, "ERROR"
	case vocab.VerdictUnknown, vocab.VerdictDegraded, vocab.VerdictNone:
		return plog.SeverityNumberWarn, "WARN"
	default:
		return plog.SeverityNumberInfo, "INFO"
	}
}
