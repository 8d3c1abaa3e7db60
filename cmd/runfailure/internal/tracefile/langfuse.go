package tracefile

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Langfuse's observations, in the server's camel case or the Python client's snake case.
// They become the spans that its SDKs send. The server keeps no span events.

const langfusePrefix = "langfuse.observation."

func isLangfuse(m members) bool {
	return m.has("id", "type") && (m.has("traceId", "startTime") || m.has("trace_id", "start_time", "level"))
}

func langfuseParent(m members) string {
	return m.get("parentObservationId", "parent_observation_id").Str
}

// langfuseTrace converts the observations of one trace, which may be described by trace.
func (j *jsonDecoder) langfuseTrace(trace members, observations []item) {
	ids := map[string]bool{}
	for _, observation := range observations {
		ids[observation.Get("id").Str] = true
	}
	var tops, roots int
	for _, observation := range observations {
		if parent := langfuseParent(observation.Map()); parent == "" {
			roots++
		} else if !ids[parent] {
			tops++
		}
	}
	// Without OpenTelemetry, it is the trace that holds the calls of a run together.
	var root ptrace.Span
	needsRoot := roots > 1 && tops == 0 && trace["id"].Str != ""
	if needsRoot {
		root = ptrace.NewSpan()
		_ = setVendorIDs(root, trace["id"].Str, "trace "+trace["id"].Str, "") // Both are there.
	}
	session := trace.get("sessionId", "session_id")
	for _, observation := range observations {
		j.convert(observation.line, observation.Map(), func(m members, span exportedSpan) error {
			putPayload(span.Attributes(), "session.id", session)
			err := convertLangfuse(m, span)
			switch parent := langfuseParent(m); {
			case err != nil:
			case needsRoot:
				adopt(root, span.Span)
			case roots+tops == 1 && !ids[parent]:
				span.Attributes().PutBool("langfuse.internal.is_app_root", true)
			}
			return err
		})
	}
	if needsRoot {
		j.convert(observations[0].line, trace, func(m members, span exportedSpan) error {
			root.MoveTo(span.Span)
			describeLangfuse(m, span)
			span.Attributes().PutStr(langfusePrefix+"type", "agent")
			return nil
		})
	}
}

// adopt makes root last at least as long as span, and the parent of one that has none.
func adopt(root, span ptrace.Span) {
	if span.ParentSpanID().IsEmpty() {
		span.SetParentSpanID(root.SpanID())
	}
	if root.StartTimestamp() == 0 || span.StartTimestamp() < root.StartTimestamp() {
		root.SetStartTimestamp(span.StartTimestamp())
	}
	root.SetEndTimestamp(max(root.EndTimestamp(), span.EndTimestamp()))
}

func convertLangfuse(m members, span exportedSpan) error {
	describeLangfuse(m, span)
	attrs, message := span.Attributes(), m.get("statusMessage", "status_message")
	attrs.PutStr(langfusePrefix+"type", strings.ToLower(m["type"].Str))
	putPayload(attrs, langfusePrefix+"level", m["level"])
	putPayload(attrs, langfusePrefix+"status_message", message)
	putPayload(attrs, langfusePrefix+"model.name", m.get("model", "providedModelName", "provided_model_name"))
	putPayload(attrs, langfusePrefix+"usage_details", m.get("usageDetails", "usage_details", "usage"))
	putPayload(attrs, langfusePrefix+"cost_details", m.get("costDetails", "cost_details"))
	if m["level"].Str == "ERROR" {
		setStatus(span.Span, "ERROR", message.Str)
	}
	if err := setVendorIDs(span.Span, m.get("traceId", "trace_id").Str, m["id"].Str, langfuseParent(m)); err != nil {
		return err
	}
	return setTimes(span.Span, m.get("startTime", "start_time"), m.get("endTime", "end_time"))
}

// describeLangfuse reads what a trace and an observation have in common.
func describeLangfuse(m members, span exportedSpan) {
	attrs := span.Attributes()
	span.SetName(m["name"].Str)
	putPayload(attrs, langfusePrefix+"input", m["input"])
	putPayload(attrs, langfusePrefix+"output", m["output"])
	if session := m.get("sessionId", "session_id").Str; session != "" {
		attrs.PutStr("session.id", session)
	}

	// The metadata holds what else a span had, as nested objects or under dotted keys.
	scope := pcommon.NewMap()
	parts := map[string]pcommon.Map{"attributes": attrs, "resourceAttributes": span.resource.Attributes(), "scope": scope}
	for key, value := range membersOf(m["metadata"]) {
		name, rest, dotted := strings.Cut(key, ".")
		switch part, ok := parts[name]; {
		case !ok:
			putPayload(attrs, langfusePrefix+"metadata."+key, value)
		case dotted:
			putStringified(part, rest, value)
		default:
			for key, value := range membersOf(value) {
				putStringified(part, key, value)
			}
		}
	}
	span.scope.SetName(takeTag(scope, "name"))
	span.scope.SetVersion(takeTag(scope, "version"))
}

// membersOf yields the members of an object, which may come as JSON text.
func membersOf(object gjson.Result) iter.Seq2[string, gjson.Result] {
	if object.Type == gjson.String {
		object = gjson.Parse(object.Str)
	}
	return func(yield func(string, gjson.Result) bool) {
		if object.IsObject() {
			object.ForEach(func(key, value gjson.Result) bool { return yield(key.Str, value) })
		}
	}
}

// putStringified takes a value that the server may have made text of.
func putStringified(attrs pcommon.Map, key string, value gjson.Result) {
	if value.Type == gjson.String {
		putText(attrs, key, value.Str)
	} else {
		putValue(attrs, key, value)
	}
}
