// Package replay sends recorded spans and log records to an OTLP endpoint as if their runs were starting now.
package replay

import (
	"context"
	"errors"
	"io"
	"time"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/show/render"
)

// maxRequestBytes stays under the 4 MiB that gRPC servers take by default.
const maxRequestBytes = 3 << 20

// Recording holds spans in a temporary file. None can be sent before all are
// in, because a run's earliest span often comes last.
type Recording struct {
	file     render.TempFile
	requests []request
	runs     *runs
}

// request is an entry of the file.
type request struct {
	size int
	logs bool
}

// Sender takes the batches of a replay.
type Sender interface {
	Send(context.Context, ptrace.Traces) error
	SendLogs(context.Context, plog.Logs) error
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
	encoded, err := marshaler.MarshalTraces(traces)
	return errors.Join(err, r.write(encoded, false))
}

// AddLogs takes over a batch.
func (r *Recording) AddLogs(logs plog.Logs) error {
	var marshaler plog.ProtoMarshaler
	if records := logs.LogRecordCount(); records > 1 && marshaler.LogsSize(logs) > maxRequestBytes {
		rest := splitOffLogs(logs, records/2)
		return errors.Join(r.AddLogs(logs), r.AddLogs(rest))
	}
	r.runs.observeLogs(logs)
	encoded, err := marshaler.MarshalLogs(logs)
	return errors.Join(err, r.write(encoded, true))
}

func (r *Recording) write(encoded []byte, logs bool) error {
	r.requests = append(r.requests, request{len(encoded), logs})
	_, err := r.file.Write(encoded)
	return err
}

// Traces is the number of traces added.
func (r *Recording) Traces() int { return len(r.runs.byTrace) }

// Play sends the batches in order, as they were recorded.
func (r *Recording) Play(ctx context.Context, to Sender) error {
	if _, err := r.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	for _, entry := range r.requests {
		encoded := make([]byte, entry.size)
		if _, err := io.ReadFull(r.file, encoded); err != nil {
			return err
		}
		if err := entry.send(ctx, encoded, to); err != nil {
			return err
		}
	}
	return nil
}

// PlayFresh is Play with new ids, and with every run starting at now.
func (r *Recording) PlayFresh(ctx context.Context, now time.Time, to Sender) error {
	return r.Play(ctx, newRefresher(r.runs, now, to))
}

func (r request) send(ctx context.Context, encoded []byte, to Sender) error {
	if r.logs {
		logs, err := (&plog.ProtoUnmarshaler{}).UnmarshalLogs(encoded)
		if err != nil {
			return err
		}
		return to.SendLogs(ctx, logs)
	}
	traces, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(encoded)
	if err != nil {
		return err
	}
	return to.Send(ctx, traces)
}

// Close deletes the temporary file.
func (r *Recording) Close() error { return r.file.Close() }
