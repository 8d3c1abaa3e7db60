package tracefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// envelope makes a request out of one part, because pdata decodes only requests.
type envelope[T any] struct {
	name, before, after string
	// unmarshal drops pdata's error, which names no field and quotes the part's content.
	unmarshal func(request []byte) (T, bool)
}

var (
	resourceEnvelope = envelope[ptrace.ResourceSpans]{"resource", `{"resourceSpans":[{"resource":`, `}]}`, unmarshalSpans}
	scopeEnvelope    = envelope[ptrace.ResourceSpans]{"scope", `{"resourceSpans":[{"scopeSpans":[{"scope":`, `}]}]}`, unmarshalSpans}
	spanEnvelope     = envelope[ptrace.ResourceSpans]{"span", `{"resourceSpans":[{"scopeSpans":[{"spans":[`, `]}]}]}`, unmarshalSpans}
	logEnvelope      = envelope[plog.ResourceLogs]{"log record", `{"resourceLogs":[{"scopeLogs":[{"logRecords":[`, `]}]}]}`, unmarshalLogs}
)

// read decodes the next value. One that pdata rejects is noted and left out.
func (e envelope[T]) read(j *jsonDecoder, use func(T)) (bytes int, err error) {
	if _, err := j.peek(); err != nil {
		return 0, err
	}
	line := j.line
	text, err := j.value(append(j.scratch[:0], e.before...))
	if err != nil {
		return 0, err
	}
	text = append(text, e.after...)
	j.scratch = text
	if read, err := e.open(j.scratch); err != nil {
		j.note(&lineError{line, err})
	} else {
		use(read)
	}
	return len(j.scratch), nil
}

// open decodes a part in its envelope. If pdata rejects it, it tries again
// respelled, and then looks for the field to blame.
func (e envelope[T]) open(text []byte) (T, error) {
	read, ok := e.unmarshal(text)
	if ok {
		return read, nil
	}
	var part object
	parser := json.NewDecoder(bytes.NewReader(text[len(e.before) : len(text)-len(e.after)]))
	parser.UseNumber()
	if err := parser.Decode(&part); err != nil {
		if _, ok := errors.AsType[*json.SyntaxError](err); ok {
			return read, fmt.Errorf("a %s is %w: %w", e.name, errSyntax, err)
		}
		return read, fmt.Errorf("a %s is not an object", e.name)
	}
	respell(part)
	if read, ok := e.unmarshalPart(part); ok {
		return read, nil
	}
	for _, key := range slices.Sorted(maps.Keys(part)) {
		if _, ok := e.unmarshalPart(object{key: part[key]}); !ok {
			return read, fmt.Errorf("the field %.64q of a %s is not valid OTLP", key, e.name)
		}
	}
	return read, fmt.Errorf("a %s is not valid OTLP", e.name)
}

func (e envelope[T]) unmarshalPart(part object) (read T, ok bool) {
	text, err := e.wrap(part)
	if err != nil {
		return read, false
	}
	return e.unmarshal(text)
}

func (e envelope[T]) wrap(part object) ([]byte, error) {
	text, err := json.Marshal(part)
	return slices.Concat([]byte(e.before), text, []byte(e.after)), err
}

func unmarshalSpans(request []byte) (ptrace.ResourceSpans, bool) {
	traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(request)
	if err != nil || traces.ResourceSpans().Len() != 1 {
		return ptrace.ResourceSpans{}, false
	}
	return traces.ResourceSpans().At(0), true
}

func unmarshalLogs(request []byte) (plog.ResourceLogs, bool) {
	logs, err := (&plog.JSONUnmarshaler{}).UnmarshalLogs(request)
	if err != nil || logs.ResourceLogs().Len() != 1 {
		return plog.ResourceLogs{}, false
	}
	return logs.ResourceLogs().At(0), true
}
