package literal

import (
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// MaxDepth is the deepest nesting that counts as JSON.
	MaxDepth = 128
	// MaxSize is the length in bytes of the longest text that counts as JSON.
	MaxSize = 64 << 20
)

// Valid reports whether text is one JSON value within MaxDepth and MaxSize.
func Valid(text string) bool {
	return len(text) <= MaxSize && shallow(text) && gjson.Valid(text)
}

// shallow guards gjson.Valid, which recurses once for each level.
func shallow(text string) bool {
	if len(text) <= MaxDepth || strings.Count(text, "{")+strings.Count(text, "[") <= MaxDepth {
		return true
	}
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			if i = stringEnd(text, i) - 1; i < 0 {
				return false
			}
		case '{', '[':
			if depth++; depth > MaxDepth {
				return false
			}
		case '}', ']':
			depth--
		}
	}
	return true
}

// Text returns the content of a JSON string, and any other text as it is. It
// allocates only to resolve escapes.
func Text(raw string) string {
	if !IsString(raw) {
		return raw
	}
	if strings.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	return gjson.Parse(raw).Str
}

// IsString reports whether raw starts and ends with a double quote.
func IsString(raw string) bool { return len(raw) >= 2 && raw[0] == '"' && raw[len(raw)-1] == '"' }

// IsObject reports whether text opens like a JSON object or a Python dict.
func IsObject(text string) bool { return opener(text) == '{' }

// IsArray reports whether text opens like a JSON array.
func IsArray(text string) bool { return opener(text) == '[' }

// IsEmpty reports whether raw is missing, null, or an empty string, array or object.
func IsEmpty(raw string) bool {
	switch raw {
	case "", "null", `""`, "[]", "{}":
		return true
	}
	return false
}

func opener(text string) byte {
	if text = skipSpace(text); text != "" {
		return text[0]
	}
	return 0
}
