package tracefile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
)

// maxDepth keeps pdata, which decodes by recursion, within its stack.
const maxDepth = 100_000

// scanner steps through JSON text and cuts out values for a real parser.
// A validating decoder, such as encoding/json's or jsontext's, cannot go on after a
// syntax error, so one bad span would cost all that follow it in its request.
type scanner struct {
	in *bufio.Reader
	// line is that of the next byte, and tokenLine that of the last one that was not white space.
	line, tokenLine int
	// inRequest makes a line that starts another request mean that this one was cut off.
	inRequest bool
	// atRequest is set when the scanner has stopped before such a line.
	atRequest bool
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\r' || b == '\t' }

func (s *scanner) fail(err error) error { return &lineError{s.tokenLine, err} }

func (s *scanner) unexpected(b byte, want string) error {
	return &lineError{s.line, fmt.Errorf("%w: found %+q, expected %s", errSyntax, string([]byte{b}), want)}
}

func (s *scanner) hasPrefix(prefix []byte) bool {
	head, _ := s.in.Peek(len(prefix))
	return bytes.Equal(head, prefix)
}

func (s *scanner) discard(n int) { _, _ = s.in.Discard(n) }

// take consumes the byte that peek returned.
func (s *scanner) take() {
	s.discard(1)
	s.tokenLine = s.line
}

// peekOrEOF returns the next byte that is not white space, or the reader's error.
func (s *scanner) peekOrEOF() (byte, error) {
	for {
		head, err := s.in.Peek(1)
		if err != nil {
			return 0, err
		}
		b := head[0]
		if !isSpace(b) {
			return b, nil
		}
		s.discard(1)
		if b != '\n' {
			continue
		}
		s.line++
		if s.inRequest && (s.hasPrefix([]byte(`{"resourceSpans"`)) || s.hasPrefix([]byte(`{"resourceLogs"`))) {
			s.atRequest = true
			return 0, io.ErrUnexpectedEOF
		}
	}
}

// peek is peekOrEOF where the text must go on.
func (s *scanner) peek() (byte, error) {
	b, err := s.peekOrEOF()
	if err != nil {
		return 0, s.fail(readFailure(err))
	}
	return b, nil
}

// skipToDocument drops text up to the next place that could start a document. The
// text is torn if it holds the last line of one.
func (s *scanner) skipToDocument() (torn bool, err error) {
	for !s.atRequest {
		b, err := s.in.Peek(1)
		switch {
		case err != nil:
			return torn, err
		case b[0] == '{' && s.atConsoleSpan():
			// What the program printed before it need not end its line.
			return torn, nil
		case b[0] == '\n':
			s.line++
			torn = torn || s.hasPrefix([]byte("\n}"))
			s.atRequest = s.hasPrefix([]byte("\n{"))
		}
		s.discard(1)
	}
	s.atRequest = false
	return torn, nil
}

// sequence calls item before each element between open and end. It reads null as empty.
func (s *scanner) sequence(open, end byte, item func() error) error {
	b, err := s.peek()
	switch {
	case err != nil:
		return err
	case s.hasPrefix([]byte("null")):
		return s.skip()
	case b != open:
		return s.unexpected(b, fmt.Sprintf("%q", string(open)))
	}
	s.take()
	for first := true; ; first = false {
		if b, err = s.peek(); err != nil {
			return err
		}
		if b == end {
			s.take()
			return nil
		}
		if !first {
			if b != ',' {
				return s.unexpected(b, fmt.Sprintf(`"," or %q`, string(end)))
			}
			s.take()
		}
		if err := item(); err != nil {
			return err
		}
	}
}

func (s *scanner) array(element func() error) error { return s.sequence('[', ']', element) }

// object calls member before each value.
func (s *scanner) object(member func(key string) error) error {
	return s.sequence('{', '}', func() error {
		b, err := s.peek()
		if err != nil {
			return err
		}
		if b != '"' {
			return s.unexpected(b, "a key in double quotes")
		}
		quoted, err := s.value(nil)
		if err != nil {
			return err
		}
		var key string
		if err := json.Unmarshal(quoted, &key); err != nil {
			return s.fail(fmt.Errorf("%w: %w", errSyntax, err))
		}
		if b, err = s.peek(); err != nil {
			return err
		}
		if b != ':' {
			return s.unexpected(b, `":"`)
		}
		s.take()
		return member(key)
	})
}

// value appends the next value, without white space between its tokens.
func (s *scanner) value(into []byte) ([]byte, error) {
	err := s.walk(func(piece []byte) error {
		if len(into)+len(piece) > maxItemBytes {
			return s.fail(errTooLarge)
		}
		into = append(into, piece...)
		return nil
	})
	return into, err
}

func (s *scanner) skip() error { return s.walk(func([]byte) error { return nil }) }

// walk hands over the next value in pieces. It checks only strings and nesting.
func (s *scanner) walk(keep func([]byte) error) error {
	for depth := 0; ; {
		b, err := s.peek()
		if err != nil {
			return err
		}
		switch b {
		case '"':
			err = s.walkString(keep)
		case '{', '[', '}', ']', ',', ':':
			switch {
			case b == '{' || b == '[':
				depth++
			case depth == 0:
				return s.unexpected(b, "a value")
			case b == '}' || b == ']':
				depth--
			}
			err = s.pass(1, keep)
		default:
			err = s.walkLiteral(keep)
		}
		if err != nil || depth == 0 {
			return err
		}
		if depth > maxDepth {
			return s.fail(fmt.Errorf("nested more than %d deep", maxDepth))
		}
	}
}

// pass moves n buffered bytes to keep.
func (s *scanner) pass(n int, keep func([]byte) error) error {
	piece, _ := s.in.Peek(n)
	s.tokenLine = s.line
	defer s.discard(n)
	return keep(piece)
}

// buffered returns the bytes at hand, at least one.
func (s *scanner) buffered() ([]byte, error) {
	if _, err := s.in.Peek(1); err != nil {
		return nil, s.fail(readFailure(err))
	}
	return s.in.Peek(s.in.Buffered())
}

func (s *scanner) walkLiteral(keep func([]byte) error) error {
	for {
		text, err := s.buffered()
		if err != nil {
			return err
		}
		if end := bytes.IndexAny(text, " \t\r\n,:{}[]\""); end >= 0 {
			return s.pass(end, keep)
		}
		if err := s.pass(len(text), keep); err != nil {
			return err
		}
	}
}

func (s *scanner) walkString(keep func([]byte) error) error {
	// The opening quote is passed over as if it were escaped.
	for escaped := true; ; {
		text, err := s.buffered()
		if err != nil {
			return err
		}
		for i, b := range text {
			switch {
			case b == '\n':
				s.discard(i)
				return &lineError{s.line, fmt.Errorf("%w in the middle of a string", errCutOff)}
			case escaped:
				escaped = false
			case b == '\\':
				escaped = true
			case b == '"':
				return s.pass(i+1, keep)
			}
		}
		if err := s.pass(len(text), keep); err != nil {
			return err
		}
	}
}
