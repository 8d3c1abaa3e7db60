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
	Color Color
	// Only, unless it is empty, selects the runs that are listed.
	Only report.Selection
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
	if shows(t.settings.Only, r) {
		if _, err := io.WriteString(t.out, t.paragraph(r)); err != nil {
			return nil, err
		}
	}
	verdict := r.Verdict
	t.totals[verdict]++
	return func() error { t.totals[verdict]--; return nil }, nil
}

func (t *text) paragraph(r *report.Report) string {
	lines := describe(r)
	if line := describeAttributes(r); line != "" {
		lines = append(lines, line)
	}
	if t.settings.Explain {
		lines = append(lines, explain(r)...)
		t.tools.add(r.Trajectory.Calls)
	}
	var paragraph strings.Builder
	paragraph.WriteString(t.heading(r) + "\n")
	for _, line := range lines {
		paragraph.WriteString(indent + line + "\n")
	}
	return paragraph.String() + "\n"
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
	return t.settings.Color.label(r.Verdict, r.Verdict.String()) + " " + join("  ", parts...)
}

func (t *text) Close() error {
	totals := t.settings.Color.totals(t.totals)
	if totals == "" {
		return nil
	}
	_, err := fmt.Fprintln(t.out, t.tools.String()+totals)
	return err
}
