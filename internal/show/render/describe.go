package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// describe says what happened in a run, worst first, in lines that are safe to print.
func describe(r *report.Report) []string {
	var lines []string
	if !evidenceTellsAll(r) {
		lines = append(lines, r.Summary)
	}
	for _, group := range groupFailures(r.Evidence) {
		lines = append(lines, describeFailures(group, r.Failures.Truncated))
		lines = append(lines, excerpts(group)...)
	}
	if f := r.Failures; f.Truncated {
		lines = append(lines, fmt.Sprintf("%s in all, not every one listed: %d unresolved, %d unverified, %d redone, %d tolerated",
			vocab.Count(f.Total, "failure"), f.Unresolved, f.Unverified, f.Redone, f.Tolerated))
	}
	if r.Reply != vocab.ReplyNone {
		lines = append(lines, "The agent's reply "+r.Reply.Words())
	}
	if r.LLM.Error > 0 && r.Reason != vocab.ReasonLLMError {
		lines = append(lines, fmt.Sprintf("%s failed%s, last at span %s",
			vocab.Count(r.LLM.Error, "LLM call"), aside(r.LLM.LastErrorCause.String()), vocab.ShortSpan(r.LLM.LastError)))
	}
	if n := r.Checkpoints.Failed; n > 0 {
		lines = append(lines, fmt.Sprintf("The run failed %d of %s", n, vocab.Count(r.Checkpoints.Total, "checkpoint")))
	}
	if n := r.Tool.PossibleDuplicates; n > 0 {
		lines = append(lines, vocab.Count(n, "write")+" may have happened twice")
	}
	if r.Verdict == vocab.VerdictFailed && r.Tool.Writes > 0 {
		lines = append(lines, describeWrites(r.Tool))
	}
	if n := r.Tool.Unread; n > 0 {
		lines = append(lines, "No result was recorded for "+vocab.Count(n, "tool call")+": a failure under status OK would not show")
	}
	if r.Loss != vocab.LossNone {
		lines = append(lines, "Evidence may have been lost"+aside(r.Loss.String()))
	}
	if r.Hint != "" {
		lines = append(lines, "Hint: "+r.Hint)
	}
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	return lines
}

// evidenceTellsAll reports whether the summary would only repeat other lines.
func evidenceTellsAll(r *report.Report) bool {
	switch r.Reason {
	case vocab.ReasonClean:
		return true
	case vocab.ReasonUnresolvedAction, vocab.ReasonUnverifiedRedo, vocab.ReasonRedone, vocab.ReasonMovedOn:
		return len(r.Evidence) > 0
	default:
		return false
	}
}

// groupFailures joins the failures that one sentence can describe, keeping their order.
func groupFailures(evidence []report.Failure) [][]report.Failure {
	var groups [][]report.Failure
	for _, f := range evidence {
		i := slices.IndexFunc(groups, func(group []report.Failure) bool {
			g := &group[0]
			return g.Tool == f.Tool && g.Resolution == f.Resolution && g.Outcome == f.Outcome && g.Rule == f.Rule && trouble(g) == trouble(&f)
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

func describeFailures(group []report.Failure, truncated bool) string {
	last := &group[0]
	what := cmp.Or(last.Tool, "A tool") + " failed"
	if last.Outcome == vocab.OutcomeUncertain {
		what = cmp.Or(last.Tool, "A tool") + " went unconfirmed"
	}
	where := "at span " + vocab.ShortSpan(last.SpanID)
	if len(group) > 1 {
		where = "last " + where
		if truncated {
			what += " at least"
		}
		what += fmt.Sprintf(" %d times", len(group))
	}
	why := aside(trouble(last))

	var sentence string
	switch last.Resolution {
	case vocab.ResolutionRedone:
		sentence = fmt.Sprintf("%s%s and was redone at span %s", what, why, vocab.ShortSpan(last.RedoneBy))
		if len(last.ChangedArguments) > 0 {
			sentence += ", changing " + strings.Join(last.ChangedArguments, ", ")
		}
	case vocab.ResolutionUnverified:
		sentence = fmt.Sprintf("%s%s %s, then succeeded, but nothing shows that it did the same thing", what, why, where)
	case vocab.ResolutionTolerated:
		sentence = fmt.Sprintf("%s%s and did not have to be redone, %s", what, why, where)
	default:
		sentence = fmt.Sprintf("%s and was never redone%s, %s", what, why, where)
	}
	if last.Rule != "" {
		sentence += " [rule " + last.Rule + "]"
	}
	return sentence
}

// excerpts lists the distinct targets and messages of a group.
func excerpts(group []report.Failure) []string {
	var lines []string
	for _, f := range group {
		if text := join(": ", f.Target, f.Message); text != "" && !slices.Contains(lines, indent+text) {
			lines = append(lines, indent+text)
		}
	}
	return lines
}

func describeWrites(tool report.Tool) string {
	verb, pronoun := "did succeed", "it"
	if tool.Uncertain > 0 {
		verb = "succeeded or may have"
	}
	if tool.Writes > 1 {
		pronoun = "them"
	}
	text := fmt.Sprintf("%s %s: a rerun would repeat %s", vocab.Count(tool.Writes, "write"), verb, pronoun)
	if tool.WritesGuessed > 0 {
		text += fmt.Sprintf(" (%d by a guess: nothing says whether the tool writes)", tool.WritesGuessed)
	}
	return text
}
