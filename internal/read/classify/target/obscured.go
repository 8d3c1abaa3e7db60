package target

import (
	"strings"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// markerLength is the longest that the mark of a cut is taken to be.
const markerLength = 48

// isObscured reports whether a value shows that the telemetry cut or redacted it.
func isObscured(text string) bool {
	if text == "" {
		return false
	}
	if literal.Redacted(text) || isPartlyRedacted(text) {
		return true
	}
	switch text[len(text)-1] {
	case ')', ']', '>':
		return endsInCutMark(text)
	case '.':
		// Short texts end in dots of their own, and so does Go's ./...
		return strings.HasSuffix(text, "...") && (endsInCutMark(text) || len(text) >= 100 && !strings.HasSuffix(text, "/..."))
	default:
		return len(text) >= 100 && strings.HasSuffix(text, "…")
	}
}

// isPartlyRedacted finds what redactors leave of a path or an address: /home/[REDACTED]/a, ****@a.org or <EMAIL_ADDRESS>.
func isPartlyRedacted(text string) bool {
	const maxWord = 256
	if len(text) > maxWord || strings.IndexByte(text, ' ') >= 0 {
		return false
	}
	if last := len(text) - 1; last > 2 && (text[0] == '<' && text[last] == '>' || text[0] == '[' && text[last] == ']') {
		if strings.Trim(text[1:last], "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "" {
			return true
		}
	}
	return strings.Contains(text, "REDACTED") || strings.Contains(text, "***")
}

func endsInCutMark(text string) bool {
	tail := strings.ToLower(text[max(0, len(text)-markerLength):])
	open := strings.LastIndexAny(tail, "([<")
	if open < 0 {
		return false
	}
	mark := tail[open:]
	if strings.Contains(mark, "truncated") || strings.Contains(mark, "redacted") {
		return true
	}
	counts := strings.Contains(mark, " char") || strings.Contains(mark, " bytes")
	return counts && (strings.HasSuffix(tail[:open], "...") || strings.Contains(mark, "more") || strings.Contains(mark, "omitted"))
}
