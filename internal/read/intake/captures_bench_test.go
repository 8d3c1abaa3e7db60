package intake

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// BenchmarkCaptures reads what real frameworks send, with requests, prompts and replies.
func BenchmarkCaptures(b *testing.B) {
	for _, folder := range []string{"frameworks", "python", "coding"} {
		b.Run(folder, func(b *testing.B) {
			paths, err := filepath.Glob(filepath.Join("../../../testdata", folder, "*/*.otlp.jsonl"))
			require.NoError(b, err)
			require.NotEmpty(b, paths)
			all := ptrace.NewTraces()
			for _, path := range paths {
				text, err := os.ReadFile(path)
				require.NoError(b, err)
				for line := range bytes.Lines(text) {
					traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces(line)
					require.NoError(b, err)
					traces.ResourceSpans().MoveAndAppendTo(all.ResourceSpans())
				}
			}
			// Spans that stay as they are can be read again.
			reader := newReader(b, Settings{Annotate: AnnotateNone})
			b.ReportAllocs()
			for b.Loop() {
				reader.Read(b.Context(), all, discard{})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*all.SpanCount()), "ns/span")
			b.ReportMetric(float64(all.SpanCount()), "spans/op")
		})
	}
}
