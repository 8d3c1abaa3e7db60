package load

import (
	"fmt"
	"path/filepath"
	"strconv"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

var (
	codingScenarios = []string{"clean", "clean.default", "masked_exit", "tests_fixed"}
	sessionKeys     = []string{"session.id", "conversation.id", "gen_ai.conversation.id"}
)

// Coding repeats, in turn, the spans and log records of real coding agents' runs. Dir holds a folder for each program.
func Coding(seed uint64, shape Shape, dir string) (*Load, error) {
	var source sessions
	for _, scenario := range codingScenarios {
		paths, err := filepath.Glob(filepath.Join(dir, "*", scenario+".otlp.jsonl"))
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			captured, err := agenttest.ReadCapture(path)
			if err != nil {
				return nil, fmt.Errorf("capture %s: %w", path, err)
			}
			source = append(source, newSession(captured.Items()))
		}
	}
	if len(source) == 0 {
		return nil, fmt.Errorf("found no captures of the scenarios %v", codingScenarios)
	}
	return &Load{Shape: shape, Runs: shape.Traces, rng: newRand(seed), source: source}, nil
}

// session is one run, which may be many traces.
type session struct {
	items     []agenttest.Item
	positions map[pcommon.SpanID]int
	// start becomes the run's: one that began before the collector did is not judged whole.
	start pcommon.Timestamp
}

func newSession(items []agenttest.Item) *session {
	s := &session{items, map[pcommon.SpanID]int{}, items[0].At}
	for i, item := range items {
		if len(item.Traces) > 0 {
			s.positions[item.Span().SpanID()] = i + 1
			s.start = min(s.start, item.Span().StartTimestamp())
		}
	}
	return s
}

type sessions []*session

func (all sessions) size(index int) int { return len(all[index%len(all)].items) }

// write gives each run one resource in a batch, as its own exporter would.
func (all sessions) write(batch Batch, t *trace) {
	c := copier{all[t.index%len(all)], t}
	if item := c.items[t.sent-1]; len(item.Traces) > 0 {
		c.span(item.Traces[0].ResourceSpans().At(0), batch)
	} else {
		c.log(item.Logs[0].ResourceLogs().At(0), batch)
	}
}

// copier gives a session's items the ids and times of one run of the load.
type copier struct {
	*session
	run *trace
}

func (c copier) span(from ptrace.ResourceSpans, batch Batch) {
	resource, known := batch.spansOf[c.run]
	if !known {
		resource = batch.ResourceSpans().AppendEmpty()
		batch.spansOf[c.run] = resource
		from.Resource().CopyTo(resource.Resource())
		c.rename(resource.Resource().Attributes())
	}
	scopes, scope := resource.ScopeSpans(), from.ScopeSpans().At(0)
	if scopes.Len() == 0 || scopes.At(scopes.Len()-1).Scope().Name() != scope.Scope().Name() {
		scope.Scope().CopyTo(scopes.AppendEmpty().Scope())
	}
	span := scopes.At(scopes.Len() - 1).Spans().AppendEmpty()
	scope.Spans().At(0).CopyTo(span)
	span.SetTraceID(c.traceID(span.TraceID()))
	span.SetSpanID(c.spanID(span.SpanID()))
	span.SetParentSpanID(c.spanID(span.ParentSpanID()))
	span.SetStartTimestamp(c.time(span.StartTimestamp()))
	span.SetEndTimestamp(c.time(span.EndTimestamp()))
	c.rename(span.Attributes())
}

func (c copier) log(from plog.ResourceLogs, batch Batch) {
	resource, known := batch.logsOf[c.run]
	if !known {
		resource = batch.Logs.ResourceLogs().AppendEmpty()
		batch.logsOf[c.run] = resource
		from.Resource().CopyTo(resource.Resource())
		c.rename(resource.Resource().Attributes())
	}
	scopes, scope := resource.ScopeLogs(), from.ScopeLogs().At(0)
	if scopes.Len() == 0 || scopes.At(scopes.Len()-1).Scope().Name() != scope.Scope().Name() {
		scope.Scope().CopyTo(scopes.AppendEmpty().Scope())
	}
	log := scopes.At(scopes.Len() - 1).LogRecords().AppendEmpty()
	scope.LogRecords().At(0).CopyTo(log)
	c.run.number(log)
	log.SetTraceID(c.traceID(log.TraceID()))
	log.SetSpanID(c.spanID(log.SpanID()))
	log.SetTimestamp(c.time(log.Timestamp()))
	log.SetObservedTimestamp(c.time(log.ObservedTimestamp()))
	c.rename(log.Attributes())
}

func (c copier) traceID(id pcommon.TraceID) pcommon.TraceID {
	if !id.IsEmpty() {
		copy(id[:8], c.run.id[:])
	}
	return id
}

func (c copier) spanID(id pcommon.SpanID) pcommon.SpanID {
	if position, captured := c.positions[id]; captured {
		return c.run.spanID(position)
	}
	return id
}

func (c copier) time(at pcommon.Timestamp) pcommon.Timestamp {
	if at == 0 {
		return 0
	}
	return at - c.start + c.run.start
}

func (c copier) rename(attrs pcommon.Map) {
	for _, key := range sessionKeys {
		if value, ok := attrs.Get(key); ok {
			value.SetStr(value.Str() + "-" + strconv.Itoa(c.run.index))
		}
	}
}
