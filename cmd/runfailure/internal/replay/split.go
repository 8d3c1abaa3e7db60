package replay

import (
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// splitOff leaves the first n spans in traces and returns the others.
func splitOff(traces ptrace.Traces, n int) ptrace.Traces {
	rest := ptrace.NewTraces()
	traces.CopyTo(rest)
	keepSpans(traces, func(index int) bool { return index < n })
	keepSpans(rest, func(index int) bool { return index >= n })
	return rest
}

func keepSpans(traces ptrace.Traces, keep func(index int) bool) {
	index := -1
	traces.ResourceSpans().RemoveIf(func(resource ptrace.ResourceSpans) bool {
		resource.ScopeSpans().RemoveIf(func(scope ptrace.ScopeSpans) bool {
			scope.Spans().RemoveIf(func(ptrace.Span) bool { index++; return !keep(index) })
			return scope.Spans().Len() == 0
		})
		return resource.ScopeSpans().Len() == 0
	})
}

// splitOffLogs leaves the first n records in logs and returns the others.
func splitOffLogs(logs plog.Logs, n int) plog.Logs {
	rest := plog.NewLogs()
	logs.CopyTo(rest)
	keepRecords(logs, func(index int) bool { return index < n })
	keepRecords(rest, func(index int) bool { return index >= n })
	return rest
}

func keepRecords(logs plog.Logs, keep func(index int) bool) {
	index := -1
	logs.ResourceLogs().RemoveIf(func(resource plog.ResourceLogs) bool {
		resource.ScopeLogs().RemoveIf(func(scope plog.ScopeLogs) bool {
			scope.LogRecords().RemoveIf(func(plog.LogRecord) bool { index++; return !keep(index) })
			return scope.LogRecords().Len() == 0
		})
		return resource.ScopeLogs().Len() == 0
	})
}
