package tracefile

import (
	"bufio"
	"errors"
	"io"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// maxWrappers bounds the lists and wrapping objects around a request.
const maxWrappers = 8

var byteOrderMark = []byte("\ufeff")

// jsonDecoder reads a sequence of JSON documents, however they are laid out in lines.
type jsonDecoder struct {
	*decoder
	scanner
	// known is set once the current document has shown a form that we read.
	known bool
	// scratch holds the span that is being decoded.
	scratch []byte
}

func (d *decoder) json(in *bufio.Reader) {
	j := jsonDecoder{decoder: d, scanner: scanner{in: in, line: 1, tokenLine: 1}}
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
	line := j.line
	j.known = false
	if b == '{' || b == '[' {
		err = j.document(0)
	} else {
		err = j.unexpected(b, `"{" or "["`)
	}
	if err != nil && j.refusal == nil {
		return j.recoverFrom(err)
	}
	if !j.known {
		j.note(&lineError{line, errNotTraces})
	}
	return nil
}

func (j *jsonDecoder) recoverFrom(problem error) error {
	j.note(problem)
	err := j.skipToDocument()
	if err != nil && errors.Is(problem, readFailure(err)) {
		return io.EOF // The reader's failure was the problem.
	}
	return err
}

// document reads a request, a Jaeger trace, or a list or wrapper of them.
func (j *jsonDecoder) document(depth int) error {
	b, err := j.peek()
	switch {
	case err != nil:
		return err
	case depth > maxWrappers || b != '{' && b != '[':
		return j.skip()
	case b == '[':
		return j.array(func() error { return j.document(depth + 1) })
	}

	var jaeger jaegerDocument
	empty := true
	err = j.object(func(key string) error {
		empty = false
		switch key {
		case "resourceSpans", "resource_spans", "batches":
			return j.request(&spanBatch{traces: ptrace.NewTraces()})
		case "resourceLogs", "resource_logs":
			return j.request(&logBatch{logs: plog.NewLogs()})
		case "resourceMetrics", "resource_metrics", "resourceProfiles":
			// The file exporter can write all signals to one file.
			j.known = true
			return j.skip()
		case "result", "trace", "data":
			return j.document(depth + 1)
		default:
			return j.jaegerMember(key, &jaeger)
		}
	})
	if err != nil {
		return err
	}
	// An empty request is written as {}.
	j.known = j.known || empty && depth == 0
	j.emitJaeger(&jaeger)
	return j.refusal
}
