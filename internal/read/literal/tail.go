package literal

// MaxTail is how many bytes from the end of a text a Tail reads.
const MaxTail = 32 << 10

// Tail steps backwards through the last array of objects in a JSON text. That
// finds the latest messages of a conversation, whatever wraps it, at a cost
// that does not grow with its length.
type Tail struct {
	// Value is the current object.
	Value string

	rest string
}

// LastObjects returns a Tail over text. A text that was cut off has no end to
// start from, and yields nothing or values that are not JSON.
func LastObjects(text string) Tail {
	text = trimEnd(text[max(0, len(text)-MaxTail):])
	if !endsWith(text, ']') && !endsWith(text, '}') {
		return Tail{}
	}
	for i := len(text) - 1; i > 0; i-- {
		switch text[i] {
		case '"':
			i = stringStart(text, i)
		case ']':
			if rest := trimEnd(text[:i]); endsWith(rest, '}') {
				return Tail{rest: rest}
			}
		}
	}
	return Tail{}
}

// Next moves to the object before, and reports whether there is one.
func (t *Tail) Next() bool {
	text := t.rest
	t.rest = ""
	if !endsWith(text, '}') {
		return false
	}
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch text[i] {
		case '"':
			i = stringStart(text, i)
		case '}':
			depth++
		case '{':
			if depth--; depth > 0 {
				continue
			}
			t.Value = text[i:]
			if rest := trimEnd(text[:i]); endsWith(rest, ',') {
				t.rest = trimEnd(rest[:len(rest)-1])
			}
			return true
		}
	}
	return false
}

// stringStart returns the offset of the quote that opens the string closed at end, or -1.
func stringStart(text string, end int) int {
	for {
		if end = previousQuote(text, end); end < 0 || !escaped(text, end) {
			return end
		}
	}
}

func previousQuote(text string, end int) int {
	for ; end >= 8; end -= 8 {
		if found := quotesIn(text[end-8:], '"'); found != 0 {
			return end - 8 + lastByte(found)
		}
	}
	for end--; end >= 0 && text[end] != '"'; {
		end--
	}
	return end
}

func trimEnd(text string) string {
	for text != "" && text[len(text)-1] <= ' ' {
		text = text[:len(text)-1]
	}
	return text
}

func endsWith(text string, c byte) bool { return text != "" && text[len(text)-1] == c }
