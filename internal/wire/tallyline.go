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
	if err = e.Series.Metric.UnmarshalText([]byte(metric)); err == nil && e.Series.Metric == vocab.MetricNone {
		return fmt.Errorf("%.64q names no metric", line)
	}
	for err == nil && rest != "" {
		var label, value string
		if label, rest, _ = strings.Cut(rest, "="); label == "name" {
			e.Series.Name = rest
			break
		}
		value, rest, _ = strings.Cut(rest, " ")
		err = setLabel(&e.Series, label, []byte(value))
	}
	return err
}

// setLabel passes over labels that a later release may add.
func setLabel(s *report.Series, label string, value []byte) error {
	switch label {
	case "verdict":
		return s.Verdict.UnmarshalText(value)
	case "reason":
		return s.Reason.UnmarshalText(value)
	case "outcome":
		return s.Outcome.UnmarshalText(value)
	case "cause":
		return s.Cause.UnmarshalText(value)
	case "resolution":
		return s.Resolution.UnmarshalText(value)
	case "type":
		return s.TokenType.UnmarshalText(value)
	case "state":
		return s.State.UnmarshalText(value)
	case "silent":
		s.Silent = string(value) == "true"
	case "certain":
		s.Certain = string(value) == "true"
	}
	return nil
}
