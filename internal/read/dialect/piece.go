package dialect

import (
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// piece is a message or a part of one, in JSON or in a structured attribute, so
// that one walk reads both where they lie. The zero value is absent.
type piece struct {
	raw   string
	value pcommon.Value
}

// inJSON returns the piece that a text spells.
func inJSON(text string) piece { return piece{raw: text} }

// pieceOf returns an attribute's content. A string holds JSON only here, at the top.
func pieceOf(value pcommon.Value) piece {
	if kind := value.Type(); kind == pcommon.ValueTypeMap || kind == pcommon.ValueTypeSlice {
		return piece{value: value}
	}
	return inJSON(textOf(value))
}

func (p piece) isStructured() bool { return p.value != pcommon.Value{} }

func (p piece) is(kind pcommon.ValueType) bool { return p.isStructured() && p.value.Type() == kind }

func (p piece) exists() bool   { return p.raw != "" || p.isStructured() }
func (p piece) isObject() bool { return literal.IsObject(p.raw) || p.is(pcommon.ValueTypeMap) }
func (p piece) isList() bool   { return literal.IsArray(p.raw) || p.is(pcommon.ValueTypeSlice) }
func (p piece) isString() bool { return literal.IsString(p.raw) || p.is(pcommon.ValueTypeStr) }
func (p piece) isNull() bool   { return p.raw == "null" || p.is(pcommon.ValueTypeEmpty) }
func (p piece) isTrue() bool   { return p.raw == "true" || p.isStructured() && p.value.Bool() }

// isEmpty reports whether the piece is absent, null, or an empty string, list or object.
func (p piece) isEmpty() bool {
	if !p.isStructured() {
		return literal.IsEmpty(p.raw)
	}
	switch p.value.Type() {
	case pcommon.ValueTypeStr:
		return p.value.Str() == ""
	case pcommon.ValueTypeMap:
		return p.value.Map().Len() == 0
	case pcommon.ValueTypeSlice:
		return p.value.Slice().Len() == 0
	default:
		return p.isNull()
	}
}

// or returns p, or other if p is absent.
func (p piece) or(other piece) piece {
	if p.exists() {
		return p
	}
	return other
}

// str returns the content of a string, and "" for anything else.
func (p piece) str() string {
	if p.isStructured() {
		return p.value.Str()
	}
	return stringIn(p.raw)
}

// written returns the piece as text. A string in JSON keeps its quotes, which spares unescaping it.
func (p piece) written() string {
	switch {
	case !p.isStructured():
		return p.raw
	case p.isNull():
		return "null"
	default:
		return textOf(p.value)
	}
}

// text returns the content of a string, and anything else as it is written.
func (p piece) text() string {
	if p.isStructured() {
		return p.written()
	}
	return literal.Text(p.raw)
}

// members ranges over an object. Anything else has none.
func (p piece) members(yield func(string, piece) bool) {
	if !p.is(pcommon.ValueTypeMap) {
		for m := literal.Members(p.raw); m.Next(); {
			if !yield(m.Key, inJSON(m.Value)) {
				return
			}
		}
		return
	}
	for name, value := range p.value.Map().All() {
		if !yield(name, piece{value: value}) {
			return
		}
	}
}

// field returns an object's member.
func (p piece) field(name string) piece {
	for key, member := range p.members {
		if key == name {
			return member
		}
	}
	return piece{}
}

// items ranges over a list. Anything else has none.
func (p piece) items(yield func(piece) bool) {
	if !p.is(pcommon.ValueTypeSlice) {
		for list := literal.Elements(p.raw); list.Next(); {
			if !yield(inJSON(list.Value)) {
				return
			}
		}
		return
	}
	for _, item := range p.value.Slice().All() {
		if !yield(piece{value: item}) {
			return
		}
	}
}

// first returns a list's first item.
func (p piece) first() piece {
	for item := range p.items {
		return item
	}
	return piece{}
}

// latest ranges backwards over the end of the last list of objects, whatever wraps it.
func (p piece) latest(yield func(piece) bool) {
	list, ok := lastList(p.value, 0)
	if !ok {
		for tail := literal.LastObjects(p.raw); tail.Next(); {
			if !yield(inJSON(tail.Value)) {
				return
			}
		}
		return
	}
	for i := list.Len() - 1; i >= 0; i-- {
		// Some SDKs send a list of strings, each a message in JSON.
		if !yield(pieceOf(list.At(i))) {
			return
		}
	}
}

// last returns the latest message.
func (p piece) last() piece {
	for message := range p.latest {
		return message
	}
	return piece{}
}

func lastList(value pcommon.Value, depth int) (list pcommon.Slice, ok bool) {
	switch p := (piece{value: value}); {
	case depth > maxNesting:
	case p.is(pcommon.ValueTypeSlice) && !p.isEmpty():
		list = value.Slice()
		last := list.At(list.Len() - 1)
		if pieceOf(last).isObject() {
			return list, true
		}
		return lastList(last, depth+1)
	case p.is(pcommon.ValueTypeMap):
		for _, member := range value.Map().All() {
			if inner, found := lastList(member, depth+1); found {
				list, ok = inner, true
			}
		}
	}
	return list, ok
}
