package dialect

import (
	"math"

	jsoniter "github.com/json-iterator/go"
	"go.opentelemetry.io/collector/pdata/pcommon"
)

// encode writes structured arguments or a structured result as JSON, which is what classify reads.
// pdata's AsString would first copy them to Go maps, and sort the keys.
func encode(value pcommon.Value) string {
	stream := jsoniter.ConfigFastest.BorrowStream(nil)
	defer jsoniter.ConfigFastest.ReturnStream(stream)
	writeValue(stream, value)
	return string(stream.Buffer())
}

func writeValue(stream *jsoniter.Stream, value pcommon.Value) {
	switch value.Type() {
	case pcommon.ValueTypeMap:
		stream.WriteObjectStart()
		more := false
		for name, member := range value.Map().All() {
			if more {
				stream.WriteMore()
			}
			more = true
			stream.WriteObjectField(name)
			writeValue(stream, member)
		}
		stream.WriteObjectEnd()
	case pcommon.ValueTypeSlice:
		stream.WriteArrayStart()
		for i, item := range value.Slice().All() {
			if i > 0 {
				stream.WriteMore()
			}
			writeValue(stream, item)
		}
		stream.WriteArrayEnd()
	case pcommon.ValueTypeEmpty:
		stream.WriteNil()
	case pcommon.ValueTypeInt, pcommon.ValueTypeBool:
		stream.WriteRaw(value.AsString())
	case pcommon.ValueTypeDouble:
		if number := value.Double(); !math.IsNaN(number) && !math.IsInf(number, 0) {
			stream.WriteFloat64(number)
			return
		}
		fallthrough
	default:
		stream.WriteString(value.AsString())
	}
}
