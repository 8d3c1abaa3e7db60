// Package literal scans JSON and what Python prints, without allocating.
//
// It is no validator. Payloads are often cut short or printed with repr, so it
// yields whatever can be read, and says where the text gave out. They may also be
// huge or hostile, so nothing here recurses without a bound or builds a tree.
package literal

import "strings"

// Kind is the type of a Value.
type Kind uint8

// The values of Kind.
const (
	KindNone Kind = iota
	KindNull
	KindTrue
	KindFalse
	KindNumber
	KindString
	// KindObject is {key: value}, or Python's Name(key=value).
	KindObject
	// KindList is [item], or Python's (item,).
	KindList
	// KindWord is any other unquoted text.
	KindWord
)

// Value is one value, still as it was written.
type Value struct {
	Raw  string
	Kind Kind
	// Cut is set when the text ended inside the value.
	Cut bool
}

// IsQuoted reports whether text opens like a string. Python's bytes read as one.
func IsQuoted(text string) bool {
	text = strings.TrimPrefix(text, "b")
	return text != "" && (text[0] == '"' || text[0] == '\'')
}

// Scan returns the first value in text, and what follows it.
func Scan(text string) (Value, string) {
	text = skipSpace(text)
	if text == "" {
		return Value{}, ""
	}
	if text[0] == 'b' && IsQuoted(text) {
		text = text[1:]
	}
	var (
		kind Kind
		end  int
	)
	switch text[0] {
	case '"', '\'':
		kind, end = KindString, stringEnd(text, 0)
	case '{':
		kind, end = KindObject, containerEnd(text, 0)
	case '[', '(':
		kind, end = KindList, containerEnd(text, 0)
	case '<':
		kind, end = KindWord, tagEnd(text)
	default:
		end = wordEnd(text)
		if end < len(text) && text[end] == '(' {
			kind, end = KindObject, containerEnd(text, end)
		} else {
			kind = wordKind(text[:end])
		}
	}
	if end < 0 {
		return Value{Raw: text, Kind: kind, Cut: true}, ""
	}
	return Value{Raw: text[:end], Kind: kind}, text[end:]
}

// Only returns the value that text consists of. It has no kind if anything follows it.
func Only(text string) Value {
	value, rest := Scan(text)
	if skipSpace(rest) != "" {
		return Value{}
	}
	return value
}

// Empty reports whether the value is absent, null, false, zero, or a string or container with nothing in it.
func (v Value) Empty() bool {
	switch v.Kind {
	case KindNone, KindNull, KindFalse:
		return true
	case KindNumber:
		return strings.Trim(v.Raw, "-0.") == ""
	case KindString, KindObject, KindList:
		return !v.Cut && skipSpace(v.Raw[1:len(v.Raw)-1]) == ""
	default:
		return false
	}
}

func skipSpace(text string) string {
	for text != "" && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// stringEnd returns the index after the string that opens at start, or -1.
func stringEnd(text string, start int) int {
	for at := start + 1; ; at++ {
		if at = nextQuote(text, at, text[start]); at < 0 {
			return -1
		}
		if !escaped(text, at) {
			return at + 1
		}
	}
}

// containerEnd returns the index after the bracket that closes the one at start, or -1.
func containerEnd(text string, start int) int {
	depth := 0
	for at := start; at < len(text); at++ {
		if !structural[text[at]] {
			continue
		}
		switch text[at] {
		case '"', '\'':
			if at = stringEnd(text, at) - 1; at < 0 {
				return -1
			}
		case '{', '[', '(':
			depth++
		default:
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	return -1
}

// maxNestedTag keeps a text full of tags that never close from being scanned once for each.
const maxNestedTag = 256

// tagEnd returns the index after <Name ...>, as Python prints enums and plain objects, or -1.
func tagEnd(text string) int {
	depth := 1
	for at := 1; at < min(len(text), maxNestedTag); at++ {
		switch {
		case text[at] == '<' && strings.IndexByte(" =.[(", text[at-1]) >= 0:
			depth++
		case text[at] == '>':
			if depth--; depth == 0 {
				return at + 1
			}
		}
	}
	if end := strings.IndexByte(text, '>'); end >= 0 {
		return end + 1
	}
	return -1
}

var structural = [256]bool{'"': true, '\'': true, '{': true, '}': true, '[': true, ']': true, '(': true, ')': true}

func wordEnd(text string) int {
	for i := range len(text) {
		if c := text[i]; c <= ' ' || structural[c] || c == ',' || c == ':' || c == '=' {
			return i
		}
	}
	return len(text)
}

func wordKind(word string) Kind {
	switch word {
	case "":
		return KindNone
	case "null", "None", "undefined":
		return KindNull
	case "true", "True":
		return KindTrue
	case "false", "False":
		return KindFalse
	}
	if _, ok := splitNumber(word); ok {
		return KindNumber
	}
	return KindWord
}
