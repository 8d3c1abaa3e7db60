package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const indent = "  "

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

func owner(r *report.Report) string {
	return Escape(join("/", r.Run.Service, r.Run.Agent))
}
