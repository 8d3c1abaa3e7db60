package payload

import "strings"

// Cursor steps through the members of an object or the elements of an array.
// Unlike gjson's iterators it leaves strings escaped, so passing a long one
// costs a vectorised search and no copy. It does not validate, and stops at
// the first value that is cut off.
type Cursor struct {
	// Key is the member's name, still escaped. Value is raw JSON.
	Key, Value string

	rest  string
	keyed bool
}

// Members returns a cursor over an object. Any other text has no members.
func Members(text string) Cursor {
	if !IsObject(text) {
		return Cursor{}
	}
	return Cursor{rest: text[firstToken(text)+1:], keyed: true}
}

// Elements returns a cursor over an array. Any other text has no elements.
func Elements(text string) Cursor {
	if !IsArray(text) {
		return Cursor{}
	}
	return Cursor{rest: text[firstToken(text)+1:]}
}

// Next moves to the next value, and reports whether there is one.
func (c *Cursor) Next() bool {
	text := c.rest
	c.rest = ""
	start := skipPast(text, 0, ',')
	if c.keyed {
		if start == len(text) || text[start] != '"' {
			return false
		}
		end := stringEnd(text, start)
		if end < 0 {
			return false
		}
		c.Key = text[start+1 : end-1]
		start = skipPast(text, end, ':')
	}
	end := valueEnd(text, start)
	if end <= start {
		return false
	}
	c.Value, c.rest = text[start:end], text[end:]
	return true
}

// Field returns the raw value at a path of member names, or "". It reads no
// further than that value.
func Field(text string, path ...string) string {
	for _, name := range path {
		members := Members(text)
		for text = ""; text == "" && members.Next(); {
			if members.Key == name {
				text = members.Value
			}
		}
	}
	return text
}

// Only returns the raw value of an object's member, if it has no other.
func Only(text, name string) (string, bool) {
	members := Members(text)
	if rest := members.rest[firstToken(members.rest):]; rest == "" || !strings.HasPrefix(rest[1:], name) {
		return "", false
	}
	if !members.Next() || members.Key != name || opener(members.rest) != '}' {
		return "", false
	}
	return members.Value, true
}

// First returns the first element of an array, or "".
func First(text string) string {
	elements := Elements(text)
	elements.Next()
	return elements.Value
}

func isSpace(c byte) bool { return c <= ' ' }

// firstToken returns the offset of the first byte that is not white space.
func firstToken(text string) int {
	i := 0
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}

// skipPast skips white space around an optional separator.
func skipPast(text string, i int, separator byte) int {
	for i < len(text) && (text[i] == separator || isSpace(text[i])) {
		i++
	}
	return i
}

// valueEnd returns the offset after the value at start, or -1 if it is cut off.
func valueEnd(text string, start int) int {
	if start == len(text) {
		return -1
	}
	switch text[start] {
	case '"':
		return stringEnd(text, start)
	case '{', '[':
		return containerEnd(text, start)
	}
	for i := start; i < len(text); i++ {
		if c := text[i]; c == ',' || c == '}' || c == ']' || isSpace(c) {
			return i
		}
	}
	return -1
}

func containerEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text); i++ {
		switch text[i] {
		case '"':
			if i = stringEnd(text, i) - 1; i < 0 {
				return -1
			}
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return -1
}

// stringEnd returns the offset after the string that opens at start, or -1.
func stringEnd(text string, start int) int {
	for i := start + 1; ; i++ {
		if i = nextQuote(text, i); i < 0 {
			return -1
		}
		if !escaped(text, i) {
			return i + 1
		}
	}
}

// nextQuote tries two words first: most strings are short, and end before a
// call to IndexByte would have paid off.
func nextQuote(text string, i int) int {
	for end := min(i+16, len(text)-7); i < end; i += 8 {
		if found := quotesIn(text[i:]); found != 0 {
			return i + firstByte(found)
		}
	}
	if n := strings.IndexByte(text[i:], '"'); n >= 0 {
		return i + n
	}
	return -1
}

// escaped reports whether an odd number of backslashes precedes offset i.
func escaped(text string, i int) bool {
	odd := false
	for ; i > 0 && text[i-1] == '\\'; i-- {
		odd = !odd
	}
	return odd
}
