package render

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// explain names the run's problems, and lists its calls.
func explain(r *report.Report) (lines []string) {
	for _, p := range problem.Of(r) {
		lines = append(lines, Escape("Problem "+p.ID+": "+p.Title))
	}
	return append(lines, explainCalls(r.Trajectory)...)
}

// explainCalls says how each call was read.
func explainCalls(trajectory report.Trajectory) []string {
	if len(trajectory.Calls) == 0 {
		return nil
	}
	rows := [][]string{{"SPAN", "CALL", "DIALECT", "OUTCOME", "CATEGORY", "DECIDED BY", "EFFECT", "TARGET", "RESOLUTION", "RULE", "EXCERPT"}}
	for i := range trajectory.Calls {
		call := &trajectory.Calls[i]
		resolution := call.Resolution.String()
		if !call.RedoneBy.IsZero() {
			resolution += " by " + vocab.ShortSpan(call.RedoneBy)
		}
		rows = append(rows, []string{
			vocab.ShortSpan(call.SpanID), join(" ", call.Kind.String(), call.Name), call.Dialect,
			call.Outcome.String() + aside(cause(call.Cause, call.ExitCode)), diagnosis(call.Category, call.HTTPStatus, call.ErrorType), bases[call.Basis],
			effect(call), target(call), resolution, call.Rule, join(": ", call.Target, call.Message),
		})
	}
	lines := table(rows)
	if trajectory.Truncated {
		lines = append(lines, fmt.Sprintf("Only the first %d calls are listed (max_trajectory)", len(trajectory.Calls)))
	}
	return lines
}

var bases = map[vocab.Basis]string{
	vocab.BasisStatus:       "span status",
	vocab.BasisResult:       "result",
	vocab.BasisFinishReason: "finish reason",
	vocab.BasisDeclared:     "runfailure.call.declared",
	vocab.BasisOKWhen:       "ok_when",
	vocab.BasisFailedWhen:   "failed_when",
	vocab.BasisRequest:      "request without a span",
	vocab.BasisAnswer:       "answer to the model",
}

func effect(call *report.Call) string {
	switch {
	case call.Effect != vocab.EffectShell || !call.TargetSource.Visible():
		return call.Effect.String()
	case call.Explores:
		return "shell (explores)"
	default:
		return "shell (check)"
	}
}

func target(call *report.Call) string {
	arguments := strings.Join(call.TargetArguments, ", ")
	switch call.TargetSource {
	case vocab.TargetSourceDeclared:
		return "runfailure.call.target"
	case vocab.TargetSourceRule:
		return join(" ", arguments, "(by rule)")
	case vocab.TargetSourceCommand:
		return "command line"
	case vocab.TargetSourceArguments:
		return "all arguments" + aside(arguments)
	default:
		return cmp.Or(arguments, call.TargetSource.String())
	}
}

// table aligns rows under their heading, and drops the columns that are empty.
func table(rows [][]string) []string {
	used := make([]bool, len(rows[0]))
	for _, row := range rows[1:] {
		for column, cell := range row {
			used[column] = used[column] || cell != ""
		}
	}
	var aligned strings.Builder
	tabs := tabwriter.NewWriter(&aligned, 0, 0, len(indent), ' ', 0)
	for _, row := range rows {
		for column, cell := range row {
			if used[column] {
				fmt.Fprint(tabs, cmp.Or(Escape(cell), "-"), "\t")
			}
		}
		fmt.Fprintln(tabs)
	}
	_ = tabs.Flush() // A strings.Builder does not fail.

	lines := make([]string, 0, len(rows))
	for line := range strings.Lines(aligned.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}
