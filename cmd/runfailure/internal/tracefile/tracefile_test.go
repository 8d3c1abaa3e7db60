package tracefile

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"golang.org/x/text/encoding/unicode"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sample is a run of four spans in trace n.
func sample(n uint64) ptrace.Traces {
	write := agenttest.FailedWrite(`é "a\b".md`).Edit(func(span ptrace.Span) {
		span.SetKind(ptrace.SpanKindClient)
		link := span.Links().AppendEmpty()
		link.SetTraceID(pcommon.TraceID{0xfb, 0xff})
		link.SetSpanID(pcommon.SpanID{0xfb, 0xff})
	})
	traces := agenttest.Batch(agenttest.Run(write).Spans(n, agenttest.Past)...)
	traces.ResourceSpans().At(0).ScopeSpans().At(0).Scope().SetName("library")
	return traces
}

func asJSON(traces ptrace.Traces) string {
	return string(must((&ptrace.JSONMarshaler{}).MarshalTraces(traces)))
}

func asProto(traces ptrace.Traces) string {
	return string(must((&ptrace.ProtoMarshaler{}).MarshalTraces(traces)))
}

func pretty(text string) string {
	var indented bytes.Buffer
	must(0, json.Indent(&indented, []byte(text), "", "  "))
	return indented.String()
}

func sortKeys(text string) string {
	var tree any
	must(0, json.Unmarshal([]byte(text), &tree))
	return string(must(json.Marshal(tree)))
}

func framed(message string) string {
	return string(binary.BigEndian.AppendUint32(nil, uint32(len(message)))) + message
}

func gzipped(text string) string {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	must(io.WriteString(writer, text))
	must(0, writer.Close())
	return compressed.String()
}

func zstded(text string) string {
	return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil))
}

var idValue = regexp.MustCompile(`Id":"[0-9a-f]+"`)

func respellIDs(text string, spell func(id string) string) string {
	return idValue.ReplaceAllStringFunc(text, func(match string) string {
		return `Id":"` + spell(match[len(`Id":"`):len(match)-1]) + `"`
	})
}

func toBase64(id string) string { return base64.StdEncoding.EncodeToString(must(hex.DecodeString(id))) }

func readFrom(input io.Reader, consume func(ptrace.Traces) error) (Result, error) {
	return Reader{Stdin: input}.Read(context.Background(), must(Find([]string{StdinPath})), spansOnly(consume))
}

func spansOnly(consume func(ptrace.Traces) error) Consumer {
	return Consumer{Traces: consume, Logs: func(plog.Logs) error { return nil }}
}

func readAll(input io.Reader) (ptrace.Traces, error) {
	all := ptrace.NewTraces()
	result := must(readFrom(input, func(traces ptrace.Traces) error {
		traces.ResourceSpans().MoveAndAppendTo(all.ResourceSpans())
		return nil
	}))
	return all, errors.Join(result.Problems...)
}

// forms spells the same two requests in each way that is read.
func forms() map[string]string {
	a, b := asJSON(sample(1)), asJSON(sample(2))
	protoA, protoB := asProto(sample(1)), asProto(sample(2))
	lines := a + "\n" + b + "\n"
	tempo := strings.NewReplacer(`"resourceSpans"`, `"batches"`, `"scopeSpans"`, `"instrumentationLibrarySpans"`,
		`"scope"`, `"instrumentationLibrary"`, `"kind":3`, `"kind":"SPAN_KIND_CLIENT"`, `"code":2`, `"code":"STATUS_CODE_ERROR"`)
	snakeCase := strings.NewReplacer("resourceSpans", "resource_spans", "scopeSpans", "scope_spans", "traceId", "trace_id", "spanId", "span_id")
	inUTF16 := func(order unicode.Endianness) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(lines))
	}
	return map[string]string{
		"lines":               lines,
		"no newlines":         a + b,
		"pretty":              pretty(a) + "\n" + pretty(b),
		"array":               "[\n" + a + ",\n" + b + "\n]",
		"CRLF and blanks":     "\r\n" + a + "\r\n \r\n\r\n" + b,
		"byte-order marks":    "\ufeff" + a + "\n\ufeff" + b,
		"UTF-16LE":            inUTF16(unicode.LittleEndian),
		"UTF-16BE":            inUTF16(unicode.BigEndian),
		"upper-case ids":      respellIDs(lines, strings.ToUpper),
		"base64 ids":          respellIDs(lines, toBase64),
		"ids without zeros":   respellIDs(lines, func(id string) string { return strings.TrimLeft(id, "0") }),
		"snake case":          snakeCase.Replace(respellIDs(lines, toBase64)),
		"short enum names":    strings.NewReplacer(`"kind":3`, `"kind":"Client"`, `"code":2`, `"code":"ERROR"`).Replace(lines),
		"nulls and points":    strings.NewReplacer(`"kind":3`, `"kind":3.0,"flags":null`, `"code":2`, `"code":2e0`).Replace(lines),
		"other signals":       a + "\n{}\n" + `{"resourceMetrics":[{}]}` + "\n" + b,
		"Jaeger v3":           `{"result":` + a + "}\n" + `{"result":` + b + "}",
		"Tempo":               tempo.Replace(respellIDs(lines, toBase64)),
		"Tempo v2":            `{"trace":` + a + `,"metrics":{}}{"trace":` + b + "}",
		"resource last":       sortKeys(tempo.Replace(a)) + sortKeys(tempo.Replace(b)),
		"gzip members":        gzipped(a+"\n") + gzipped(b),
		"zstd":                zstded(lines),
		"protobuf":            protoA + protoB,
		"framed protobuf":     framed("") + framed(protoA) + framed(protoB),
		"framed zstd":         framed(zstded(protoA)) + framed(zstded(b)),
		"zstd, framed inside": zstded(framed(protoA) + framed(protoB)),
	}
}

func TestEveryFormGivesTheSameSpans(t *testing.T) {
	want := sample(1)
	sample(2).ResourceSpans().MoveAndAppendTo(want.ResourceSpans())
	for name, text := range forms() {
		t.Run(name, func(t *testing.T) {
			for _, input := range []io.Reader{strings.NewReader(text), iotest.OneByteReader(strings.NewReader(text))} {
				got, err := readAll(input)
				require.NoError(t, err)
				assert.JSONEq(t, asJSON(want), asJSON(got))
			}
		})
	}
}

func TestJaegerDownload(t *testing.T) {
	got, err := readAll(bytes.NewReader(must(os.ReadFile("testdata/jaeger.json"))))
	require.NoError(t, err)
	assert.JSONEq(t, string(must(os.ReadFile("testdata/jaeger.otlp.json"))), asJSON(got))
}

func TestProblemsAreNamedAndTheRestIsRead(t *testing.T) {
	line, message := asJSON(sample(1))+"\n", framed(asProto(sample(1)))
	compressed := gzipped(line)
	for name, tt := range map[string]struct {
		input, problem string
		spans          int
	}{
		"last line cut":         {line + "\n" + line[:200], "line 3: cut off", 4},
		"cut between tokens":    {line + `{"resourceSpans":[{` + "\n" + line, "line 2: cut off", 8},
		"cut in a string":       {line + `{"resourceSp` + "\n" + line, "line 2: cut off in the middle of a string", 8},
		"log line":              {"starting\n" + line, `line 1: not valid JSON: found "s"`, 4},
		"other JSON":            {line + `{"level":"info"}` + "\n" + line, "line 2: not trace data", 8},
		"missing comma":         {"{\n\"resourceSpans\": [\n{}\n{}]}", `line 4: not valid JSON: found "{", expected "," or "]"`, 0},
		"bad id":                {line + strings.Replace(line, `"spanId":"`, `"spanId":"zz`, 1), `line 2: the field "spanId" of a span`, 7},
		"span of wrong type":    {`{"batches":[{"scopeSpans":[{"spans":[7]}]}]}`, "line 1: a span is not an object", 0},
		"too deep":              {`{"x":` + strings.Repeat("[", 2*maxDepth), "line 1: nested more than", 0},
		"gzip cut":              {compressed[:len(compressed)-4], "cut off", 4},
		"last message cut":      {message + message[:50], "message 2: cut off", 4},
		"bad message":           {message + framed("\x0a\x02\xff\x00") + message, "message 2: protobuf at byte 0", 8},
		"image":                 {"\x89PNG\r\n\x1a\n\x00", "not trace data", 0},
		"Jaeger span, no trace": {`{"data":[{"spans":[{"spanID":"1","operationName":""}]}]}`, "line 1: a span has a missing", 0},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := readAll(strings.NewReader(tt.input))
			require.ErrorContains(t, err, tt.problem)
			assert.Regexp(t, "^standard input: [^\n]+$", err.Error())
			assert.Equal(t, tt.spans, got.SpanCount())
		})
	}
}

func TestManyProblemsAreAbridgedButKeepTheLast(t *testing.T) {
	_, err := readAll(strings.NewReader(asJSON(sample(1)) + strings.Repeat("\n{bad}", 30) + "\n{"))
	assert.ErrorContains(t, err, "line 32: cut off\nstandard input: and 21 more problems")
}

func hugeSpans(count int) string {
	span := fmt.Sprintf(`{"name":%q}`, strings.Repeat("x", batchBytes/4))
	return `"spans":[` + strings.Repeat(span+",\n", count-1) + span + "]"
}

func TestOneHugeRequestComesInBatches(t *testing.T) {
	const resource = `"resource":{"attributes":[{"key":"k","value":{"stringValue":"v"}}]}`
	input := strings.NewReader(`{"resourceSpans":[{` + resource + `,"scopeSpans":[{"scope":{"name":"s"},` + hugeSpans(20) + `}]}]}`)
	var spans int
	result := must(readFrom(input, func(traces ptrace.Traces) error {
		spans += traces.SpanCount()
		assert.LessOrEqual(t, input.Size()-int64(input.Len()), int64(spans)*batchBytes/4+2*bufferBytes, "read ahead")
		assert.LessOrEqual(t, traces.SpanCount(), 4)
		assert.Equal(t, 1, traces.ResourceSpans().At(0).Resource().Attributes().Len())
		assert.Equal(t, "s", traces.ResourceSpans().At(0).ScopeSpans().At(0).Scope().Name())
		return nil
	}))
	assert.Empty(t, result.Problems)
	assert.Equal(t, 20, spans)

	_, err := readAll(strings.NewReader(`{"resourceSpans":[{"scopeSpans":[{` + hugeSpans(4*maxHeldBytes/batchBytes+2) + `}],` + resource + `}]}`))
	assert.ErrorContains(t, err, "the resource comes after more than 32 MiB")
}

func TestConsumerErrorEndsTheReading(t *testing.T) {
	refusal := errors.New("refused")
	for name, text := range forms() {
		calls := 0
		_, err := readFrom(strings.NewReader(text), func(ptrace.Traces) error { calls++; return refusal })
		assert.ErrorIs(t, err, refusal, name)
		assert.Equal(t, 1, calls, name)
	}
}

func TestFolder(t *testing.T) {
	folder, line := t.TempDir(), asJSON(sample(1))
	for name, content := range map[string]string{
		"a.jsonl": line, "deep/er/b": gzipped(line), ".git/c.json": line,
		"README.md": "# Traces\n{x}\n", "labels.json": `[{"spans":[{"id":1}]}]`, "plot.png": "\x89PNG\x00",
		"broken.json": "{nope", "cut.log": line[:100],
	} {
		path := filepath.Join(folder, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
		require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	}
	t.Chdir(folder)
	var spans int
	result, err := Reader{}.Read(t.Context(), must(Find([]string{".", "plot.png"})), spansOnly(func(traces ptrace.Traces) error {
		spans += traces.SpanCount()
		return nil
	}))
	require.NoError(t, err)
	assert.Equal(t, 8, spans)
	assert.Equal(t, []string{"README.md", "labels.json", "plot.png"}, result.Skipped)
	assert.Regexp(t, "^broken.json: line 1: not valid JSON.*\ncut.log: line 1: cut off\nplot.png: line 1: not trace data.*$", errors.Join(result.Problems...).Error())

	_, err = Find([]string{"absent"})
	assert.EqualError(t, err, "absent: no such file or directory")
}

func FuzzRead(f *testing.F) {
	for _, text := range forms() {
		f.Add([]byte(text))
	}
	for text := range exportLayouts {
		f.Add([]byte(text))
	}
	f.Add(must(os.ReadFile("testdata/jaeger.json")))
	f.Fuzz(func(t *testing.T, input []byte) {
		whole, wholeErr := readAll(bytes.NewReader(input))
		trickled, trickledErr := readAll(iotest.OneByteReader(bytes.NewReader(input)))
		assert.Equal(t, wholeErr == nil, trickledErr == nil)
		assert.Equal(t, asProto(whole), asProto(trickled))
	})
}
