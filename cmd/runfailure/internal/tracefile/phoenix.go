package tracefile

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Arize Phoenix, which keeps neither resource nor scope nor links.

const (
	phoenixSpanID   = "context.span_id"
	inferenceKind   = "openinference.span.kind"
	inferenceFields = "metadata"
)

// isPhoenix matches a span of the REST API and the JSONL download, and a row of the client's data frame.
func isPhoenix(m members) bool {
	return m.has("span_kind") && (m["context"].Get("span_id").Exists() || m.has(phoenixSpanID))
}

func convertPhoenix(m members, span exportedSpan) error {
	attrs := span.Attributes()
	m["attributes"].ForEach(func(key, value gjson.Result) bool {
		putFlattened(attrs, key.Str, value, 0)
		return true
	})
	for _, column := range slices.Sorted(maps.Keys(m)) {
		if key, ok := strings.CutPrefix(column, "attributes."); ok {
			putFlattened(attrs, key, m[column], 0)
		}
	}
	if kind := m["span_kind"].Str; kind != "" && kind != "UNKNOWN" {
		attrs.PutStr(inferenceKind, kind)
	}
	undoPhoenix(span.Span)
	setStatus(span.Span, m["status_code"].Str, m["status_message"].Str)
	if m.has(phoenixSpanID) {
		return convertPythonSpan(m, m["context.trace_id"], m[phoenixSpanID], span.Span)
	}
	return convertPythonSpan(m, m["context"].Get("trace_id"), m["context"].Get("span_id"), span.Span)
}

// phoenixRows turns a data frame that was saved by column, as pandas does by default, into rows.
func phoenixRows(columns members) (rows []members) {
	if !columns[phoenixSpanID].IsObject() {
		return nil
	}
	byIndex := map[string]members{}
	columns[phoenixSpanID].ForEach(func(index, _ gjson.Result) bool {
		byIndex[index.Str] = members{}
		rows = append(rows, byIndex[index.Str])
		return true
	})
	for name, column := range columns {
		for index, cell := range column.Map() {
			if row := byIndex[index]; row != nil {
				row[name] = cell
			}
		}
	}
	return rows
}

// isPhoenixOTLP matches a span of the route spans/otlpv1, which is OTLP without a request around it.
func isPhoenixOTLP(m members) bool {
	return m.has("trace_id", "span_id", "start_time_unix_nano") && !m["attributes"].IsObject()
}

func convertPhoenixOTLP(m members, span exportedSpan) error {
	part := object{}
	for key, value := range m {
		part[key] = json.RawMessage(value.Raw)
	}
	text, err := spanEnvelope.wrap(part)
	if err != nil {
		return fmt.Errorf("a span is %w", errSyntax)
	}
	read, err := spanEnvelope.open(text)
	if err != nil {
		return err
	}
	read.ScopeSpans().At(0).Spans().At(0).MoveTo(span.Span)
	undoPhoenix(span.Span)
	return nil
}

// undoPhoenix puts together OpenInference's metadata, a JSON text that Phoenix takes apart.
func undoPhoenix(span ptrace.Span) {
	attrs := span.Attributes()
	if _, ok := attrs.Get(inferenceKind); !ok {
		return
	}
	fields := pcommon.NewValueMap()
	attrs.RemoveIf(func(key string, value pcommon.Value) bool {
		field, ok := strings.CutPrefix(key, inferenceFields+".")
		if ok {
			value.CopyTo(fields.Map().PutEmpty(field))
		}
		return ok
	})
	if fields.Map().Len() > 0 {
		attrs.PutStr(inferenceFields, fields.AsString())
	}
}
