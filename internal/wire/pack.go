package wire

import (
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Pack serializes attributes, so that they can be kept without their span.
func Pack(attrs pcommon.Map) vocab.Packed {
	if attrs.Len() == 0 {
		return ""
	}
	// pdata serializes whole requests only.
	carrier := ptrace.NewTraces()
	attrs.CopyTo(carrier.ResourceSpans().AppendEmpty().Resource().Attributes())
	data, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(carrier)
	if err != nil {
		return ""
	}
	return vocab.Packed(data)
}

// Unpack reverses Pack. Anything else gives no attributes.
func Unpack(packed vocab.Packed) pcommon.Map {
	if packed != "" {
		carrier, err := (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces([]byte(packed))
		if err == nil && carrier.ResourceSpans().Len() == 1 {
			return carrier.ResourceSpans().At(0).Resource().Attributes()
		}
	}
	return pcommon.NewMap()
}
