package dialect_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/state/engine"
	"github.com/runfailure/runfailure/internal/wire"
	"github.com/runfailure/runfailure/processor/runfailure"
)

var update = flag.Bool("update", false, "rewrite testdata/*.golden from the captures")

const captureSuffix = ".otlp.jsonl"

// TestCaptures runs every capture through the processor with its default config.
// A framework's verdicts are one golden file, which holds no ids or times, so that
// a capture can be remade without changing it.
func TestCaptures(t *testing.T) {
	paths, err := filepath.Glob("../../../testdata/*/*/*" + captureSuffix)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	byFramework := map[string][]string{}
	for _, path := range paths {
		framework := filepath.Base(filepath.Dir(path))
		byFramework[framework] = append(byFramework[framework], path)
	}

	for framework, paths := range byFramework {
		t.Run(framework, func(t *testing.T) {
			var got strings.Builder
			for _, path := range paths {
				fmt.Fprintln(&got, strings.TrimSuffix(filepath.Base(path), captureSuffix))
				for _, verdict := range judgeFile(t, path) {
					describeReport(&got, &verdict)
				}
			}
			golden := filepath.Join("testdata", framework+".golden")
			if *update {
				require.NoError(t, os.WriteFile(golden, []byte(got.String()), 0o600))
			}
			want, err := os.ReadFile(golden)
			require.NoError(t, err)
			require.Equal(t, string(want), got.String())
		})
	}
}

func judgeFile(t *testing.T, path string) []report.Report {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return judge(t, func(consume func(ptrace.Traces) error) {
		for line := range bytes.Lines(text) {
			traces, err := new(ptrace.JSONUnmarshaler).UnmarshalTraces(line)
			require.NoError(t, err)
			require.NoError(t, consume(traces))
		}
	})
}

// judge returns the verdicts on the spans that send delivers, earliest run first.
func judge(t *testing.T, send func(func(ptrace.Traces) error)) []report.Report {
	t.Helper()
	factory, sink := runfailure.NewFactory(), new(consumertest.TracesSink)
	processor, err := factory.CreateTraces(t.Context(), processortest.NewNopSettings(factory.Type()), factory.CreateDefaultConfig(), sink)
	require.NoError(t, err)
	require.NoError(t, processor.Start(t.Context(), engine.OfflineHost{}))
	send(func(traces ptrace.Traces) error { return processor.ConsumeTraces(t.Context(), traces) })
	require.NoError(t, processor.Shutdown(t.Context()))

	var reports []report.Report
	for _, traces := range sink.AllTraces() {
		for _, span := range wire.VerdictSpans(traces) {
			verdict, err := wire.DecodeReport(span)
			require.NoError(t, err)
			reports = append(reports, verdict)
		}
	}
	slices.SortFunc(reports, func(a, b report.Report) int {
		return cmp.Or(a.Run.Start.Compare(b.Run.Start), cmp.Compare(a.Run.Duration, b.Run.Duration))
	})
	return reports
}

func describeReport(out *strings.Builder, r *report.Report) {
	fmt.Fprintf(out, "  %s/%s", r.Verdict, r.Reason)
	if r.Silent {
		out.WriteString(" silent")
	}
	fmt.Fprintf(out, " %s:%s", r.Run.Dialect, r.Run.Agent)
	for _, count := range []struct {
		name  string
		value int64
	}{
		{"agents", r.Run.Agents},
		{"llm.ok", r.LLM.OK},
		{"llm.warning", r.LLM.Warning},
		{"llm.error", r.LLM.Error},
		{"llm.cancelled", r.LLM.Cancelled},
		{"ok", r.Tool.OK},
		{"error", r.Tool.Error},
		{"uncertain", r.Tool.Uncertain},
		{"waiting", r.Tool.Waiting},
		{"denied", r.Tool.Denied},
		{"cancelled", r.Tool.Cancelled},
		{"unrecorded", r.Tool.Unrecorded},
		{"in", r.Tokens.Input},
		{"out", r.Tokens.Output},
	} {
		if count.value != 0 {
			fmt.Fprintf(out, " %s=%d", count.name, count.value)
		}
	}
	out.WriteString("\n")
	for _, failure := range r.Evidence {
		fmt.Fprintf(out, "    %s %s %s", failure.Tool, failure.Cause, failure.Resolution)
		if len(failure.ChangedArguments) > 0 {
			fmt.Fprintf(out, " changed=%s", strings.Join(failure.ChangedArguments, ","))
		}
		out.WriteString("\n")
	}
}
