package problem

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

func failed() *report.Report {
	return &report.Report{Verdict: vocab.VerdictFailed, Reason: vocab.ReasonUnresolvedAction, Run: report.Run{Service: "support", Agent: "refunds"}}
}

func unauthorized() report.ProblemDetail {
	return report.ProblemDetail{Tool: "refund", Category: vocab.CategoryAuth, HTTPStatus: 401, ErrorType: "HTTPError"}
}

func TestTheIDIsStableAndCoversEveryPart(t *testing.T) {
	r := failed()
	Add(r, unauthorized())
	Add(r, unauthorized())
	assert.Equal(t, []string{"676334576d10bfbc"}, r.Problems)
	assert.Equal(t, "refund failed: not authenticated (HTTP 401, HTTPError)", Of(r)[0].Title)

	for i, change := range []func(*report.Report, *report.ProblemDetail){
		func(r *report.Report, _ *report.ProblemDetail) { r.Run.Service, r.Run.Agent = "supportr", "efunds" },
		func(r *report.Report, _ *report.ProblemDetail) { r.Run.Agent = "" },
		func(r *report.Report, _ *report.ProblemDetail) { r.Reason = vocab.ReasonLoop },
		func(_ *report.Report, d *report.ProblemDetail) { d.Tool = "charge" },
		func(_ *report.Report, d *report.ProblemDetail) { d.Category = vocab.CategoryPermission },
		func(_ *report.Report, d *report.ProblemDetail) { d.ErrorType = "" },
		func(_ *report.Report, d *report.ProblemDetail) { d.HTTPStatus = 403 },
		func(_ *report.Report, d *report.ProblemDetail) { d.Message = "expired" },
	} {
		other, detail := failed(), unauthorized()
		change(other, &detail)
		Add(other, detail)
		assert.NotEqual(t, r.Problems, other.Problems, i)
	}
}

func TestAReportHasFewProblems(t *testing.T) {
	r := failed()
	for i := range 100 {
		Add(r, report.ProblemDetail{Tool: fmt.Sprint("tool", i)})
	}
	assert.Len(t, r.Problems, MaxPerRun)
}

func TestMask(t *testing.T) {
	for want, messages := range map[string][]string{
		"Order * not found.":                   {"Order #W2378156 not found.", "Order 17 not found.", "Order 'my  order' not found.", "Order 550e8400-e29b-41d4 not found.", "Order deadbeefcafe not found."},
		"ENOENT: no such file, open *":         {"ENOENT: no such file, open '/a/b c.txt'", `ENOENT: no such file, open C:\a\b`, "ENOENT: no such file, open notes.md", `ENOENT: no such file, open "cut sho…`},
		"Can't reach *: it's down":             {"Can't reach https://a.example/x: it's down", "Can't reach ann@example.com: it's down"},
		"Unknown users [*]":                    {`Unknown users ["a", "b"]`, "Unknown users [1, 2, 3]", "Unknown users ['O'Neil']"},
		"Incorrect API key: *":                 {`Error code: 401 - {'error': {'message': 'Incorrect API key: sk-12', 'type': 'x'}}`, `{"message":"Incorrect API key: \"abc\""}`},
		"KeyError: *":                          {"KeyError: 'name'", "KeyError: 7"},
		"a b c d e f g h i j k l m n …":        {"a b c d e f g h i j k l m n o p", "a b c d e f g h i j k l m n oth…"},
		"requests.exceptions.HTTPError: * Bad": {"requests.exceptions.HTTPError: 400 Bad"},
		"":                                     {"", "404", `"'`, "/a/b: 3"},
	} {
		for _, message := range messages {
			assert.Equal(t, want, mask(message), message)
		}
	}
}

func TestAReportOfTheFirstReleaseIsGivenProblems(t *testing.T) {
	r := failed()
	r.Failures.UnresolvedTools = []string{"refund", "send"}
	assert.True(t, Infer(r))
	assert.False(t, Infer(r))
	assert.Equal(t, "send failed", Of(r)[1].Title)
	assert.Equal(t, vocab.CategoryOther, Of(r)[1].Category)

	crashed := &report.Report{Verdict: vocab.VerdictFailed, Reason: vocab.ReasonRunError}
	assert.True(t, Infer(crashed))
	assert.Equal(t, "The run ended in an error", Of(crashed)[0].Title)
	assert.False(t, Infer(&report.Report{Verdict: vocab.VerdictUnknown}))
}

func TestATitleLeavesOutWhatMaskingHasEmptied(t *testing.T) {
	for message, why := range map[string]string{
		"401 Client Error for url: https://a.example/7": "Client Error for url: *",
		"<returncode>1</returncode>":                    "a check did not pass",
		"Process exited with code 2":                    "a check did not pass",
		"Exit code 2: no tests ran":                     "Exit code *: no tests ran",
	} {
		assert.Equal(t, "bash failed: "+why, title(&Problem{Tool: "bash", Category: vocab.CategoryCheckFailed, Message: mask(message)}))
	}
}
