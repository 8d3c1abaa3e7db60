package wire

import (
	"fmt"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// A tally is one line, such as "+3 tool.calls outcome=ok name=write_file": the
// count, the metric, and the labels that are set. The name comes last, and may
// hold anything. An event with attributes for each would cost more than all the
// rest of a verdict span.

const usualLineLength = 56

func putTallyLines(lines pcommon.Slice, tallies []report.Tally) {
	lines.EnsureCapacity(len(tallies))
	var text strings.Builder
	text.Grow(usualLineLength * len(tallies))
	for i := range tallies {
		from := text.Len()
		writeTallyLine(&text, &tallies[i])
		lines.AppendEmpty().SetStr(text.String()[from:])
	}
}

func writeTallyLine(text *strings.Builder, t *report.Tally) {
	put := func(label, value string) {
		if value != "" {
			text.WriteString(label)
			text.WriteString(value)
		}
	}
	if t.Count > 0 {
		text.WriteByte('+')
	}
	var digits [20]byte
	text.Write(strconv.AppendInt(digits[:0], t.Count, 10))
	s := &t.Series
	put(" ", s.Metric.String())
	put(" verdict=", s.Verdict.String())
	put(" reason=", s.Reason.String())
	put(" outcome=", s.Outcome.String())
	put(" cause=", s.Cause.String())
	put(" category=", s.Category.String())
	put(" reply=", s.Reply.String())
	put(" resolution=", s.Resolution.String())
	put(" type=", s.TokenType.String())
	put(" state=", s.State.String())
	if s.Silent {
		put(" silent=", "true")
	}
	if s.Certain {
		put(" certain=", "true")
	}
	put(" name=", s.Name)
}

func (e *TallyEntry) parse(line string) (err error) {
	count, rest, _ := strings.Cut(line, " ")
	if e.Count, err = strconv.ParseInt(count, 10, 64); err != nil {
		return fmt.Errorf("%.64q does not start with a count", line)
	}
	metric, rest, _ := strings.Cut(rest, " ")
	if e.Series.Metric, err = readWord[vocab.Metric](metric); err == nil && e.Series.Metric == vocab.MetricNone {
		return fmt.Errorf("%.64q names no metric", line)
	}
	for err == nil && rest != "" {
		var label, value string
		if label, rest, _ = strings.Cut(rest, "="); label == "name" {
			e.Series.Name = rest
			break
		}
		value, rest, _ = strings.Cut(rest, " ")
		err = setLabel(&e.Series, label, value)
	}
	return err
}

// setLabel passes over labels that a later release may add.
func setLabel(s *report.Series, label string, value string) (err error) {
	switch label {
	case "verdict":
		s.Verdict, err = readWord[vocab.Verdict](value)
		s.Verdict = knownVerdict(s.Verdict)
	case "reason":
		s.Reason, err = readWord[vocab.Reason](value)
	case "outcome":
		s.Outcome, err = readWord[vocab.Outcome](value)
	case "cause":
		s.Cause, err = readWord[vocab.Cause](value)
	case "category":
		s.Category, err = readWord[vocab.Category](value)
	case "reply":
		s.Reply, err = readWord[vocab.Reply](value)
	case "resolution":
		s.Resolution, err = readWord[vocab.Resolution](value)
	case "type":
		s.TokenType, err = readWord[vocab.TokenType](value)
	case "state":
		s.State, err = readWord[vocab.Interaction](value)
	case "silent":
		s.Silent = value == "true"
	case "certain":
		s.Certain = value == "true"
	}
	return err
}
