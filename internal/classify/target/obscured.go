package target

import "strings"

// markerLength is the longest that the mark of a cut or a redaction is taken to be.
const markerLength = 48

// isObscured reports whether a value shows that the telemetry cut or redacted it.
func isObscured(text string) bool {
	if text == "" {
		return false
	}
	switch text[len(text)-1] {
	case ')', ']', '>', '*', '_', 'D':
		return isRedacted(text) || endsInCutMark(text)
	case '.':
		// Short texts end in dots of their own, and so does Go's ./...
		return strings.HasSuffix(text, "...") && (endsInCutMark(text) || len(text) >= 100 && !strings.HasSuffix(text, "/..."))
	default:
		return len(text) >= 100 && strings.HasSuffix(text, "…")
	}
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

func isRedacted(text string) bool {
	if text == "" || len(text) > markerLength {
		return false
	}
	word := strings.Trim(text, `[]<>*_"`)
	if word == "" {
		return strings.Contains(text, "***")
	}
	if len(word) == len(text) {
		return word == "REDACTED"
	}
	for _, mark := range [...]string{"redacted", "filtered", "hidden", "masked", "omitted", "scrubbed"} {
		if strings.EqualFold(word, mark) && text[0] != '"' || word == "REDACTED" {
			return true
		}
	}
	return false
}
