// Package target reads a call's arguments and works out what the call acts on.
package target

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxMembers is the number of top-level arguments that are read. A call with more counts as cut.
const maxMembers = 256

// Arguments is one call's arguments. Its memory is reused from call to call.
type Arguments struct {
	arena literal.Arena
	tool  *Tool
	list  []argument
	// files is new for each call, as a record keeps it.
	files []record.Digest
	// present holds the roles of the arguments that have a value.
	present roleSet
	state   state
	wrapped bool
	// guessed is set when the target is some of the arguments, picked by their names.
	guessed bool
	// shortened is set when the telemetry says that it cut something.
	shortened bool
	// redacted is set when the text itself shows that the telemetry replaced or cut it.
	redacted bool
}

type state uint8

const (
	stateHidden state = iota
	// statePartial is an object that gave out after the arguments in the list.
	statePartial
	stateWhole
)

type argument struct {
	*name
	value literal.Value
	// text is the decoded and trimmed value of a scalar.
	text   string
	digest sum
	// obscured is set when some of the value was cut or redacted.
	obscured    bool
	namesTarget bool
	// isStatement is set for SQL or GraphQL, and gist is its Reading's.
	isStatement bool
	gist        uint32
	// isBatch is set for a wrapper's list of several calls.
	isBatch bool
}

func (a *argument) isScalar() bool {
	return a.value.Kind != literal.KindObject && a.value.Kind != literal.KindList
}

func (a *argument) hasValue() bool {
	if a.isScalar() {
		return a.text != ""
	}
	return !a.value.Empty()
}

// spelling tells 7, "7" and [7] apart. They are one target, but turning one into another is a change.
func (a *argument) spelling() uint32 {
	switch {
	case a.value.Kind == literal.KindNumber:
		return 1
	case a.isScalar():
		return 0
	default:
		return 2
	}
}

// Read replaces the arguments with those of a call of tool. Strings from earlier calls become invalid.
func (a *Arguments) Read(tool *Tool, payload dialect.Payload) {
	a.arena.Reset()
	clear(a.list)
	*a = Arguments{arena: a.arena, tool: tool, list: a.list[:0], shortened: payload.Cut}
	text := strings.TrimSpace(payload.Text)
	switch {
	case !payload.Recorded:
	case isObscured(text):
		a.redacted, a.shortened = true, true
		if strings.HasPrefix(text, "{") {
			a.readObject(text)
		}
	case payload.Bare:
		a.readBare(text)
	default:
		a.readText(text)
	}
}

// Release lets go of the span that the arguments came from.
func (a *Arguments) Release() { clear(a.list[:cap(a.list)]) }

func (a *Arguments) readText(text string) {
	if text != "" && text[0] == '"' {
		// Some producers encode the arguments twice.
		if quoted := literal.Only(text); quoted.Kind == literal.KindString && !quoted.Cut {
			if inner := strings.TrimSpace(a.arena.Text(quoted)); inner == "" || inner[0] == '{' {
				text = inner
			}
		}
	}
	switch {
	case text == "" || text == "null" || text == "None":
		if !a.shortened {
			a.state = stateWhole
		}
	case text[0] == '{':
		a.readObject(text)
	default:
		a.readBare(text)
	}
}

func (a *Arguments) readObject(text string) {
	a.state = statePartial
	members := literal.Open(text)
	for range maxMembers + 1 {
		key, value, ok := members.Member()
		if !ok {
			break
		}
		// Strict schemas make a model send null for each argument that it leaves out.
		if value.Kind != literal.KindNull {
			a.add(a.arena.Text(key), value)
		}
	}
	if members.Whole() {
		a.state = stateWhole
	}
}

func (a *Arguments) readBare(text string) {
	value := literal.Only(text)
	switch {
	case a.shortened || value.Cut && value.Kind != literal.KindWord:
		return
	case value.Kind == literal.KindNone || value.Kind == literal.KindObject && text[0] != '{' || strings.HasPrefix(text, "("):
		value = literal.Value{Raw: text, Kind: literal.KindWord}
	}
	value.Cut = false
	a.add(a.tool.onlyName(text), value)
	a.state = stateWhole
}

func (a *Arguments) add(key string, value literal.Value) {
	arg := argument{name: a.tool.name(key), value: value}
	if arg.isScalar() {
		arg.text = strings.TrimSpace(a.arena.Text(value))
		if methodNames[arg.folded] && arg.isHTTPMethod() {
			arg.text = strings.ToUpper(arg.text)
		}
		arg.obscured = value.Cut || isObscured(arg.text)
		arg.digest = a.hashScalar(&arg)
	} else {
		arg.digest = a.hashValue(value, arg.role == rolePath, 0, &arg.obscured)
	}
	if arg.hasValue() {
		a.present |= setOf(arg.role)
	}
	a.list = append(a.list, arg)
}

// Whole reports whether the arguments were recorded and can be read to their end.
func (a *Arguments) Whole() bool { return a.state == stateWhole }

// Redacted reports whether the arguments end in the mark of a redaction or a cut.
func (a *Arguments) Redacted() bool { return a.redacted }

// Operation returns the argument that picks one of a tool's several operations, if there is one.
func (a *Arguments) Operation() string {
	for i := range a.list {
		switch arg := &a.list[i]; arg.folded {
		case "action", "command", "method", "op", "operation":
			// A method of "check" is a way to pay.
			if !strings.Contains(arg.text, " ") && !strings.EqualFold(arg.text, "check") {
				return arg.text
			}
		}
	}
	return ""
}

// Identity is equal for calls with the same arguments, and zero when some of them cannot be seen.
func (a *Arguments) Identity() record.Hash {
	if a.state != stateWhole || a.shortened {
		return 0
	}
	var all combined
	for i := range a.list {
		if a.list[i].obscured {
			return 0
		}
		all.add(a.list[i].hash, a.list[i].digest)
	}
	return record.Hash(max(all.sum(true).Lo, 1))
}

// AppendTo appends a hash of each argument to list, with those that name the target first.
func (a *Arguments) AppendTo(list []record.Argument) []record.Argument {
	if len(a.list) > record.MaxArguments {
		// Which ones are kept must not depend on the order that they came in.
		slices.SortFunc(a.list, func(x, y argument) int { return strings.Compare(x.raw, y.raw) })
	}
	limit := len(list) + record.MaxArguments
	for _, namesTarget := range [...]bool{true, false} {
		for i := range a.list {
			if arg := &a.list[i]; arg.namesTarget == namesTarget && len(list) < limit {
				list = append(list, record.Argument{
					Name: arg.shown, Value: uint32(arg.digest.Lo)>>record.SpellingBits<<record.SpellingBits | arg.spelling(), Gist: arg.gist,
					NamesTarget: namesTarget, Qualifies: a.qualifies(arg), Handle: arg.role == roleHandle, Batch: arg.isBatch,
				})
			}
		}
	}
	return list
}

// find returns the argument with the first of these folded names that is present.
func (a *Arguments) find(names ...string) *argument {
	for _, folded := range names {
		for i := range a.list {
			if a.list[i].folded == folded {
				return &a.list[i]
			}
		}
	}
	return nil
}
