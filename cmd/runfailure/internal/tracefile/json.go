package tracefile

import (
	"bufio"
	"errors"
	"io"
)

var byteOrderMark = []byte("\ufeff")

// jsonDecoder reads a sequence of JSON documents, however they are laid out in lines.
type jsonDecoder struct {
	*decoder
	scanner
	// known is set once the current document has shown a form that we read.
	known bool
	// kind is what the current document holds instead, if that can be told.
	kind *otherKind
	// scratch holds the span that is being decoded.
	scratch  []byte
	exported exportBatch
}

func (d *decoder) json(text io.Reader) {
	j := jsonDecoder{decoder: d, scanner: scanner{in: bufio.NewReaderSize(text, bufferBytes), line: 1, tokenLine: 1}}
	defer j.exported.flush(d)
	for d.refusal == nil {
		if err := j.next(); errors.Is(err, io.EOF) {
			return
		} else if errors.Is(err, io.ErrUnexpectedEOF) {
			d.note(j.fail(errCutOff))
			return
		} else if err != nil {
			d.note(err)
			return
		}
	}
}

// next reads a document or steps over a bad one. Its error is that of the reader.
func (j *jsonDecoder) next() error {
	b, err := j.peekOrEOF()
	if err != nil {
		return err
	}
	// Files that were joined have a mark each.
	if j.hasPrefix(byteOrderMark) {
		j.discard(len(byteOrderMark))
		return nil
	}
	line, atSpan := j.line, j.atConsoleSpan()
	j.known, j.kind = false, nil
	switch {
	case b == '{' || b == '[':
		err = j.document(0)
	case b < ' ' || b > '~':
		err = &lineError{line, errNotTraces}
	default:
		err = j.unexpected(b, `"{" or "["`)
	}
	switch {
	case j.refusal != nil, err == nil && j.known:
	case err != nil:
		return j.recoverFrom(err, atSpan)
	case j.kind != nil:
		j.noteStray(&lineError{line, j.kind})
	default:
		j.noteStray(&lineError{line, errNotTraces})
	}
	return nil //nolint:nilerr // A refusal is kept for the caller, and is no failure to read.
}

func (j *jsonDecoder) recoverFrom(problem error, inSpan bool) error {
	torn, err := j.skipToDocument()
	if j.known || inSpan || torn {
		j.note(problem)
	} else {
		j.noteStray(problem)
	}
	if err != nil && errors.Is(problem, readFailure(err)) {
		return io.EOF // The reader's failure was the problem.
	}
	return err
}
