package tracefile

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/wire"
)

// emitJaeger converts one trace of Jaeger's own JSON, whose processes follow its spans.
func (j *jsonDecoder) emitJaeger(spans []item, processesByID gjson.Result) {
	type origin struct{ process, scope, version string }
	traces, byOrigin := ptrace.NewTraces(), map[origin]ptrace.SpanSlice{}
	processes := processesByID.Map()
	for _, source := range spans {
		span := ptrace.NewSpan()
		if err := convertJaegerSpan(source.Result, span); err != nil {
			j.note(&lineError{source.line, err})
			continue
		}
		process, ok := processes[source.Get("processID").Str]
		if !ok {
			process = source.Get("process")
		}
		key := origin{
			process.Raw,
			takeTag(span.Attributes(), "otel.scope.name", "otel.library.name"),
			takeTag(span.Attributes(), "otel.scope.version", "otel.library.version"),
		}
		if _, ok := byOrigin[key]; !ok {
			resource := traces.ResourceSpans().AppendEmpty()
			putTags(resource.Resource().Attributes(), process.Get("tags"))
			if service := process.Get("serviceName").Str; service != "" {
				resource.Resource().Attributes().PutStr("service.name", service)
			}
			scope := resource.ScopeSpans().AppendEmpty()
			scope.Scope().SetName(key.scope)
			scope.Scope().SetVersion(key.version)
			byOrigin[key] = scope.Spans()
		}
		span.MoveTo(byOrigin[key].AppendEmpty())
	}
	j.emit(traces)
}

var spanKinds = map[string]ptrace.SpanKind{
	"internal": ptrace.SpanKindInternal, "server": ptrace.SpanKindServer, "client": ptrace.SpanKindClient,
	"producer": ptrace.SpanKindProducer, "consumer": ptrace.SpanKindConsumer,
}

// convertJaegerSpan undoes OpenTelemetry's mapping to Jaeger.
func convertJaegerSpan(source gjson.Result, span ptrace.Span) error {
	if !gjson.Valid(source.Raw) {
		return fmt.Errorf("a span is %w", errSyntax)
	}
	traceID, spanID, err := jaegerIDs(source)
	if err != nil {
		return err
	}
	span.SetTraceID(traceID)
	span.SetSpanID(spanID)
	span.SetName(source.Get("operationName").Str)
	span.SetStartTimestamp(microseconds(source.Get("startTime")))
	span.SetEndTimestamp(span.StartTimestamp() + microseconds(source.Get("duration")))

	attrs := span.Attributes()
	putTags(attrs, source.Get("tags"))
	span.SetKind(spanKinds[takeTag(attrs, "span.kind")])
	span.TraceState().FromRaw(takeTag(attrs, "w3c.tracestate"))
	span.Status().SetMessage(takeTag(attrs, "otel.status_description"))
	flag, flagged := attrs.Get("error")
	if flagged = flagged && flag.AsString() == "true"; flagged {
		attrs.Remove("error")
	}
	switch code := takeTag(attrs, "otel.status_code"); {
	case flagged || strings.EqualFold(code, "error"):
		span.Status().SetCode(ptrace.StatusCodeError)
	case strings.EqualFold(code, "ok"):
		span.Status().SetCode(ptrace.StatusCodeOk)
	}

	for _, log := range source.Get("logs").Array() {
		event := span.Events().AppendEmpty()
		event.SetTimestamp(microseconds(log.Get("timestamp")))
		putTags(event.Attributes(), log.Get("fields"))
		event.SetName(takeTag(event.Attributes(), "event"))
	}
	return convertReferences(source, span)
}

func convertReferences(source gjson.Result, span ptrace.Span) error {
	if parent, ok := parseID(source.Get("parentSpanID").Str, spanIDBytes); ok {
		span.SetParentSpanID(pcommon.SpanID(parent))
	}
	for _, reference := range source.Get("references").Array() {
		traceID, spanID, err := jaegerIDs(reference)
		if err != nil {
			return err
		}
		if reference.Get("refType").Str == "CHILD_OF" && traceID == span.TraceID() && span.ParentSpanID().IsEmpty() {
			span.SetParentSpanID(spanID)
		} else if spanID != span.ParentSpanID() {
			link := span.Links().AppendEmpty()
			link.SetTraceID(traceID)
			link.SetSpanID(spanID)
		}
	}
	return nil
}

func jaegerIDs(source gjson.Result) (pcommon.TraceID, pcommon.SpanID, error) {
	traceText, spanText := source.Get("traceID").Str, source.Get("spanID").Str
	traceID, traceOK := parseID(traceText, traceIDBytes)
	spanID, spanOK := parseID(spanText, spanIDBytes)
	if !traceOK || !spanOK || traceText == "" || spanText == "" {
		return pcommon.TraceID{}, pcommon.SpanID{}, errors.New("a span has a missing or malformed traceID or spanID")
	}
	return pcommon.TraceID(traceID), pcommon.SpanID(spanID), nil
}

func microseconds(value gjson.Result) pcommon.Timestamp {
	return pcommon.Timestamp(value.Uint() * uint64(time.Microsecond))
}

func putTags(attrs pcommon.Map, tags gjson.Result) {
	for _, tag := range tags.Array() {
		key, value := tag.Get("key").Str, tag.Get("value")
		switch strings.ToLower(tag.Get("type").Str) {
		case "bool":
			attrs.PutBool(key, value.Bool())
		case "int64":
			attrs.PutInt(key, value.Int())
		case "float64":
			attrs.PutDouble(key, value.Float())
		case "binary":
			if data, err := base64.StdEncoding.DecodeString(value.Str); err == nil {
				attrs.PutEmptyBytes(key).FromRaw(data)
				break
			}
			fallthrough
		default:
			putText(attrs, key, value.String())
		}
	}
}

// putText restores the attributes that are lists by convention. Jaeger and Langfuse
// keep a list as JSON text, which others cannot be told from.
func putText(attrs pcommon.Map, key, text string) {
	isList := key == "gen_ai.response.finish_reasons" || key == wire.AttrInteractionFields
	if !isList || !strings.HasPrefix(text, "[") || !gjson.Valid(text) {
		attrs.PutStr(key, text)
		return
	}
	list := attrs.PutEmptySlice(key)
	for _, item := range gjson.Parse(text).Array() {
		list.AppendEmpty().SetStr(item.String())
	}
}

// takeTag removes the keys, and returns the value of the first that was there.
func takeTag(attrs pcommon.Map, keys ...string) (text string) {
	for _, key := range keys {
		if value, ok := attrs.Get(key); ok {
			text = cmp.Or(text, value.AsString())
			attrs.Remove(key)
		}
	}
	return text
}
