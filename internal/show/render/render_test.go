package render

import (
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func span(n byte) vocab.SpanID { return vocab.SpanID{0xc8, 0x6a, 0x73, n} }

func run(n byte) report.Run {
	trace := vocab.TraceID{0x16, 0xdc, 0xcf, n}
	return report.Run{ID: trace.String(), TraceID: trace, Service: "support", Agent: "refunds", Duration: 1.5}
}

func failure(n byte, tool string, resolution vocab.Resolution) report.Failure {
	return report.Failure{SpanID: span(n), Tool: tool, Outcome: vocab.OutcomeError, Cause: vocab.CauseResult, Resolution: resolution}
}

func reports() []report.Report {
	refused := failure(5, "book", vocab.ResolutionUnresolved)
	refused.Category, refused.HTTPStatus, refused.ErrorType = vocab.CategoryAuth, 401, "AuthError"
	return []report.Report{
		{
			Verdict: vocab.VerdictFailed, Reason: vocab.ReasonUnresolvedAction, Silent: true, Run: run(1), Summary: "The summary",
			Tool: report.Tool{Writes: 1, WritesGuessed: 1, Unread: 2}, Reply: vocab.ReplyClaimsSuccess,
			Attributes:     map[string]string{"user.id": "<7>", "plan": "free"},
			ProblemDetails: []report.ProblemDetail{{ID: "5e1f", Tool: "book", Category: vocab.CategoryAuth, HTTPStatus: 401}},
			Evidence:       []report.Failure{refused, failure(3, "book", vocab.ResolutionUnresolved), failure(2, "book", vocab.ResolutionUnresolved)},
			Trajectory: report.Trajectory{Truncated: true, Calls: []report.Call{
				{SpanID: span(1), Kind: vocab.CallKindLLM, Name: "m", Dialect: "genai", Outcome: vocab.OutcomeOK},
				{
					SpanID: span(2), Kind: vocab.CallKindTool, Name: "book", Dialect: "genai", Outcome: vocab.OutcomeError, Cause: vocab.CauseResult,
					Category: vocab.CategoryNotFound, HTTPStatus: 404, ErrorType: "NoSuchFlight",
					Basis: vocab.BasisResult, Effect: vocab.EffectWrite, Resolution: vocab.ResolutionUnresolved,
					TargetSource: vocab.TargetSourceIdentifier, TargetArguments: []string{"flight_id"},
				},
				{
					SpanID: span(4), Kind: vocab.CallKindTool, Name: "sh", Dialect: "genai", Outcome: vocab.OutcomeOK, Basis: vocab.BasisOKWhen,
					Effect: vocab.EffectShell, EffectByRule: true, Rule: "s*", Explores: true, TargetSource: vocab.TargetSourceCommand,
				},
			}},
		},
		{
			Verdict: vocab.VerdictFailed, Reason: vocab.ReasonLLMError, Run: run(2), Summary: "The last LLM call failed", Revision: 2, Tenant: "blue",
			Failures: report.Failures{Total: 240, Tolerated: 240, Truncated: true},
			Evidence: []report.Failure{failure(3, "get", vocab.ResolutionTolerated), failure(2, "get", vocab.ResolutionTolerated)},
		},
		{
			Verdict: vocab.VerdictUnknown, Reason: vocab.ReasonUnverifiedRedo, Run: run(3), Summary: "The summary", Hint: "record tool arguments", Loss: vocab.LossRestart,
			Evidence: []report.Failure{failure(1, "write_file", vocab.ResolutionUnverified)},
		},
		{Verdict: vocab.VerdictWaiting, Reason: vocab.ReasonUser, Run: report.Run{ID: "order-1234567890"}, Summary: "The run waits for a person"},
		{
			Verdict: vocab.VerdictRecovered, Reason: vocab.ReasonRedone, Run: run(5), Checkpoints: report.Checkpoints{Total: 2, Failed: 1},
			LLM: report.LLM{Error: 1, LastError: span(9), LastErrorCause: vocab.CauseRateLimit},
			Evidence: []report.Failure{{
				SpanID: span(1), Tool: "sh", Outcome: vocab.OutcomeError, Cause: vocab.CauseExitCode, ExitCode: 2, Resolution: vocab.ResolutionRedone,
				RedoneBy: span(2), ChangedArguments: []string{"cwd"}, Target: "go test", Message: "<FAIL> & more",
			}},
		},
		{Verdict: vocab.VerdictClean, Reason: vocab.ReasonClean, Run: run(6), LLM: report.LLM{Calls: 2}, Tool: report.Tool{Calls: 1}},
	}
}

func printers(t *testing.T) map[string]func(io.Writer) Printer {
	t.Helper()
	failOn, err := report.ParseSelection(report.DefaultFailOn())
	require.NoError(t, err)
	return map[string]func(io.Writer) Printer{
		"text.txt":    func(out io.Writer) Printer { return NewText(out, TextSettings{}) },
		"explain.txt": func(out io.Writer) Printer { return NewText(out, TextSettings{Explain: true}) },
		"lines.jsonl": func(out io.Writer) Printer { return NewJSON(out, report.Selection{}) },
		"junit.xml": func(out io.Writer) Printer {
			printer, err := NewJUnit(out, JUnitSettings{FailOn: failOn, Explain: true})
			require.NoError(t, err)
			return printer
		},
	}
}

func printAll(t *testing.T, newPrinter func(io.Writer) Printer, reports ...report.Report) string {
	t.Helper()
	var out strings.Builder
	printer := newPrinter(&out)
	for i := range reports {
		_, err := printer.Print(&reports[i])
		require.NoError(t, err)
	}
	require.NoError(t, printer.Close())
	return out.String()
}

func TestGolden(t *testing.T) {
	for name, printer := range printers(t) {
		got, path := printAll(t, printer, reports()...), filepath.Join("testdata", name)
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
		}
		want, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(want), got, name)
	}
}

func TestNoControlCharacterGetsThrough(t *testing.T) {
	const bad = "x\x1b[2J\r\u009b\u202e\x7f"
	r := report.Report{
		Verdict: vocab.VerdictFailed, Summary: bad, Hint: bad, Tenant: bad, Run: report.Run{ID: bad, Service: bad, Agent: bad},
		Attributes: map[string]string{bad: bad}, Loss: bad, ProblemDetails: []report.ProblemDetail{{ID: bad, Tool: bad}},
		Evidence: []report.Failure{{Tool: bad, ErrorType: bad, Rule: bad, Target: bad, Message: bad, Resolution: vocab.ResolutionRedone, ChangedArguments: []string{bad}}},
		Trajectory: report.Trajectory{Calls: []report.Call{
			{Kind: vocab.CallKindTool, Name: bad, ErrorType: bad, Dialect: bad, Rule: bad, Target: bad, Message: bad, TargetArguments: []string{bad}},
		}},
	}
	for name, printer := range printers(t) {
		got := printAll(t, printer, r)
		assert.Contains(t, got, `x\u001b[2J`, name)
		assert.NotRegexp(t, `[^\n -~]`, got, name)
	}
}

func TestColor(t *testing.T) {
	colored := func(out io.Writer) Printer { return NewText(out, TextSettings{Color: true}) }
	assert.Contains(t, printAll(t, colored, reports()[0]), "\x1b[1;31mFAILED  \x1b[0m")
}
