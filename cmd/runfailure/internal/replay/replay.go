// Package replay sends recorded spans to an OTLP endpoint as if their runs were starting now.
package replay

import (
	"context"
	"errors"
	"io"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/show/render"
)

// maxRequestBytes stays under the 4 MiB that gRPC servers take by default.
const maxRequestBytes = 3 << 20

// Recording holds spans in a temporary file. None can be sent before all are
// in, because a run's earliest span often comes last.
type Recording struct {
	file  render.TempFile
	sizes []int
	runs  *runs
}

// NewRecording takes the attributes, besides the well-known ones, whose values join traces into a run.
func NewRecording(idAttributes []string) (*Recording, error) {
	file, err := render.NewTempFile()
	return &Recording{file: file, runs: newRuns(idAttributes)}, err
}

// Add takes over a batch.
func (r *Recording) Add(traces ptrace.Traces) error {
	spans := traces.SpanCount()
	if spans == 0 {
		return nil
	}
	var marshaler ptrace.ProtoMarshaler
	if spans > 1 && marshaler.TracesSize(traces) > maxRequestBytes {
		rest := splitOff(traces, spans/2)
		return errors.Join(r.Add(traces), r.Add(rest))
	}
	r.runs.observe(traces)
	request, err := marshaler.MarshalTraces(traces)
	if err != nil {
		return err
	}
	r.sizes = append(r.sizes, len(request))
	_, err = r.file.Write(request)
	return err
}

// Traces is the number of traces added.
func (r *Recording) Traces() int { return len(r.runs.byTrace) }

// Play passes the batches to send in order, with fresh ids, and with every run starting at now.
func (r *Recording) Play(ctx context.Context, now time.Time, send func(context.Context, ptrace.Traces) error) error {
	if _, err := r.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	fresh := newRefresher(r.runs, now)
	for _, size := range r.sizes {
		request := make([]byte, size)
		if _, err := io.ReadFull(r.file, request); err != nil {
			return err
		}
		traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(request)
		if err != nil {
			return err
		}
		fresh.apply(traces)
		if err := send(ctx, traces); err != nil {
			return err
		}
	}
	return nil
}

// Close deletes the temporary file.
func (r *Recording) Close() error { return r.file.Close() }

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
