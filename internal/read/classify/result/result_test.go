package result

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

func read(text string, effect vocab.Effect) Finding {
	found := new(Reader).Read(text, Call{Effect: effect})
	found.Message = ""
	return found
}

func mcp(text string, isError bool) string {
	return `{"content":[{"type":"text","text":` + strconv.Quote(text) + `}],"isError":` + strconv.FormatBool(isError) + `}`
}

func printedByPython(text, isError string) string {
	return `meta=None content=[TextContent(type='text', text=` + strconv.Quote(text) + `, annotations=None)] isError=` + isError
}

var failures = []string{
	mcp("502", true), mcp(mcp("502", true), false), mcp(`{"success":false}`, false), mcp("Error: no", false),
	printedByPython("502", "True"), printedByPython(mcp("it's down", true), "False"),
	`meta=None content=[TextContent(type='text', text='cut in the middle... isError=True`,
	`CallToolResult(content=[], is_error=True)`,
	`{"jsonrpc":"2.0","result":{"content":[],"isError":true}}`,
	`{"content":[],"structuredContent":{"ok":false}}`,
	`[{"type":"text","text":"Error: no"}]`,
	`{"error":{"code":7}}`, `{"error":"no"}`, `{"error":true}`, `{"error":["no"]}`, `{'error': 'no', 'id': None}`,
	`{"error":"cut sh`,
	`{"success":false}`, `{"success":0}`, `{"ok":false}`, `{'ok': False}`, `{"successful":false}`,
	`{"status":"Error"}`, `{"status":"failed"}`,
	"Error: quota", "\nERROR: quota\nmore", `"ERROR: quota"`, `"{\"error\": \"no\"}"`, "Error executing tool x: no",
	"EACCES: permission denied", "\ufeffError: no",
	`{"result":{"content":[{"type":"text","text":"Error: x"}]}}`, `{"output":` + mcp("x", true) + `}`, `{"id":1,"response":` + mcp("x", true) + `}`,
	`{"id":1,"result":` + strconv.Quote(mcp("x", true)) + `}`, `{"output":` + strconv.Quote(printedByPython("x", "True")) + `}`,
	`{"result":"Error: x"}`, `{"type":"text","text":"Error: x"}`, `{"type":"error-text","value":"x"}`, `{"type":"json","value":{"error":"x"}}`,
}

var successes = []string{
	"", "done", "null", mcp("sent", false), printedByPython("the error rate is low, isError=True", "False"),
	mcp(`{"rows":[{"error":"old"}]}`, false),
	`{"error":null}`, `{"error":"","errors":[]}`, `{"error":false}`, `{"error":0}`, `{"error":{}}`, `{'error': None}`,
	`{"success":true}`, `{"success":3}`, `{"success":null}`, `{"ok":[]}`,
	`{"status":"cancelled"}`, `{"rows":[{"error":"old"}]}`, `{"result":{"error":"old"}}`, `[{"id":1,"error":"old"}]`,
	`{"note":"\"error\": true"}`, `{"exit_code":0,"output":"Error: expected"}`,
	"Sent.\nError: only on the second line", "Errors: 0", "Error rates fell",
	"Exit code 1 means that nothing matched", "The manual explains exit code 2", "exit code 0\nError: expected",
	"Request timed out errors fell.\nGood.",
	`{"result":"sent"}`, `{"job":7,"result":"Error: old"}`, `{"response":{"error":"old"}}`, `{"type":"log","text":"Error: old"}`,
	`{"exit_code":0,"output":` + strconv.Quote(mcp("x", true)) + `}`,
	`{"return_code":"88213"}`, `{"returnCode":200}`, "Return code: 5521", `{"code":7}`, `{"rc":1}`, `{"code":200,"stdout":""}`, "#!/bin/sh\nexit 1",
}

func TestFailures(t *testing.T) {
	for _, text := range failures {
		assert.Equal(t, Finding{Cause: vocab.CauseResult}, read(text, vocab.EffectWrite), text)
	}
}

func TestSuccesses(t *testing.T) {
	for _, text := range successes {
		assert.Equal(t, Finding{}, read(text, vocab.EffectWrite), text)
	}
}

func TestExitCodes(t *testing.T) {
	for _, text := range []string{
		"exit code 2\nout", "Exit code: 2", "(exit code 2) out", "(exit code 2\nhint) out", "exit status 2", "Error: Exit code 2\nout",
		"Process exited with code 2", "Command failed with exit code 2: make", "<returncode>2</returncode>\nout",
		"Chunk ID: a1\nWall time: 1 second\nProcess exited with code 2\nOutput:", `"exit code 2\nout"`,
		"out\n[Command finished with exit code 2]\n", "out\nExit code: 2", "out (exit code 2)", "out\nexit_code=2",
		"exit code 2\nthe test timed out", mcp("exit code 2", false),
		`{"returncode":2}`, `{"exitCode":"2"}`, `{"exit_code":2.0,"success":false}`, `{"output":"","metadata":{"exit_code":2}}`,
		`CompletedProcess(args=['make'], returncode=2)`,
		`{"code":2,"stdout":"","stderr":"x"}`, `{"rc":2}`, `{"result":"out\nexit code 2"}`, "[exit 2]\nout", "out\n[exit 2]",
		"out\nCommand '['make']' returned non-zero exit status 2.", "exit code 0\nout\n[Command finished with exit code 2]",
		"out\n[The command completed with exit code 2.]\n[Current working directory: /w]\n[Python interpreter: /bin/python]",
	} {
		assert.Equal(t, Finding{Cause: vocab.CauseExitCode, ExitCode: 2}, read(text, vocab.EffectShell), text)
	}
}

func TestCommandsThatDidNotExit(t *testing.T) {
	for text, want := range map[string]Finding{
		`{"returncode":-1,"output":""}`: {Unfinished: true},
		`{"exit_code":null}`:            {Unfinished: true},
		`{"status":"running"}`:          {Unfinished: true},
		"exit code -1":                  {Unfinished: true},
		"(Command still running) out":   {Unfinished: true},
		`{"returncode":-9}`:             {Cause: vocab.CauseExitCode, ExitCode: -9},

		`{"returncode":-1,"exception_info":"Command timed out after 30 seconds"}`: {Cause: vocab.CauseTimeout},

		"exit code -1\nThe command timed out":     {Cause: vocab.CauseTimeout},
		"(exit code 124 (timed out after 600s)) ": {Cause: vocab.CauseTimeout, ExitCode: 124},
		"Command timed out after 2m\nout":         {Cause: vocab.CauseTimeout},
		"exit code 0\nexit code 1":                {},

		`{"running":true,"pid":3}`:                    {Unfinished: true},
		`{"running":false}`:                           {},
		"exit code -1\nTimeout":                       {Cause: vocab.CauseTimeout},
		"exit code -1\nout\nmore\nkilled: timeout.":   {Cause: vocab.CauseTimeout},
		`{"exit_code":-1,"output":"timeout reached"}`: {Cause: vocab.CauseTimeout},
		"exit code -1\ntimeout = 5\nwrote timeout.md": {Unfinished: true},

		"Command was automatically cancelled because it exceeded the timeout of 5 minutes":        {Cause: vocab.CauseTimeout},
		"out\n[The command timed out after 30.0 seconds. You may wait longer]":                    {Cause: vocab.CauseTimeout},
		"The command 'pytest' was cancelled because it took more than 30 seconds.":                {Cause: vocab.CauseTimeout},
		"out\n[The command has no new output after 30 seconds. You may wait longer]":              {Unfinished: true},
		"Command ran for too long and was moved to the background":                                {Unfinished: true},
		"Command was cancelled by user":                                                           {Unfinished: true},
		`{"stdout":"","interrupted":true}`:                                                        {Unfinished: true},
		`{"stdout":"","timedOutAfterMs":120000}`:                                                  {Unfinished: true},
		`{"exitCode":null,"signal":"SIGKILL"}`:                                                    {Cause: vocab.CauseResult},
		`{"stdout":"","signal":"none"}`:                                                           {},
		"ok: pauses when it was moved to the background":                                          {},
		`{"exitCode":0,"signal":null}`:                                                            {},
		"Output: x\nExit Code: 1\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 4": {Cause: vocab.CauseExitCode, ExitCode: 1},
		`{"stdout":"","interrupted":false}`:                                                       {},

		`{"returncode":-1,"output":"fixed the timeout","exception_info":"action was not executed"}`: {Unfinished: true},
	} {
		assert.Equal(t, want, read(text, vocab.EffectShell), text)
	}
}

func TestOutputThatStartsWithAnObject(t *testing.T) {
	failed := Finding{Cause: vocab.CauseExitCode, ExitCode: 1}
	for text, want := range map[string]Finding{
		`{"Action":"fail"}` + "\n[Command finished with exit code 1]": failed,
		"{ port: 3000, cut off\nExit code: 1":                         failed,
		`{"exit_code":1}` + "\nA note from the harness":               failed,
		`{"isError":true}` + "\nA note from the harness":              {Cause: vocab.CauseResult},
		`{"error":"retrying"}` + "\nExit code: 0":                     {},
		`{"error":"no"}` + "\nPlease fix your mistakes.":              {Cause: vocab.CauseResult},
		`{"stdout":"x"}` + "\nExit code: 1":                           failed,
	} {
		assert.Equal(t, want, read(text, vocab.EffectShell), text)
	}
}

func TestAnEditMayQuoteAnExitCode(t *testing.T) {
	assert.Zero(t, new(Reader).Read("Edited a.py:\nexit_code = 1", Call{Effect: vocab.EffectWrite, EditsFile: true}))
	assert.Equal(t, vocab.CauseExitCode, new(Reader).Read("no such hunk\nExit code: 1", Call{Effect: vocab.EffectWrite, EditsFile: true}).Cause)
}

func TestWorkflowStatuses(t *testing.T) {
	for status, want := range map[string]Finding{
		"completed":     {Nested: 2},
		"failed":        {Nested: 2, Cause: vocab.CauseResult},
		"rejected":      {Cause: vocab.CauseRejected},
		"waiting_user":  {Nested: 2, Waiting: true},
		"waiting_event": {Nested: 2, Waiting: true, ForEvent: true},
	} {
		assert.Equal(t, want, read(`{"status":"`+status+`","tool_calls":2}`, vocab.EffectWrite), status)
	}
	assert.Equal(t, Finding{}, read(`{"status":"failed"}`, vocab.EffectRead))
	assert.Equal(t, Finding{}, read(`{"status":"rejected"}`, vocab.EffectRead))
	assert.Equal(t, Finding{Cause: vocab.CauseResult}, read(`{"status":"error"}`, vocab.EffectRead))
}

func TestMessages(t *testing.T) {
	for text, want := range map[string]string{
		mcp(mcp("502 Bad Gateway", true), false):        "502 Bad Gateway",
		`{"error":{"code":7,"message":"card expired"}}`: "card expired",
		`{"success":false,"message":"no seat"}`:         "no seat",
		`{"exit_code":1,"stdout":"a","stderr":"b"}`:     "b",
	} {
		assert.Equal(t, want, new(Reader).Read(text, Call{Effect: vocab.EffectWrite}).Message, text)
	}
}

func TestDiagnose(t *testing.T) {
	timeout := Diagnosis{Cause: vocab.CauseTimeout, ReplyLost: true}
	for _, tt := range []struct {
		errorType, message string
		want               Diagnosis
	}{
		{"TimeoutError", "", timeout},
		{"", "Error: request timed out", timeout},
		{"", "context deadline exceeded", timeout},
		{"", "timeout", timeout},
		{"", "operation timeout", timeout},
		{"", "invalid value for timeout", Diagnosis{}},
		{"", "HTTP 504", timeout},
		{"", "read ECONNRESET", Diagnosis{ReplyLost: true}},
		{"", "timeout calling upstream", timeout},
		{"", "write: broken pipe", Diagnosis{ReplyLost: true}},
		{"", "unexpected EOF", Diagnosis{ReplyLost: true}},
		{"", "No response received", Diagnosis{ReplyLost: true}},
		{"", "SyntaxError: unexpected EOF while parsing", Diagnosis{}},
		{"RateLimitError", "", Diagnosis{Cause: vocab.CauseRateLimit}},
		{"", "429", Diagnosis{Cause: vocab.CauseRateLimit}},
		{"", "Error code: 429 - slow down", Diagnosis{Cause: vocab.CauseRateLimit}},
		{"", "MCP error -32602: Invalid arguments", Diagnosis{Cause: vocab.CauseInvalidArguments}},
		{"", "order 429 not found", Diagnosis{}},
		{"", "Error: 4290 is too much", Diagnosis{}},
		{"", "EACCES: open 'timeout.md'", Diagnosis{}},
		{"", "Error: timeout must be positive", Diagnosis{}},
		{"", "connect ECONNREFUSED", Diagnosis{}},
		{"", "boom\n  at listOnTimeout (timed out)", Diagnosis{}},
	} {
		assert.Equal(t, tt.want, Diagnose(tt.errorType, tt.message, 0), "%s %s", tt.errorType, tt.message)
	}
}
