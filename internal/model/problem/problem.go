// Package problem groups failed and degraded runs by what went wrong in them.
package problem

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// MaxPerRun bounds the problems of one report.
const MaxPerRun = 16

// Problem is what the runs that went wrong in one way have in common.
type Problem struct {
	ID      string       `json:"id"`
	Title   string       `json:"title"`
	Service string       `json:"service"`
	Agent   string       `json:"agent"`
	Reason  vocab.Reason `json:"reason,omitempty"`
	// Tool is empty when no tool call is to blame.
	Tool       string         `json:"tool"`
	Category   vocab.Category `json:"category"`
	ErrorType  string         `json:"error_type,omitempty"`
	HTTPStatus int64          `json:"http_status,omitempty"`
	// Message is a masked excerpt.
	Message string `json:"message,omitempty"`
}

// Concerns reports whether a run with this verdict has problems.
func Concerns(verdict vocab.Verdict) bool {
	return verdict == vocab.VerdictFailed || verdict == vocab.VerdictDegraded
}

// Add lists a problem in a report whose run and reason are set, unless it is
// listed or the list is full. It takes the message as it was recorded.
func Add(r *report.Report, detail report.ProblemDetail) {
	if len(r.Problems) == MaxPerRun {
		return
	}
	detail.Category, detail.Message = cmp.Or(detail.Category, vocab.CategoryOther), mask(detail.Message)
	if detail.ID = identify(r, &detail); !slices.Contains(r.Problems, detail.ID) {
		r.Problems, r.ProblemDetails = append(r.Problems, detail.ID), append(r.ProblemDetails, detail)
	}
}

// identify must never change: stores keep a problem's state under its id.
func identify(r *report.Report, d *report.ProblemDetail) string {
	hash := sha256.New()
	for _, part := range []string{r.Run.Service, r.Run.Agent, string(r.Reason), d.Tool, string(d.Category), d.ErrorType, fmt.Sprint(d.HTTPStatus), d.Message} {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Of describes a report's problems, the one that went wrong last first.
func Of(r *report.Report) []Problem {
	details := r.ProblemDetails[:min(len(r.ProblemDetails), MaxPerRun)]
	problems := make([]Problem, len(details))
	for i, d := range details {
		problems[i] = Problem{
			ID: d.ID, Service: r.Run.Service, Agent: r.Run.Agent, Reason: r.Reason,
			Tool: d.Tool, Category: d.Category, ErrorType: d.ErrorType, HTTPStatus: d.HTTPStatus, Message: d.Message,
		}
		problems[i].Title = title(&problems[i])
	}
	return problems
}

// Infer gives problems of category other to a report that should have some and has
// none, as those of the first release. It reports whether it did.
func Infer(r *report.Report) bool {
	if !Concerns(r.Verdict) || len(r.ProblemDetails) > 0 {
		return false
	}
	r.Problems = nil
	for _, tool := range blamedTools(r) {
		Add(r, report.ProblemDetail{Tool: tool})
	}
	if len(r.Problems) == 0 {
		Add(r, report.ProblemDetail{})
	}
	return true
}

func blamedTools(r *report.Report) []string {
	if r.Reason == vocab.ReasonUnresolvedAction {
		return r.Failures.UnresolvedTools
	}
	last := slices.IndexFunc(r.Evidence, func(f report.Failure) bool { return f.SpanID == r.Tool.LastError })
	switch {
	case r.Reason == vocab.ReasonEndedOnFailure && last >= 0:
		return []string{r.Evidence[last].Tool}
	case (r.Reason == vocab.ReasonEndedOnFailure || r.Reason == vocab.ReasonLoop) && len(r.Failures.Tools) == 1:
		return r.Failures.Tools
	}
	return nil
}
