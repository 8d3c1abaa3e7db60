package dialect_test

import (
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
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/state/engine"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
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
				got.WriteString(describeFile(t, path))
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

// describeFile gives a capture's verdicts, and those of its spans alone if they differ.
func describeFile(t *testing.T, path string) string {
	t.Helper()
	capture, err := agenttest.ReadCapture(path)
	require.NoError(t, err)
	verdicts := describeCapture(t, capture)
	if len(capture.Logs) > 0 {
		if alone := describeCapture(t, agenttest.Capture{Traces: capture.Traces}); alone != verdicts {
			verdicts += " without logs\n" + alone
		}
	}
	return verdicts
}

func describeCapture(t *testing.T, capture agenttest.Capture) string {
	t.Helper()
	var out strings.Builder
	for _, verdict := range judge(t, capture) {
		describeReport(&out, &verdict)
	}
	return out.String()
}

// judge returns the verdicts on a capture, earliest run first.
func judge(t *testing.T, capture agenttest.Capture) []report.Report {
	t.Helper()
	factory, sink := runfailure.NewFactory(), new(consumertest.TracesSink)
	settings, config := processortest.NewNopSettings(factory.Type()), factory.CreateDefaultConfig()
	processor, err := factory.CreateTraces(t.Context(), settings, config, sink)
	require.NoError(t, err)
	logsProcessor, err := factory.CreateLogs(t.Context(), settings, config, consumertest.NewNop())
	require.NoError(t, err)
	require.NoError(t, processor.Start(t.Context(), engine.OfflineHost{}))
	require.NoError(t, logsProcessor.Start(t.Context(), engine.OfflineHost{}))
	for _, traces := range capture.Traces {
		require.NoError(t, processor.ConsumeTraces(t.Context(), traces))
	}
	for _, logs := range capture.Logs {
		require.NoError(t, logsProcessor.ConsumeLogs(t.Context(), logs))
	}
	require.NoError(t, logsProcessor.Shutdown(t.Context()))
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
