package agenttest

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Capture is the requests that a real agent sent.
type Capture struct {
	Traces []ptrace.Traces
	Logs   []plog.Logs
}

// ReadCapture reads a .otlp.jsonl file, and the .logs.jsonl beside it if there is one.
func ReadCapture(path string) (c Capture, err error) {
	if c.Traces, err = readLines(path, new(ptrace.JSONUnmarshaler).UnmarshalTraces); err != nil {
		return c, err
	}
	c.Logs, err = readLines(strings.TrimSuffix(path, ".otlp.jsonl")+".logs.jsonl", new(plog.JSONUnmarshaler).UnmarshalLogs)
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	}
	return c, err
}

func readLines[T any](path string, parse func([]byte) (T, error)) (requests []T, err error) {
	text, err := os.ReadFile(path)
	for line := range bytes.Lines(text) {
		request, err := parse(line)
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	return requests, err
}

// Item is one span or one log record, as a capture of its own.
type Item struct {
	Capture
	// At is when it could first have been sent.
	At pcommon.Timestamp
}

// Span is the item, if it is one.
func (i Item) Span() ptrace.Span {
	return i.Traces[0].ResourceSpans().At(0).ScopeSpans().At(0).Spans().At(0)
}

// Log is the item, if it is a log record.
func (i Item) Log() plog.LogRecord {
	return i.Logs[0].ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0)
}

// Items takes a capture apart, in order of time.
func (c Capture) Items() (items []Item) {
	for _, traces := range c.Traces {
		for _, resource := range traces.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					one := ptrace.NewTraces()
					into := one.ResourceSpans().AppendEmpty()
					resource.Resource().CopyTo(into.Resource())
					scope.Scope().CopyTo(into.ScopeSpans().AppendEmpty().Scope())
					span.CopyTo(into.ScopeSpans().At(0).Spans().AppendEmpty())
					items = append(items, Item{Capture{Traces: []ptrace.Traces{one}}, span.EndTimestamp()})
				}
			}
		}
	}
	for _, logs := range c.Logs {
		for _, resource := range logs.ResourceLogs().All() {
			for _, scope := range resource.ScopeLogs().All() {
				for _, log := range scope.LogRecords().All() {
					one := plog.NewLogs()
					into := one.ResourceLogs().AppendEmpty()
					resource.Resource().CopyTo(into.Resource())
					scope.Scope().CopyTo(into.ScopeLogs().AppendEmpty().Scope())
					log.CopyTo(into.ScopeLogs().At(0).LogRecords().AppendEmpty())
					items = append(items, Item{Capture{Logs: []plog.Logs{one}}, log.ObservedTimestamp()})
				}
			}
		}
	}
	slices.SortStableFunc(items, func(a, b Item) int { return cmp.Compare(a.At, b.At) })
	return items
}

// Merge copies items into one request of each signal.
func Merge(items []Item) Capture {
	traces, logs := ptrace.NewTraces(), plog.NewLogs()
	for _, item := range items {
		for _, one := range item.Traces {
			one.ResourceSpans().At(0).CopyTo(traces.ResourceSpans().AppendEmpty())
		}
		for _, one := range item.Logs {
			one.ResourceLogs().At(0).CopyTo(logs.ResourceLogs().AppendEmpty())
		}
	}
	return Capture{[]ptrace.Traces{traces}, []plog.Logs{logs}}
}
