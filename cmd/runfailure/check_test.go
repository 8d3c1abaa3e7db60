package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

func TestCheck(t *testing.T) {
	clean := line(t, 1, agenttest.Run(agenttest.Tool("write_file", `{"path":"a.md"}`, "saved")))
	failed := line(t, 2, agenttest.Run(agenttest.FailedWrite("secret.md")))
	again := line(t, 4, agenttest.Run(agenttest.FailedWrite("b.md")))
	unknown := line(t, 3, agenttest.Unsent(agenttest.LLM(), agenttest.Write("a.md")))
	oldVerdict := asLine(t, wire.Encode([]wire.Verdict{{Report: report.Report{Verdict: vocab.VerdictFailed, Run: report.Run{ID: "old"}}}}))
	firstSaid := func(verdict vocab.Verdict, revision int64) string {
		return asLine(t, wire.Encode([]wire.Verdict{{Report: report.Report{
			Verdict: verdict, Revision: revision, Run: report.Run{ID: agenttest.TraceID(1).String()},
		}}}))
	}

	for name, tt := range map[string]struct {
		stdin          string
		flags          []string
		code           int
		stdout, stderr string
	}{
		"clean":              {clean, nil, 0, `^CLEAN .*\n\n1 run: 1 clean\n$`, `^$`},
		"in order of input":  {failed + clean, nil, 1, `(?s)^FAILED .*write_file failed.*CLEAN .*2 runs: 1 failed, 1 clean\n$`, `^$`},
		"overturned":         {clean + firstSaid(vocab.VerdictFailed, 1), nil, 0, `^CLEAN `, `cleared 1 run that a verdict span in the input calls failed`},
		"revised already":    {clean + firstSaid(vocab.VerdictClean, 2) + firstSaid(vocab.VerdictFailed, 1), nil, 0, `^CLEAN `, `^$`},
		"unknown fails":      {unknown, nil, 1, `(?s)^UNKNOWN .*Hint: `, `^$`},
		"fail on nothing":    {failed, []string{"--fail-on", ""}, 0, `^FAILED `, `^$`},
		"fail on others":     {failed, []string{"--fail-on", "unknown,llm_error"}, 0, `^FAILED `, `^$`},
		"fail on a reason":   {failed, []string{"--fail-on", "unresolved_action"}, 1, `^FAILED `, `^$`},
		"fail on a typo":     {failed, []string{"--fail-on", "faild"}, 2, `^$`, `--fail-on: "faild" is neither`},
		"json":               {failed + clean, []string{"--format", "json"}, 1, `^\{"verdict":"failed".*\n\{"verdict":"clean".*\n$`, `^$`},
		"junit":              {failed + clean, []string{"--format", "junit", "--fail-on="}, 0, `tests="2" failures="1"`, `^$`},
		"only":               {failed + clean + unknown, []string{"--only", "unknown"}, 1, `^UNKNOWN .*\n(  .*\n)+\n3 runs: 1 failed, 1 unknown, 1 clean\n$`, `^$`},
		"only in JSON":       {failed + clean, []string{"--only", "clean", "--format", "json"}, 1, `^\{"verdict":"clean".*\n$`, `^$`},
		"only in JUnit":      {failed + clean, []string{"--only", "failed", "--format", "junit"}, 1, `(?s)tests="2" failures="1".*skipped="0">\s*<testcase[^>]*>\s*<failure[^<]*</failure>\s*</testcase>\s*</testsuite>`, `^$`},
		"only a typo":        {failed, []string{"--only", "faild"}, 2, `^$`, `--only: "faild" is neither`},
		"problems":           {failed + again + clean, []string{"--problems"}, 1, `^FAILED +\w{16} .*\n  write_file failed.*\n  2 of 3 runs: .*\n\n1 problem in 3 runs: 2 failed, 1 clean\n$`, `^$`},
		"problems in JSON":   {failed + again, []string{"--problems", "--format", "json"}, 1, `^\{"id":"\w{16}",.*"tool":"write_file".*"runs":2,.*\n$`, `^$`},
		"problems in JUnit":  {failed + again, []string{"--problems", "--format", "junit"}, 1, `tests="1" failures="1"`, `^$`},
		"no problems":        {clean, []string{"--problems"}, 0, `^0 problems in 1 run: 1 clean\n$`, `^$`},
		"known problem":      {again + clean, []string{"--baseline", writeFile(t, failed+clean)}, 0, `(?s)^FAILED .*KNOWN .*against 1 of 2 in the baseline`, `^$`},
		"new problem":        {failed, []string{"--baseline", writeFile(t, clean), "--format", "json"}, 1, `^\{"verdict":"failed".*\n$`, `^NEW `},
		"damaged baseline":   {failed, []string{"--baseline", writeFile(t, failed+clean[:99])}, 2, `^$`, `--baseline: .*line 2: cut off`},
		"empty baseline":     {failed, []string{"--baseline", t.TempDir()}, 2, `^$`, `--baseline: no agent run`},
		"bad format":         {clean, []string{"--format", "xml"}, 2, `^$`, `--format: "xml"`},
		"bad flag":           {clean, []string{"--\x1b[2J"}, 2, `^$`, `^runfailure: unknown flag: --\\u001b\[2J; see`},
		"excerpts":           {failed, []string{"--excerpts"}, 1, `secret\.md`, `^$`},
		"explain":            {failed, []string{"--explain"}, 1, `(?s)tool write_file +\w+ +error \(status\).*Tools seen.*write_file +write +guessed +path`, `^$`},
		"cut-off last line":  {failed + clean[:99], nil, 2, `1 run: 1 failed`, `^runfailure: standard input: line 2: cut off\n$`},
		"no spans":           {"", nil, 2, `^$`, `holds no spans`},
		"no run":             {line(t, 1, agenttest.Plain("GET /")), nil, 2, `^$`, `no agent run in 1 span`},
		"missing file":       {clean, []string{"absent.json"}, 2, `^$`, `absent.json: no such file`},
		"collector's output": {clean + oldVerdict, nil, 0, `\n1 run: 1 clean\n$`, `^$`},
	} {
		t.Run(name, func(t *testing.T) {
			got := invoke(t, tt.stdin, append([]string{"check", "-"}, tt.flags...)...)
			assert.Equal(t, tt.code, got.code)
			assert.Regexp(t, tt.stdout, got.stdout)
			assert.Regexp(t, tt.stderr, got.stderr)
			assert.NotContains(t, got.stdout, "\x1b")
			if name != "excerpts" {
				assert.NotContains(t, got.stdout, "secret")
			}
		})
	}
}

// Mastra names the tool of a broken request only in its answer to the model.
func TestBrokenReadIsNotTakenForAWrite(t *testing.T) {
	capture, err := os.ReadFile("../../testdata/frameworks/mastra/bad_args.otlp.jsonl")
	require.NoError(t, err)
	assert.Regexp(t, `^FAILED `, invoke(t, string(capture), "check", "-").stdout)
	assert.Regexp(t, `^DEGRADED `, invoke(t, strings.ReplaceAll(string(capture), "write_file", "read_file"), "check", "-").stdout)
}

func TestCheckConfig(t *testing.T) {
	t.Setenv("TOOL", "write_*")
	t.Setenv("LIMIT", "5")
	const lenient = `{max_evidence: "${LIMIT}", tools: [{name: "${env:TOOL}", effect: read}]}`
	const two = "processors:\n  run_failure:\n  run_failure/lenient: " + lenient
	for name, tt := range map[string]struct {
		yaml, processor string
		code            int
		stderr          string
	}{
		"empty section":   {"processors:\n  run_failure:\n", "", 1, `^$`},
		"whole collector": {"exporters: {kafka: {password: '${file:/absent}', user: '${env:UNSET}'}}\nprocessors:\n  batch: {timeout: '${vault:x}'}\n  run_failure/x: " + lenient, "", 0, `^$`},
		"several":         {two, "", 2, `choose one of run_failure, run_failure/lenient with --processor`},
		"one chosen":      {two, "run_failure/lenient", 0, `^$`},
		"wrong choice":    {two, "run_failure/x", 2, `"run_failure/x" is not one of`},
		"none":            {"processors: {batch: {}}", "", 2, `there is no run_failure under processors`},
		"unknown key":     {"processors: {run_failure: {graze: 1s}}", "", 2, `(?s)processors::run_failure: .*graze`},
		"bad value":       {"processors: {run_failure: {ignore: ['span.name ==']}}", "", 2, `processors::run_failure: .*ignore`},
		"not YAML":        {"processors: [\n", "", 2, `line \d`},
	} {
		t.Run(name, func(t *testing.T) {
			failed := line(t, 1, agenttest.Run(agenttest.FailedWrite("a.md"), agenttest.Write("b.md")))
			got := invoke(t, failed, "check", "--config", writeFile(t, tt.yaml), "--processor", tt.processor, "-")
			assert.Equal(t, tt.code, got.code)
			assert.Regexp(t, tt.stderr, got.stderr)
		})
	}
}

func TestVersion(t *testing.T) {
	assert.Equal(t, "runfailure version dev\n", invoke(t, "", "--version").stdout)
}
