// Package intake turns a batch of spans into records, and marks each call span with how it ended.
package intake

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/read/expr"
)

// Settings is the part of the processor's config that says how spans are read.
type Settings struct {
	// RunID holds OTTL values, and Ignore OTTL conditions.
	RunID, Ignore  []string
	CopyAttributes []string
	Annotate       Annotate
	MarkErrors     bool
	OmitAgentNames bool
	Classify       classify.Settings
}

// Sink receives the records of a batch.
type Sink interface {
	// Tracked reports whether the plain spans of a trace are wanted.
	Tracked(vocab.TraceID) bool
	// Keep takes a record. The record and its slices are valid only during the
	// call. Its strings never change, but may keep a span's memory alive.
	Keep(*record.Record)
	// Ask takes a checkpoint, after all of its batch's records.
	Ask(record.Question)
}

// Reader reads batches. It is safe for concurrent use.
type Reader struct {
	settings Settings
	runID    expr.Values
	ignore   expr.Conditions
	workers  sync.Pool
}

// New returns a Reader. Its error names each config key that is wrong.
func New(settings Settings, telemetry component.TelemetrySettings) (*Reader, error) {
	parser := expr.NewParser(telemetry)
	runID, runIDErr := parser.Values("run_id", settings.RunID)
	ignore, ignoreErr := parser.Conditions("ignore", settings.Ignore)
	classifier, classifyErr := classify.New(settings.Classify, parser)
	errs := []error{runIDErr, ignoreErr, classifyErr}
	for i, key := range settings.CopyAttributes {
		if key == "" {
			errs = append(errs, fmt.Errorf("copy_attributes[%d]: must not be empty", i))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	r := &Reader{settings: settings, runID: runID, ignore: ignore}
	r.workers.New = func() any { return &worker{Reader: r, known: knownOrigins{}, calls: classifier.NewWorker()} }
	return r, nil
}

// Read gives sink a record for each span that a dialect knows or that has a runfailure.* input,
// and then one for each other span of a tracked trace. It adds attributes to call spans.
func (r *Reader) Read(ctx context.Context, traces ptrace.Traces, sink Sink) {
	w := r.workers.Get().(*worker)
	w.readBatch(ctx, traces, sink)
	r.workers.Put(w)
}
