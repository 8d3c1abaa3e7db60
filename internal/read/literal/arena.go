package literal

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// maxIdleArena is the most memory that an Arena holds on to across a Reset.
const maxIdleArena = 256 << 10

// Arena holds decoded text. The strings that it returns are valid until Reset,
// so one that must outlive the span has to be cloned.
type Arena struct {
	buf []byte
}

// Reset makes the arena's memory available again.
func (a *Arena) Reset() {
	if a.buf = a.buf[:0]; cap(a.buf) > maxIdleArena {
		a.buf = nil
	}
}

// Text returns a string's content, another scalar's canonical spelling, or a container as it was written.
func (a *Arena) Text(v Value) string {
	switch v.Kind {
	case KindString:
		body := v.Raw[1:]
		if !v.Cut {
			body = body[:len(body)-1]
		}
		if strings.IndexByte(body, '\\') < 0 {
			return body
		}
		return a.unescape(body)
	case KindNumber:
		return a.canonicalNumber(v.Raw)
	case KindTrue:
		return "true"
	case KindFalse:
		return "false"
	case KindNull:
		return ""
	default:
		return v.Raw
	}
}

// Join concatenates parts.
func (a *Arena) Join(parts ...string) string {
	start := len(a.buf)
	for _, part := range parts {
		a.buf = append(a.buf, part...)
	}
	return a.since(start)
}

func (a *Arena) since(start int) string {
	return unsafe.String(unsafe.SliceData(a.buf[start:]), len(a.buf)-start)
}

func (a *Arena) unescape(body string) string {
	start := len(a.buf)
	for {
		at := strings.IndexByte(body, '\\')
		if at < 0 || at == len(body)-1 {
			a.buf = append(a.buf, body...)
			return a.since(start)
		}
		char, size := readEscape(body[at:])
		a.buf = utf8.AppendRune(append(a.buf, body[:at]...), char)
		body = body[at+size:]
	}
}

var shortEscapes = [256]rune{
	'"': '"', '\'': '\'', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t',
}

// readEscape decodes the escape that text starts with. An unknown one stands for its backslash.
func readEscape(text string) (char rune, size int) {
	if char = shortEscapes[text[1]]; char != 0 {
		return char, 2
	}
	char, size = readHexEscape(text)
	if utf16.IsSurrogate(char) && len(text) > size+1 && text[size] == '\\' {
		low, lowSize := readHexEscape(text[size:])
		if pair := utf16.DecodeRune(char, low); pair != utf8.RuneError {
			return pair, size + lowSize
		}
	}
	return char, size
}

var hexEscapeSizes = [256]uint8{'x': 4, 'u': 6, 'U': 10}

func readHexEscape(text string) (char rune, size int) {
	if size = int(hexEscapeSizes[text[1]]); size > 0 && size <= len(text) {
		if code, err := strconv.ParseUint(text[2:size], 16, 31); err == nil {
			return rune(code), size
		}
	}
	return '\\', 1
}
