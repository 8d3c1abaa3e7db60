package tracefile

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
	"strings"
)

// object is a decoded JSON object. In OTLP its keys are always the schema's, never the user's.
type object = map[string]any

// respell rewrites what other tools write differently from OTLP's own JSON.
func respell(node object) {
	for key, value := range node {
		switch value := value.(type) {
		case nil:
			// In protobuf's JSON, null means absent. JavaScript also writes it for NaN.
			delete(node, key)
		case json.Number:
			node[key] = respellNumber(value)
		case string:
			node[key] = respellText(key, value)
		case object:
			respell(value)
		case []any:
			for _, element := range value {
				if element, ok := element.(object); ok {
					respell(element)
				}
			}
		}
	}
}

// respellNumber drops the point or exponent of a whole number.
func respellNumber(number json.Number) json.Number {
	if !strings.ContainsAny(number.String(), ".eE") {
		return number
	}
	if value, err := number.Float64(); err == nil && value == math.Trunc(value) {
		return json.Number(strconv.FormatFloat(value, 'f', -1, 64))
	}
	return number
}

func respellText(key, text string) any {
	switch key {
	case "traceId", "trace_id":
		return respellID(text, traceIDBytes)
	case "spanId", "span_id", "parentSpanId", "parent_span_id":
		return respellID(text, spanIDBytes)
	case "kind":
		return respellEnum("SPAN_KIND_", text)
	case "code":
		return respellEnum("STATUS_CODE_", text)
	default:
		return text
	}
}

func respellEnum(prefix, name string) any {
	if number, err := strconv.Atoi(name); err == nil {
		return number
	}
	return prefix + strings.TrimPrefix(strings.ToUpper(name), prefix)
}

func respellID(text string, size int) string {
	if id, ok := parseID(text, size); ok {
		return hex.EncodeToString(id)
	}
	return text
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
