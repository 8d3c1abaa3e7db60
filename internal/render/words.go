package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/report"
	"github.com/runfailure/runfailure/internal/termsafe"
	"github.com/runfailure/runfailure/internal/vocab"
)

const (
	indent        = "  "
	shortIDDigits = 8
)

func count(n int64, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// join leaves out empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func aside(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func cause(c vocab.Cause, exitCode int64) string {
	if c == vocab.CauseExitCode && exitCode != 0 {
		return fmt.Sprintf("exit code %d", exitCode)
	}
	return c.String()
}

func shortSpan(id vocab.SpanID) string { return shortID(id.String()) }

// shortID keeps an id whole if it starts with zeros, as counters and 64-bit trace ids do.
func shortID(id string) string {
	if strings.HasPrefix(id, "0000") {
		return id
	}
	return id[:shortIDDigits]
}

// shortRun abbreviates only a trace id: an id that the user chose may differ anywhere.
func shortRun(run *report.Run) string {
	var trace vocab.TraceID
	if trace.UnmarshalText([]byte(run.ID)) == nil {
		return shortID(run.ID)
	}
	return termsafe.Escape(run.ID)
}

func owner(r *report.Report) string {
	return termsafe.Escape(join("/", r.Run.Service, r.Run.Agent))
}
