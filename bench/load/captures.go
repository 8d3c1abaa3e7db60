package load

import (
	"bytes"
	"fmt"
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

var (
	captureScenarios = []string{"clean", "redone", "unredone"}
	// Under this instrumentation alone, every span is a trace of its own.
	frameworkWithoutRuns = "langgraph-traceloop"
)

// Captures repeats, in turn, runs that were captured from real frameworks, with
// every copy of the prompt grown to 100 KB. Files holds a folder for each framework.
func Captures(seed uint64, shape Shape, files fs.FS) (*Load, error) {
	rng := newRand(seed)
	history := newHistory(newProse(rng))
	var source captures
	for _, scenario := range captureScenarios {
		names, err := fs.Glob(files, "*/"+scenario+".otlp.jsonl")
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if path.Dir(name) == frameworkWithoutRuns {
				continue
			}
			capture, err := readCapture(files, name, history)
			if err != nil {
				return nil, fmt.Errorf("capture %s: %w", name, err)
			}
			source = append(source, capture)
		}
	}
	if len(source) == 0 {
		return nil, fmt.Errorf("found no captures of the scenarios %v", captureScenarios)
	}
	return &Load{Shape: shape, Runs: shape.Traces, rng: rng, source: source}, nil
}

// capture is one trace, with each span under a resource and scope of its own.
type capture struct {
	spans     []ptrace.ResourceSpans
	positions map[pcommon.SpanID]int
	start     pcommon.Timestamp
}

func readCapture(files fs.FS, name string, history history) (*capture, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	c := &capture{positions: map[pcommon.SpanID]int{}, start: math.MaxUint64}
	for line := range bytes.Lines(data) {
		request, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces(line)
		if err != nil {
			return nil, err
		}
		for _, resource := range request.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					history.growSpan(span)
					c.add(resource.Resource(), scope.Scope(), span)
				}
			}
		}
	}
	return c, nil
}

func (c *capture) add(resource pcommon.Resource, scope pcommon.InstrumentationScope, span ptrace.Span) {
	alone := ptrace.NewResourceSpans()
	resource.CopyTo(alone.Resource())
	scopeSpans := alone.ScopeSpans().AppendEmpty()
	scope.CopyTo(scopeSpans.Scope())
	span.CopyTo(scopeSpans.Spans().AppendEmpty())
	c.spans = append(c.spans, alone)
	c.positions[span.SpanID()] = len(c.spans)
	c.start = min(c.start, span.StartTimestamp())
}

type captures []*capture

func (all captures) size(index int) int { return len(all[index%len(all)].spans) }

func (all captures) write(batch Batch, t *trace) {
	c := all[t.index%len(all)]
	resource := batch.ResourceSpans().AppendEmpty()
	c.spans[t.sent-1].CopyTo(resource)
	span := resource.ScopeSpans().At(0).Spans().At(0)
	span.SetTraceID(t.id)
	span.SetSpanID(t.spanID(t.sent))
	if parent, captured := c.positions[span.ParentSpanID()]; captured {
		span.SetParentSpanID(t.spanID(parent))
	}
	span.SetStartTimestamp(span.StartTimestamp() - c.start + t.start)
	span.SetEndTimestamp(span.EndTimestamp() - c.start + t.start)
	for _, value := range span.Attributes().All() {
		if strings.HasPrefix(value.Str(), "conversation-") {
			value.SetStr("conversation-" + strconv.Itoa(t.index))
		}
	}
}
