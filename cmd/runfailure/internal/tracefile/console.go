package tracefile

import (
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// The Python SDK's console exporter, which prints ReadableSpan.to_json. That has no scope.

func isConsole(m members) bool {
	return m.has("name", "kind") && m["context"].Get("span_id").Exists()
}

// atConsoleSpan looks for the exporter's first two lines.
func (s *scanner) atConsoleSpan() bool {
	return s.hasPrefix([]byte("{\n    \"name\": ")) || s.hasPrefix([]byte("{\r\n    \"name\": "))
}

func convertConsole(m members, span exportedSpan) error {
	span.SetKind(spanKinds[strings.ToLower(strings.TrimPrefix(m["kind"].Str, "SpanKind."))])
	setStatus(span.Span, m["status"].Get("status_code").Str, m["status"].Get("description").Str)
	putAll(span.Attributes(), "", m["attributes"])
	resource := m["resource"]
	if attributes := resource.Get("attributes"); attributes.IsObject() {
		resource = attributes
	}
	putAll(span.resource.Attributes(), "", resource)
	for _, source := range m["links"].Array() {
		traceID, traceOK := parseID(source.Get("context.trace_id").Str, traceIDBytes)
		spanID, spanOK := parseID(source.Get("context.span_id").Str, spanIDBytes)
		if !traceOK || !spanOK {
			return errNoID
		}
		link := span.Links().AppendEmpty()
		link.SetTraceID(pcommon.TraceID(traceID))
		link.SetSpanID(pcommon.SpanID(spanID))
		putAll(link.Attributes(), "", source.Get("attributes"))
	}
	return convertPythonSpan(m, m["context"].Get("trace_id"), m["context"].Get("span_id"), span.Span)
}

// convertPythonSpan reads the fields that Phoenix has taken over from the SDK.
func convertPythonSpan(m members, traceID, spanID gjson.Result, span ptrace.Span) error {
	span.SetName(m["name"].Str)
	for _, source := range m["events"].Array() {
		event := span.Events().AppendEmpty()
		event.SetName(source.Get("name").Str)
		event.SetTimestamp(timestamp(source.Get("timestamp")))
		putAll(event.Attributes(), "", source.Get("attributes"))
	}
	if err := setIDs(span, traceID.Str, spanID.Str, m["parent_id"].Str); err != nil {
		return err
	}
	return setTimes(span, m["start_time"], m["end_time"])
}

func setStatus(span ptrace.Span, code, message string) {
	switch strings.ToUpper(code) {
	case "ERROR":
		span.Status().SetCode(ptrace.StatusCodeError)
	case "OK":
		span.Status().SetCode(ptrace.StatusCodeOk)
	}
	span.Status().SetMessage(message)
}
