package tracefile

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/zeebo/xxh3"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// members are those of a JSON object.
type members map[string]gjson.Result

// get returns the first of the spellings that is there and not null.
func (m members) get(spellings ...string) gjson.Result {
	for _, key := range spellings {
		if value := m[key]; value.Type != gjson.Null {
			return value
		}
	}
	return gjson.Result{}
}

// has counts a member that is null.
func (m members) has(keys ...string) bool {
	for _, key := range keys {
		if _, ok := m[key]; !ok {
			return false
		}
	}
	return true
}

// setIDs takes ids that were OpenTelemetry's.
func setIDs(span ptrace.Span, trace, own, parent string) error {
	traceID, traceOK := parseID(trace, traceIDBytes)
	spanID, spanOK := parseID(own, spanIDBytes)
	parentID, parentOK := parseID(parent, spanIDBytes)
	if !traceOK || !spanOK || !parentOK || trace == "" || own == "" {
		return errNoID
	}
	span.SetTraceID(pcommon.TraceID(traceID))
	span.SetSpanID(pcommon.SpanID(spanID))
	span.SetParentSpanID(pcommon.SpanID(parentID))
	return nil
}

// setVendorIDs takes ids that may be UUIDs, or any text.
func setVendorIDs(span ptrace.Span, trace, own, parent string) error {
	return setIDs(span, vendorID(trace, traceIDBytes), vendorID(own, spanIDBytes), vendorID(parent, spanIDBytes))
}

// vendorID keeps an id that fits, so that it can be looked up at the vendor. It hashes
// a longer one whole, because both halves of a UUID can repeat within a trace.
func vendorID(id string, size int) string {
	digits := strings.ReplaceAll(id, "-", "")
	if _, isHex := parseID(digits, size); id == "" || isHex && len(digits) == 2*size {
		return digits
	}
	return pcommon.TraceID(xxh3.HashString128(id).Bytes()).String()[:2*size]
}

var errTime = errors.New("a span's time is neither ISO 8601 nor a Unix time")

// setTimes lets a span that has not ended end where it starts.
func setTimes(span ptrace.Span, start, end gjson.Result) error {
	if end.Type == gjson.Null {
		end = start
	}
	from, to := timestamp(start), timestamp(end)
	if from == 0 || to == 0 {
		return errTime
	}
	span.SetStartTimestamp(from)
	span.SetEndTimestamp(to)
	return nil
}

// timestamp is 0 if the value is no time. One without a zone is in UTC.
func timestamp(value gjson.Result) pcommon.Timestamp {
	if value.Type == gjson.Number {
		return unixTime(value)
	}
	text := strings.Replace(value.Str, " ", "T", 1)
	for _, layout := range []string{time.RFC3339Nano, "2006-01-02T15:04:05.999999999"} {
		if at, err := time.Parse(layout, text); err == nil {
			return pcommon.NewTimestampFromTime(at)
		}
	}
	return 0
}

// unixTime tells the unit by the size, which leaves no doubt for a date after 1973.
func unixTime(value gjson.Result) pcommon.Timestamp {
	const year1973 = 1e17
	for _, unit := range []time.Duration{time.Nanosecond, time.Microsecond, time.Millisecond, time.Second} {
		if value.Num*float64(unit) >= year1973 {
			_, fraction := math.Modf(value.Num)
			return pcommon.Timestamp(value.Uint()*uint64(unit) + uint64(fraction*float64(unit)))
		}
	}
	return 0
}

// maxFlattened bounds the depth to which values are taken apart. Deeper ones stay JSON.
const maxFlattened = 16

// putFlattened gives each leaf of an object, or of a list of objects, a dotted key.
func putFlattened(attrs pcommon.Map, key string, value gjson.Result, depth int) {
	if depth == maxFlattened || !value.IsObject() && (!value.IsArray() || !value.Get("0").IsObject()) {
		putValue(attrs, key, value)
		return
	}
	value.ForEach(func(name, inner gjson.Result) bool {
		putFlattened(attrs, key+"."+name.String(), inner, depth+1)
		return true
	})
}

func putAll(attrs pcommon.Map, prefix string, object gjson.Result) {
	if object.IsObject() {
		object.ForEach(func(key, value gjson.Result) bool {
			putValue(attrs, prefix+key.Str, value)
			return true
		})
	}
}

// putValue leaves out null.
func putValue(attrs pcommon.Map, key string, value gjson.Result) {
	switch {
	case value.IsArray():
		list := attrs.PutEmptySlice(key)
		for _, element := range value.Array() {
			setScalar(list.AppendEmpty(), element)
		}
	case value.Type != gjson.Null:
		setScalar(attrs.PutEmpty(key), value)
	}
}

// setScalar keeps a list or an object as JSON text.
func setScalar(into pcommon.Value, value gjson.Result) {
	switch value.Type {
	case gjson.True, gjson.False:
		into.SetBool(value.Bool())
	case gjson.Number:
		// A data frame makes floats of a column's whole numbers.
		if whole, err := strconv.ParseInt(strings.TrimSuffix(value.Raw, ".0"), 10, 64); err == nil {
			into.SetInt(whole)
		} else {
			into.SetDouble(value.Num)
		}
	default:
		into.SetStr(value.String())
	}
}

// putPayload keeps text as it is and anything else as JSON, and leaves out null.
func putPayload(attrs pcommon.Map, key string, value gjson.Result) {
	if value.Type != gjson.Null {
		attrs.PutStr(key, value.String())
	}
}
