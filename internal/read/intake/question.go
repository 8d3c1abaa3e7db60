package intake

import (
	"context"
	"strconv"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/expr"
	"github.com/runfailure/runfailure/internal/read/label"
	"github.com/runfailure/runfailure/internal/wire"
)

// ask hands over the checkpoint on a span. One with an empty id could never be fetched, and is left out.
func (w *worker) ask(ctx context.Context, span expr.Span, at place, sink Sink) {
	attrs := span.Span.Attributes()
	text := func(key string) string {
		if value, found := attrs.Get(key); found {
			return value.AsString()
		}
		return ""
	}
	q := record.Question{ID: strings.Clone(label.ID(text(wire.AttrCheckpoint)))}
	if value, found := attrs.Get(wire.AttrCheckpointToolCalls); found {
		calls, _ := count(value)
		q.ToolCalls = int(calls)
	}
	if since, err := strconv.ParseUint(text(wire.AttrCheckpointSince), 10, 64); err == nil {
		q.Since = record.Time(since)
	}
	conversation := w.dialects.Read(span.Scope.Scope(), span.Span).Conversation
	if conversation == "" {
		conversation = text(dialect.ConversationKey)
	}
	w.fill(ctx, span, &dialect.Observation{Conversation: conversation}, &inputs{runID: text(wire.AttrRunID)})
	if q.ID != "" && w.locate(span, at) {
		q.Span = w.record
		sink.Ask(q)
	}
}
