package intake

import (
	"math"
	"strconv"
	"strings"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/read/label"
	"github.com/runfailure/runfailure/internal/read/literal"
	"github.com/runfailure/runfailure/internal/wire"
)

// inputs are the runfailure.* attributes that a producer set. A value that makes no sense is left out.
type inputs struct {
	present bool
	// asks is set for a checkpoint, which is no evidence.
	asks        bool
	runID       string
	stated      classify.Stated
	interaction record.Interaction
	progress    record.Progress
}

func readInputs(attrs pcommon.Map) (in inputs) {
	for key, value := range attrs.All() {
		switch key {
		case wire.AttrRunID:
			in.runID = value.AsString()
		case wire.AttrCallDeclared:
			in.stated.Outcome = enum[vocab.Outcome](value)
		case wire.AttrCallTarget:
			in.stated.Target = value.AsString()
		case wire.AttrCallReplay:
			in.stated.Replay, _ = strconv.ParseBool(value.AsString())
		case wire.AttrInteractionID:
			in.interaction.ID = label.Hash(value.AsString())
		case wire.AttrInteractionState:
			in.interaction.State = enum[vocab.Interaction](value)
		case wire.AttrInteractionFields:
			in.interaction.ModifiedFields = countFields(value)
		case wire.AttrStepsCompleted:
			in.progress.Completed, in.progress.HasCompleted = count(value)
		case wire.AttrStepsTotal:
			in.progress.Total, in.progress.HasTotal = count(value)
		case wire.AttrCheckpoint:
			in.asks = true
			continue
		default:
			continue
		}
		in.present = true
	}
	return in
}

// enum returns zero for a value that is not one of E's.
func enum[E vocab.Enum[E]](value pcommon.Value) E {
	parsed, _ := vocab.Parse[E](strings.ToLower(strings.TrimSpace(value.Str())))
	return parsed
}

func count(value pcommon.Value) (uint32, bool) {
	var n float64
	switch value.Type() {
	case pcommon.ValueTypeInt:
		n = float64(value.Int())
	case pcommon.ValueTypeDouble:
		n = value.Double()
	default:
		var err error
		if n, err = strconv.ParseFloat(strings.TrimSpace(value.Str()), 64); err != nil {
			return 0, false
		}
	}
	if n < 0 || math.IsNaN(n) {
		return 0, false
	}
	return uint32(min(n, math.MaxUint32)), true
}

// countFields reads a count, or a list of names: an array, or JSON or names with commas in a string.
func countFields(value pcommon.Value) (fields uint32) {
	if value.Type() == pcommon.ValueTypeSlice {
		return uint32(value.Slice().Len())
	}
	if n, ok := count(value); ok {
		return n
	}
	switch text := strings.TrimSpace(value.Str()); {
	case text == "":
	case text[0] == '[':
		list := literal.Open(text)
		for _, ok := list.Item(); ok; _, ok = list.Item() {
			fields++
		}
	default:
		fields = uint32(strings.Count(text, ",") + 1)
	}
	return fields
}
