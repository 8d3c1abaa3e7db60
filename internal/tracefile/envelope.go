package tracefile

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// envelope makes a request out of one part, because pdata decodes only requests.
type envelope struct{ name, before, after string }

var (
	resourceEnvelope = envelope{"resource", `{"resourceSpans":[{"resource":`, `}]}`}
	scopeEnvelope    = envelope{"scope", `{"resourceSpans":[{"scopeSpans":[{"scope":`, `}]}]}`}
	spanEnvelope     = envelope{"span", `{"resourceSpans":[{"scopeSpans":[{"spans":[`, `]}]}]}`}
)

type fields map[string]json.RawMessage

// open decodes a part in its envelope. If pdata rejects it, it tries again with
// ids and enums respelled, and then looks for the field to blame.
func (e envelope) open(text []byte) (ptrace.ResourceSpans, error) {
	if read, ok := unmarshal(text); ok {
		return read, nil
	}
	var part fields
	if err := json.Unmarshal(text[len(e.before):len(text)-len(e.after)], &part); err != nil {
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
		if _, ok := e.unmarshal(fields{key: part[key]}); !ok {
			return ptrace.ResourceSpans{}, fmt.Errorf("the field %.64q of a %s is not valid OTLP", key, e.name)
		}
	}
	return ptrace.ResourceSpans{}, fmt.Errorf("a %s is not valid OTLP", e.name)
}

func (e envelope) unmarshal(part fields) (ptrace.ResourceSpans, bool) {
	return unmarshal(slices.Concat([]byte(e.before), marshal(part), []byte(e.after)))
}

// unmarshal drops pdata's error, which names no field and quotes the span's content.
func unmarshal(request []byte) (ptrace.ResourceSpans, bool) {
	traces, err := (&ptrace.JSONUnmarshaler{}).UnmarshalTraces(request)
	if err != nil || traces.ResourceSpans().Len() != 1 {
		return ptrace.ResourceSpans{}, false
	}
	return traces.ResourceSpans().At(0), true
}

// marshal is for values that came from valid JSON, and so cannot fail.
func marshal[T string | fields | []fields](value T) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

// respell rewrites what other tools write differently from OTLP's own JSON.
func respell(part fields) {
	for key, raw := range part {
		var text string
		isText := json.Unmarshal(raw, &text) == nil
		switch key {
		case "traceId", "trace_id":
			respellID(part, key, text, traceIDBytes)
		case "spanId", "span_id", "parentSpanId", "parent_span_id":
			respellID(part, key, text, spanIDBytes)
		case "kind":
			if isText {
				part[key] = respellEnum("SPAN_KIND_", text)
			}
		case "code":
			if isText {
				part[key] = respellEnum("STATUS_CODE_", text)
			}
		case "status":
			var status fields
			if json.Unmarshal(raw, &status) == nil {
				respell(status)
				part[key] = marshal(status)
			}
		case "links":
			var links []fields
			if json.Unmarshal(raw, &links) == nil {
				for _, link := range links {
					respell(link)
				}
				part[key] = marshal(links)
			}
		}
		// In protobuf's JSON, null means absent.
		if string(raw) == "null" {
			delete(part, key)
		}
	}
}

func respellEnum(prefix, name string) json.RawMessage {
	if len(name) == 1 && '0' <= name[0] && name[0] <= '9' {
		return json.RawMessage(name)
	}
	return marshal(prefix + strings.TrimPrefix(strings.ToUpper(name), prefix))
}

func respellID(part fields, key, text string, size int) {
	if id, ok := parseID(text, size); ok && text != "" {
		part[key] = marshal(hex.EncodeToString(id))
	}
}

const (
	traceIDBytes = 16
	spanIDBytes  = 8
)

// parseID reads hex, which may lack leading zeros, or base64.
func parseID(text string, size int) ([]byte, bool) {
	if digits := strings.TrimPrefix(text, "0x"); len(digits) <= 2*size {
		if id, err := hex.DecodeString(strings.Repeat("0", 2*size-len(digits)) + digits); err == nil {
			return id, true
		}
	}
	for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
		if id, err := encoding.DecodeString(strings.TrimRight(text, "=")); err == nil && len(id) == size {
			return id, true
		}
	}
	return nil, false
}
