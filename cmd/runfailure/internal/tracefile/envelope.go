package tracefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// envelope makes a request out of one part, because pdata decodes only requests.
type envelope struct{ name, before, after string }

var (
	resourceEnvelope = envelope{"resource", `{"resourceSpans":[{"resource":`, `}]}`}
	scopeEnvelope    = envelope{"scope", `{"resourceSpans":[{"scopeSpans":[{"scope":`, `}]}]}`}
	spanEnvelope     = envelope{"span", `{"resourceSpans":[{"scopeSpans":[{"spans":[`, `]}]}]}`}
)

// open decodes a part in its envelope. If pdata rejects it, it tries again
// respelled, and then looks for the field to blame.
func (e envelope) open(text []byte) (ptrace.ResourceSpans, error) {
	if read, ok := unmarshal(text); ok {
		return read, nil
	}
	var part object
	parser := json.NewDecoder(bytes.NewReader(text[len(e.before) : len(text)-len(e.after)]))
	parser.UseNumber()
	if err := parser.Decode(&part); err != nil {
		if _, ok := errors.AsType[*json.SyntaxError](err); ok {
			return ptrace.ResourceSpans{}, fmt.Errorf("a %s is %w: %w", e.name, errSyntax, err)
		}
		return ptrace.ResourceSpans{}, fmt.Errorf("a %s is not an object", e.name)
	}
	respell(part)
	if read, ok := e.unmarshal(part); ok {
		return read, nil
	}
	for _, key := range slices.Sorted(maps.Keys(part)) {
		if _, ok := e.unmarshal(object{key: part[key]}); !ok {
			return ptrace.ResourceSpans{}, fmt.Errorf("the field %.64q of a %s is not valid OTLP", key, e.name)
		}
	}
	return ptrace.ResourceSpans{}, fmt.Errorf("a %s is not valid OTLP", e.name)
}

func (e envelope) unmarshal(part object) (ptrace.ResourceSpans, bool) {
	text, err := json.Marshal(part)
	if err != nil {
		return ptrace.ResourceSpans{}, false
	}
	return unmarshal(slices.Concat([]byte(e.before), text, []byte(e.after)))
}

// unmarshal drops pdata's error, which names no field and quotes the span's content.
func unmarshal(request []byte) (ptrace.ResourceSpans, bool) {
	traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(request)
	if err != nil || traces.ResourceSpans().Len() != 1 {
		return ptrace.ResourceSpans{}, false
	}
	return traces.ResourceSpans().At(0), true
}
