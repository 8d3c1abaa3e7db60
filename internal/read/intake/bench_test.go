package intake

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const batchSize = 256

type discard struct{}

func (discard) Tracked(vocab.TraceID) bool { return false }
func (discard) Keep(*record.Record)        {}

func prose(size int) string { return strings.Repeat("the quick brown fox ", size/20) }

var httpSpan = attributes{"http.request.method": "GET", "url.path": "/cart", "http.response.status_code": 200, "server.address": "shop"}

func BenchmarkRead(b *testing.B) {
	for _, bench := range []struct {
		name string
		span attributes
	}{
		{"http", httpSpan},
		{"llm", attributes{
			"gen_ai.operation.name": "chat", "gen_ai.request.model": "m", "gen_ai.response.finish_reasons": []any{"stop"},
			"gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 7,
		}},
		{"tool", tool("write_file", `{"path":"docs/a.md","content":"`+prose(220)+`"}`, `{"id":7,"text":"`+prose(760)+`"}`)},
		{"tool_failed", tool("write_file", `{"path":"docs/a.md"}`, `{"error":"EACCES: permission denied, open 'docs/a.md'"}`)},
		{"tool_100KB", tool("write_file", `{"path":"a.md","content":"`+strings.Repeat(prose(80)+`\n`, 1250)+`"}`, prose(100_000))},
		{"shell_probe", tool("bash", `{"command":"grep -rn 'func main' src | head -20"}`, "exit code 0\n"+prose(760))},
		{"shell_check", tool("bash", `{"command":"cd app && go test ./... 2>&1 | tail -20"}`, "exit code 0\n"+prose(760))},
	} {
		b.Run(bench.name, func(b *testing.B) {
			reader, traces := newReader(b, Settings{}), batch(b, slices.Repeat([]attributes{bench.span}, batchSize)...)
			b.ReportAllocs()
			b.ResetTimer()
			// One operation is one span.
			for done := 0; done < b.N; done += batchSize {
				b.StopTimer()
				fresh := ptrace.NewTraces()
				traces.CopyTo(fresh)
				b.StartTimer()
				reader.Read(b.Context(), fresh, discard{})
			}
		})
	}
}

func TestOtherTrafficDoesNotAllocate(t *testing.T) {
	traces := batch(t, slices.Repeat([]attributes{httpSpan}, batchSize)...)
	// The pool may drop a worker at any time, so this holds on to one.
	w := newReader(t, Settings{}).workers.Get().(*worker)
	assert.Less(t, testing.AllocsPerRun(10, func() { w.readBatch(t.Context(), traces, discard{}) }), 2.0)
}

func (discard) Ask(record.Question) {}
