package tracefile

// otherKind is a kind of file that people take for one that we read.
type otherKind struct {
	name, advice string
	// matches is nil for a kind that is not told by the members of an object.
	matches func(members) bool
}

func (k *otherKind) Error() string { return "this is " + k.name + ": " + k.advice }
func (*otherKind) Unwrap() error   { return errNotTraces }

const recordSpans = "it has no spans; turn on the agent's OpenTelemetry export, and save that with the collector's file exporter"

var (
	zipArchive  = &otherKind{name: "a zip archive", advice: "unpack it first"}
	parquetFile = &otherKind{name: "a Parquet file", advice: `save its rows as JSON, as with pandas.read_parquet(FILE).to_json(OUT, orient="records", lines=True, date_unit="us")`}
	otlpMetrics = &otherKind{name: "OTLP metrics", advice: "for spans, put the file exporter in a traces pipeline"}
)

var otherKinds = []*otherKind{
	{"Zipkin JSON", "post it to a collector's zipkin receiver, and save the spans with the file exporter", func(m members) bool {
		return m.has("traceId", "id", "timestamp") && (m.has("localEndpoint") || m.has("duration") || m.has("tags"))
	}},
	{"an MLflow trace", "set OTEL_EXPORTER_OTLP_TRACES_ENDPOINT where MLflow traces, and save the spans with the collector's file exporter", func(m members) bool {
		return m["info"].Get("trace_id").Exists() || m["info"].Get("request_id").Exists()
	}},
	{"a Langfuse trace without its observations", "download it from its own page, or from /api/public/traces/ID", func(m members) bool {
		return m.has("id", "timestamp") && (m.has("htmlPath") || m.has("html_path") || m.has("bookmarked"))
	}},
	{"the OpenAI Agents SDK's own trace format", "add an OpenTelemetry instrumentation (see docs/frameworks.md)", func(m members) bool {
		return m["object"].Str == "trace.span" || m["object"].Str == "trace"
	}},
	{"a dump of the JavaScript SDK's objects, such as Gemini CLI's telemetry outfile", "export OTLP to a collector, and save it with the file exporter", func(m members) bool {
		return m.has("_spanContext") || m.has("hrTime")
	}},
	{"a runfailure report", "name the traces that it was made from", func(m members) bool {
		return m.has("verdict", "reason", "run")
	}},
	{"a HAR file of HTTP requests", recordSpans, func(m members) bool { return m["log"].Get("entries").IsArray() }},
	{"a Chrome performance trace", recordSpans, func(m members) bool { return m.has("traceEvents") }},
	{"a coding agent's session transcript", recordSpans + " (see docs/coding-agents.md)", func(m members) bool {
		return m.has("type", "sessionId") || m.has("type", "timestamp", "payload")
	}},
	{"a chat transcript", recordSpans, func(m members) bool {
		return m.has("role", "content") || m["messages"].Get("0.role").Exists() || m["choices"].Get("0.message").Exists()
	}},
}

func otherKindOf(m members) *otherKind {
	for _, kind := range otherKinds {
		if kind.matches(m) {
			return kind
		}
	}
	return nil
}
