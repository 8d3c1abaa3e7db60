package wire

import (
	"encoding"
	"fmt"
	"math"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// mapping moves fields to attributes or back, so that one list of names serves both ways.
type mapping struct {
	attrs   pcommon.Map
	reading bool
	// ofAnswer is set to read a checkpoint's answer, whose names have a longer prefix.
	ofAnswer bool
	// err is the first attribute that could not be read.
	err error
}

type presence bool

const (
	always presence = true
	ifSet  presence = false
)

func (m *mapping) name(ofVerdict string) string {
	if m.ofAnswer {
		return answerName(ofVerdict)
	}
	return ofVerdict
}

func (m *mapping) fail(key string, err error) {
	if m.err == nil {
		m.err = fmt.Errorf("attribute %s: %w", m.name(key), err)
	}
}

func (m *mapping) hasType(key string, value pcommon.Value, want pcommon.ValueType) bool {
	if value.Type() != want {
		m.fail(key, fmt.Errorf("type is %s, want %s", value.Type(), want))
	}
	return value.Type() == want
}

func (m *mapping) get(key string, want pcommon.ValueType) (pcommon.Value, bool) {
	value, ok := m.attrs.Get(m.name(key))
	return value, ok && m.hasType(key, value, want)
}

func (m *mapping) str(key string, field *string, when presence) {
	if m.reading {
		if value, ok := m.get(key, pcommon.ValueTypeStr); ok {
			*field = value.Str()
		}
	} else if when == always || *field != "" {
		m.attrs.PutStr(key, *field)
	}
}

func (m *mapping) integer(key string, field *int64, when presence) {
	if m.reading {
		if value, ok := m.get(key, pcommon.ValueTypeInt); ok {
			*field = value.Int()
		}
	} else if when == always || *field != 0 {
		m.attrs.PutInt(key, *field)
	}
}

func (m *mapping) boolean(key string, field *bool, when presence) {
	if m.reading {
		if value, ok := m.get(key, pcommon.ValueTypeBool); ok {
			*field = value.Bool()
		}
	} else if when == always || *field {
		m.attrs.PutBool(key, *field)
	}
}

func (m *mapping) number(key string, field *float64) {
	if !m.reading {
		m.attrs.PutDouble(key, *field)
		return
	}
	if value, ok := m.get(key, pcommon.ValueTypeDouble); ok {
		if math.IsNaN(value.Double()) || math.IsInf(value.Double(), 0) {
			m.fail(key, fmt.Errorf("%v is not a finite number", value.Double()))
			return
		}
		*field = value.Double()
	}
}

func (m *mapping) optionalNumber(key string, field **float64) {
	if m.reading {
		if _, ok := m.attrs.Get(m.name(key)); ok {
			*field = new(float64)
		}
	}
	if *field != nil {
		m.number(key, *field)
	}
}

func (m *mapping) instant(key string, field *time.Time) {
	if m.reading {
		m.parse(key, field)
	} else {
		m.attrs.PutStr(key, field.UTC().Format(time.RFC3339Nano))
	}
}

func (m *mapping) parse(key string, field encoding.TextUnmarshaler) {
	if value, ok := m.get(key, pcommon.ValueTypeStr); ok {
		if err := field.UnmarshalText([]byte(value.Str())); err != nil {
			m.fail(key, err)
		}
	}
}

// maxWord bounds a word that this release does not know.
const maxWord = 64

// word maps an enum. A word from a newer release is passed on.
func word[E vocab.Enum[E]](m *mapping, key string, field *E) {
	text := string(*field)
	if m.str(key, &text, ifSet); !m.reading {
		return
	}
	var err error
	if *field, err = readWord[E](text); err != nil {
		m.fail(key, err)
	}
}

func readWord[E vocab.Enum[E]](text string) (E, error) {
	value := E(text)
	if number := vocab.Number(value); number > 0 {
		return value.Values()[number-1], nil
	}
	if len(text) > maxWord || strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789_.") != "" {
		return "", fmt.Errorf("%.64q is not a word", text)
	}
	return E(strings.Clone(text)), nil
}

// knownVerdict keeps a verdict from a newer release from being taken for an all-clear.
func knownVerdict(verdict vocab.Verdict) vocab.Verdict {
	if verdict != vocab.VerdictNone && vocab.Number(verdict) == 0 {
		return vocab.VerdictUnknown
	}
	return verdict
}

// id maps a trace or span id. The zero value is left out.
func id[T interface {
	comparable
	fmt.Stringer
}, P interface {
	*T
	encoding.TextUnmarshaler
}](m *mapping, key string, field P) {
	var zero T
	if m.reading {
		m.parse(key, field)
	} else if *field != zero {
		m.attrs.PutStr(key, (*field).String())
	}
}

func (m *mapping) strs(key string, field *[]string) {
	list(m, key, field, pcommon.ValueTypeStr, pcommon.Value.Str, pcommon.Value.SetStr)
}

func (m *mapping) integers(key string, field *[]int64) {
	list(m, key, field, pcommon.ValueTypeInt, pcommon.Value.Int, pcommon.Value.SetInt)
}

func list[T string | int64](m *mapping, key string, field *[]T, element pcommon.ValueType, get func(pcommon.Value) T, set func(pcommon.Value, T)) {
	if m.reading {
		if value, ok := m.get(key, pcommon.ValueTypeSlice); ok {
			for _, item := range value.Slice().All() {
				if m.hasType(key, item, element) {
					*field = append(*field, get(item))
				}
			}
		}
	} else if len(*field) > 0 {
		items := m.attrs.PutEmptySlice(key)
		items.EnsureCapacity(len(*field))
		for _, item := range *field {
			set(items.AppendEmpty(), item)
		}
	}
}
