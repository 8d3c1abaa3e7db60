package dialect

import (
	"math"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

const inputPrefix = "runfailure."

// attributes is an index of the known attributes of one span.
type attributes struct {
	// slots holds, for each key, its position in found plus one.
	slots     [maxKeys]uint16
	found     []attribute
	hasInputs bool
}

type attribute struct {
	key   key
	value pcommon.Value
}

// index replaces the index, and returns the dialects whose markers it saw.
func (a *attributes) index(from pcommon.Map) dialectSet {
	for i := range a.found {
		a.slots[a.found[i].key] = 0
	}
	clear(a.found) // so that an earlier span's prompt can be collected
	a.found, a.hasInputs = a.found[:0], false

	var marked dialectSet
	for name, value := range from.All() {
		k := keyOf(name)
		if k == 0 {
			a.hasInputs = a.hasInputs || strings.HasPrefix(name, inputPrefix)
		} else if a.slots[k] == 0 {
			a.found = append(a.found, attribute{k, value})
			a.slots[k] = uint16(len(a.found))
			marked |= markedBy[k]
		}
	}
	return marked
}

// forget hides attributes from the dialects that read later.
func (a *attributes) forget(keys ...key) {
	for _, k := range keys {
		a.slots[k] = 0
	}
}

// has reports whether the span has any of the keys.
func (a *attributes) has(keys ...key) bool {
	_, ok := a.value(keys...)
	return ok
}

// value returns the value of the first key that the span has.
func (a *attributes) value(keys ...key) (pcommon.Value, bool) {
	for _, k := range keys {
		if slot := a.slots[k]; slot != 0 {
			return a.found[slot-1].value, true
		}
	}
	return pcommon.Value{}, false
}

// text returns the first value as text, with maps and arrays as JSON.
func (a *attributes) text(keys ...key) string {
	if value, ok := a.value(keys...); ok {
		return textOf(value)
	}
	return ""
}

// flag reports whether the value is true, as a boolean or as text.
func (a *attributes) flag(k key) bool { return strings.EqualFold(a.text(k), "true") }

// count returns the first value as a count, or 0.
func (a *attributes) count(keys ...key) int64 {
	number, _ := a.number(keys...)
	return countOf(number)
}

// number returns the first value, if it is a number that is not negative.
func (a *attributes) number(keys ...key) (float64, bool) {
	value, ok := a.value(keys...)
	if !ok {
		return 0, false
	}
	switch value.Type() {
	case pcommon.ValueTypeInt:
		return checked(float64(value.Int()))
	case pcommon.ValueTypeDouble:
		return checked(value.Double())
	default:
		return numberIn(value.Str())
	}
}

// piece returns the first value as a message, or a list of them.
func (a *attributes) piece(keys ...key) piece {
	if value, ok := a.value(keys...); ok {
		return pieceOf(value)
	}
	return piece{}
}

func textOf(value pcommon.Value) string {
	switch value.Type() {
	case pcommon.ValueTypeStr:
		return value.Str()
	case pcommon.ValueTypeBytes:
		return string(value.Bytes().AsRaw())
	case pcommon.ValueTypeMap, pcommon.ValueTypeSlice:
		return encode(value)
	default:
		return value.AsString()
	}
}

// textIn returns an attribute of an event as text.
func textIn(from pcommon.Map, name string) string {
	if value, ok := from.Get(name); ok {
		return textOf(value)
	}
	return ""
}

func numberIn(text string) (float64, bool) {
	if text == "" {
		return 0, false
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, false
	}
	return checked(number)
}

func countIn(text string) int64 {
	number, _ := numberIn(text)
	return countOf(number)
}

func checked(number float64) (float64, bool) {
	if number >= 0 && !math.IsInf(number, 0) {
		return number, true
	}
	return 0, false
}

// countOf caps a count, so that the sum over a run cannot overflow.
func countOf(number float64) int64 { return int64(min(number, 1<<40)) }
