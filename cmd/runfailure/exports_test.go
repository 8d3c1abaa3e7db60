package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/report"
)

// sample is one of the files that `make export-samples` makes.
func sample(t *testing.T, name string) string {
	t.Helper()
	file, err := os.Open("testdata/exports/" + name + ".gz")
	require.NoError(t, err)
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	require.NoError(t, err)
	content, err := io.ReadAll(inflated)
	require.NoError(t, err)
	return string(content)
}

// judged sums up each run by its conversation, which the samples name after its script.
func judged(t *testing.T, input string) (verdicts, counts map[string]string) {
	t.Helper()
	got := invoke(t, input, "check", "--format", "json", "-")
	require.Equal(t, exitFailed, got.code, got.stderr)
	verdicts, counts = map[string]string{}, map[string]string{}
	for line := range strings.Lines(got.stdout) {
		var r report.Report
		require.NoError(t, json.Unmarshal([]byte(line), &r))
		script := strings.Trim(r.Run.ConversationID, `"`)
		verdicts[script] += r.Verdict.String()
		counts[script] = fmt.Sprint(r.Reason, r.LLM.Calls, r.Tool.Calls, r.Tool.Unread, r.Tokens, r.Failures, r.Reply)
	}
	return verdicts, counts
}

func TestExportsAreJudgedLikeTheirSpans(t *testing.T) {
	want := map[string]string{
		"clean": "clean", "redone": "recovered", "other_target": "failed", "returned_error": "failed", "paused": "waiting", "llm_error": "failed",
	}
	asArray := func(text, between string) string {
		return "[" + strings.ReplaceAll(strings.TrimSpace(text), between, strings.Replace(between, "\n", ",\n", 1)) + "]"
	}
	console := sample(t, "console.txt")
	for spans, exports := range map[string]map[string]string{
		"console.otlp.pb": {
			"console":              console,
			"console as an array":  asArray(console, "\n{"),
			"console with prints":  "Starting\n" + strings.ReplaceAll(console, "\n}\n", "\n}\n{'step': 1}\n[INFO] thinking... "),
			"console from Windows": "\ufeff" + strings.ReplaceAll(console, "\n", "\r\n"),
			"Phoenix":              sample(t, "console.phoenix.jsonl"),
			"Phoenix as OTLP":      sample(t, "console.phoenix-otlp.json"),
			"Phoenix data frame":   sample(t, "console.phoenix-frame.jsonl"),
			"Phoenix API page":     `{"data":` + asArray(sample(t, "console.phoenix.jsonl"), "\n") + `,"next_cursor":null}`,
		},
		"langfuse.otlp.pb": {"Langfuse": sample(t, "langfuse.jsonl")},
		"langsmith.otlp.pb": {
			"LangSmith":          sample(t, "langsmith.jsonl"),
			"LangSmith API page": `{"runs":` + asArray(sample(t, "langsmith.jsonl"), "\n") + `,"cursors":{}}`,
		},
	} {
		_, wantCounts := judged(t, sample(t, spans))
		for name, export := range exports {
			t.Run(name, func(t *testing.T) {
				verdicts, counts := judged(t, export)
				assert.Equal(t, want, verdicts)
				assert.Equal(t, wantCounts, counts)
			})
		}
	}
}

func TestConsoleSpanThatIsTornIsNotTakenForAPrint(t *testing.T) {
	torn := strings.Replace(sample(t, "console.txt"), `    "status": {`, "Thinking...\n"+`    "status": {`, 1)
	got := invoke(t, torn, "check", "-")
	assert.Equal(t, exitBadInput, got.code)
	assert.Contains(t, got.stderr, "not valid JSON")
	assert.Contains(t, got.stdout, "6 runs")
}
