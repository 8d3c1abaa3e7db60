package literal

import "strings"

const maxPlaceholder = 96

var placeholderWords = []string{"redacted", "masked", "scrubbed", "hidden", "omitted", "filtered", "not specified"}

// Redacted reports whether the whole of text, quoted or not, stands in for
// content that was removed: __REDACTED__, [masked], <hidden> or ***.
func Redacted(text string) bool {
	if len(text) > maxPlaceholder {
		return false
	}
	if IsString(text) {
		text = text[1 : len(text)-1]
	}
	if len(text) < 3 {
		return false
	}
	switch [2]byte{text[0], text[len(text)-1]} {
	case [2]byte{'[', ']'}, [2]byte{'<', '>'}, [2]byte{'_', '_'}, [2]byte{'*', '*'}:
	default:
		return strings.EqualFold(text, "redacted")
	}
	inner := strings.Trim(text, "[]<>_*")
	if inner == "" {
		return text[0] == '*'
	}
	if strings.ContainsAny(inner, `"{<>`) || inner[0] == '\'' {
		return false // JSON, markup or a Python list that happens to hold one of the words
	}
	// A message may open and end with brackets too, and its failure must not be lost.
	inner, _, _ = strings.Cut(strings.ToLower(inner), "]")
	if strings.HasPrefix(inner, "error:") {
		return false
	}
	for _, word := range placeholderWords {
		if strings.Contains(inner, word) {
			return true
		}
	}
	return false
}

// Cut reports whether text opens as JSON and ends in a mark of truncation.
func Cut(text string) bool {
	if !IsObject(text) || endsWith(text, '}') {
		return false
	}
	end := strings.ToLower(trimEnd(text[max(0, len(text)-maxPlaceholder):]))
	return strings.HasSuffix(end, "...") || strings.HasSuffix(end, "…") ||
		!endsWith(end, '}') && strings.Contains(end, "truncated")
}
