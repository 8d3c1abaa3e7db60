package tracefile

import (
	"cmp"
	"errors"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// LangSmith's runs, as its API, SDKs and command line give them. They become the
// spans that the SDK's OpenTelemetry exporter sends.

var errBareRun = errors.New("a LangSmith run has no inputs, outputs, error or status: export it with all fields (--full)")

func isLangSmith(m members) bool {
	return m.has("run_type", "start_time") && (m.has("id") || m.has("run_id"))
}

func convertLangSmith(m members, span exportedSpan) error {
	if !m.has("inputs") && !m.has("outputs") && !m.has("error") && !m.has("status") {
		return errBareRun
	}
	attrs, name, extra := span.Attributes(), m["name"].Str, m["extra"]
	span.SetName(name)
	span.scope.SetName("langsmith")
	attrs.PutStr("langsmith.span.kind", m["run_type"].Str)
	attrs.PutStr("langsmith.trace.name", name)
	putPayload(attrs, "gen_ai.prompt", m["inputs"])
	putPayload(attrs, "gen_ai.completion", m["outputs"])
	putAll(attrs, "langsmith.metadata.", extra.Get("metadata"))
	putAll(attrs, "langsmith.metadata.", m["custom_metadata"])
	switch m["run_type"].Str {
	case "tool":
		attrs.PutStr("gen_ai.tool.name", name)
		putPayload(attrs, "gen_ai.tool.call.id", extra.Get("tool_call_id"))
	case "llm":
		describeLangSmithModel(m, span)
	}
	setLangSmithStatus(m, span.Span)

	id, parent := m.get("id", "run_id").Str, m["parent_run_id"].Str
	trace := m["trace_id"].Str
	if parent == "" {
		trace = cmp.Or(trace, id)
	}
	if err := setVendorIDs(span.Span, trace, id, parent); err != nil {
		return err
	}
	return setTimes(span.Span, m["start_time"], m["end_time"])
}

func describeLangSmithModel(m members, span exportedSpan) {
	attrs := span.Attributes()
	if model, ok := attrs.Get("langsmith.metadata.ls_model_name"); ok {
		attrs.PutStr("gen_ai.request.model", model.AsString())
	}
	usage := m
	if nested := m["token_usage"]; nested.IsObject() {
		usage = nested.Map()
	}
	// The server adds up the totals, so a run that an SDK saved has only this.
	if reported := m["extra"].Get("metadata.usage_metadata"); !usage["prompt_tokens"].Bool() && reported.IsObject() {
		usage = reported.Map()
	}
	putValue(attrs, "gen_ai.usage.input_tokens", usage.get("prompt_tokens", "input_tokens"))
	putValue(attrs, "gen_ai.usage.output_tokens", usage.get("completion_tokens", "output_tokens"))
}

func setLangSmithStatus(m members, span ptrace.Span) {
	status, failure := m["status"].Str, m["error"].Str
	if status == "cancelled" || status == "interrupted" {
		span.Attributes().PutStr("langsmith.metadata.ls_run_status", status)
	}
	if failure == "" && status != "error" {
		span.Status().SetCode(ptrace.StatusCodeOk)
		return
	}
	span.Status().SetCode(ptrace.StatusCodeError)
	event := span.Events().AppendEmpty()
	event.SetName("exception")
	event.SetTimestamp(timestamp(m["end_time"]))
	event.Attributes().PutStr("exception.type", "Exception")
	event.Attributes().PutStr("exception.message", failure)
}
