package result

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
)

// maxRemark is how far from either end of a command's output a tool's remark about it may start.
const maxRemark = 1024

// remark is a row of remarks.
type remark struct {
	of string
	// opens starts the first or the last line.
	opens, holds string
	timedOut     bool
}

// readNoExit notes what a shell tool says of a command that did not run to its end, and reports whether it says anything.
func readNoExit(found *Finding, opening, text string) bool {
	opening = strings.TrimPrefix(opening, "Error: ")
	if timedOut := timeoutRemarks.prefixOf(opening) > 0; timedOut || runningRemarks.prefixOf(opening) > 0 {
		found.exit(noExitCode, timedOut, text)
		return true
	}
	tail := text[max(0, len(text)-maxRemark):]
	last := tail[strings.LastIndexByte(tail, '\n')+1:]
	for _, row := range remarks {
		where := tail
		switch {
		case row.opens == "":
		case strings.HasPrefix(text, row.opens):
			// The command, of any length, may stand in between.
			where = text
		case strings.HasPrefix(last, row.opens):
			where = last
		default:
			continue
		}
		if strings.Contains(where, row.holds) {
			found.exit(noExitCode, row.timedOut, text)
			return true
		}
	}
	return false
}

// sight says whether a result that does not state its outcome may have lost it.
func (r *Reader) sight(text, prose string) record.Sight {
	switch {
	case len(prose) <= maxStatusLine && placeholders.prefixOf(prose) > 0:
		return record.SightUnserialised
	case r.unclosed, r.isShell() && (r.call.Cut || endsInCutMark(prose) || hasRoundLength(text)):
		// A text fails by how it opens, but a command's exit code and summary come last.
		return record.SightCut
	default:
		return record.SightRead
	}
}

// endsInCutMark reports whether a text ends as in "... (truncated)" or "[TRUNCATED: original length 9000]".
func endsInCutMark(text string) bool {
	const maxMark = 64
	end := text[max(0, len(text)-maxMark):]
	end = end[strings.LastIndexByte(end, '\n')+1:]
	at := max(strings.LastIndex(end, "truncated"), strings.LastIndex(end, "TRUNCATED"), strings.LastIndex(end, "Truncated"))
	return at >= 0 && (strings.ContainsAny(end[:at], "([<…") || strings.Contains(end[:at], "..."))
}

// hasRoundLength reports whether a text is as long as a limit on attribute values is likely to be. SDKs cut without a mark.
func hasRoundLength(text string) bool {
	const least, step = 512, 1000
	n := len(text)
	return n >= least && (n&(n-1) == 0 || n%step == 0) && text[n-1] != '\n'
}
