package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// TextSettings adjusts the text format.
type TextSettings struct {
	Color bool
	// Explain adds each run's trajectory and, at the end, the tools seen.
	Explain bool
}

// NewText returns a Printer that writes a paragraph a run, and totals at the end.
func NewText(out io.Writer, settings TextSettings) Printer {
	return &text{out: out, settings: settings, totals: map[vocab.Verdict]int64{}}
}

type text struct {
	out      io.Writer
	settings TextSettings
	totals   map[vocab.Verdict]int64
	tools    toolTable
}

func (t *text) Print(r *report.Report) (Withdraw, error) {
	lines := describe(r)
	if t.settings.Explain {
		lines = append(lines, explainCalls(r.Trajectory)...)
		t.tools.add(r.Trajectory.Calls)
	}
	var paragraph strings.Builder
	paragraph.WriteString(t.heading(r) + "\n")
	for _, line := range lines {
		paragraph.WriteString(indent + line + "\n")
	}
	if _, err := io.WriteString(t.out, paragraph.String()+"\n"); err != nil {
		return nil, err
	}
	verdict := r.Verdict
	t.totals[verdict]++
	return func() error { t.totals[verdict]--; return nil }, nil
}

func (t *text) heading(r *report.Report) string {
	parts := []string{Escape(vocab.ShortRun(r.Run.ID)), owner(r)}
	switch {
	case r.Verdict == vocab.VerdictClean:
		parts = append(parts, vocab.Count(r.LLM.Calls, "LLM call")+", "+vocab.Count(r.Tool.Calls, "tool call"))
	case r.Silent && r.Reason == vocab.ReasonUnresolvedAction, r.Reason == vocab.ReasonCancelled:
		// The reason would add nothing.
	default:
		parts = append(parts, r.Reason.String())
	}
	if r.Silent {
		parts = append(parts, "silent")
	}
	if r.Tenant != "" {
		parts = append(parts, "tenant "+Escape(r.Tenant))
	}
	if r.Revision > 1 {
		parts = append(parts, fmt.Sprintf("revision %d", r.Revision))
	}
	return t.paint(r.Verdict, fmt.Sprintf("%-8s", strings.ToUpper(r.Verdict.String()))) + " " + join("  ", parts...)
}

func (t *text) Close() error {
	var runs int64
	var parts []string
	for _, verdict := range vocab.Verdicts() {
		if n := t.totals[verdict]; n > 0 {
			runs += n
			parts = append(parts, t.paint(verdict, fmt.Sprintf("%d %s", n, verdict)))
		}
	}
	if runs == 0 {
		return nil
	}
	_, err := fmt.Fprintf(t.out, "%s%s: %s\n", t.tools.String(), vocab.Count(runs, "run"), strings.Join(parts, ", "))
	return err
}

var ansiStyles = map[vocab.Verdict]string{
	vocab.VerdictFailed:    "1;31",
	vocab.VerdictUnknown:   "1;35",
	vocab.VerdictDegraded:  "1;33",
	vocab.VerdictWaiting:   "34",
	vocab.VerdictCancelled: "2",
	vocab.VerdictRecovered: "36",
	vocab.VerdictClean:     "32",
}

func (t *text) paint(verdict vocab.Verdict, words string) string {
	if !t.settings.Color {
		return words
	}
	return "\x1b[" + ansiStyles[verdict] + "m" + words + "\x1b[0m"
}
