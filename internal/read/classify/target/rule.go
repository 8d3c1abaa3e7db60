package target

import (
	"slices"
	"strconv"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Every is the path of a target rule that stands for all arguments.
const Every = "*"

// ByRule returns the target that the user's rule gives, which is missing if the call has none of its arguments.
func (a *Arguments) ByRule(excerpt bool) record.Target {
	found := selection{excerpt: excerpt}
	complete := a.state == stateWhole && !a.shortened
	if slices.Contains(a.tool.Paths, Every) {
		for i := range a.list {
			arg := &a.list[i]
			found.add(arg.hash, arg.digest, arg.obscured, arg.shownValue())
		}
		if !complete {
			return Hidden()
		}
		// Having no arguments is a target like any other here.
		return found.orEmpty()
	}
	for position, path := range a.tool.Paths {
		if !a.addPath(&found, uint64(position), path) && !complete {
			return Hidden()
		}
	}
	// Paths count by position, so that the tools of a group may name them differently.
	return found.target(vocab.TargetSourceRule, len(a.tool.Paths) == 1)
}

// Any reports whether the call has arguments.
func (a *Arguments) Any() bool { return len(a.list) > 0 }

// Has reports whether the call has what a path of a target rule names.
func (a *Arguments) Has(path string) bool { return path == Every || a.addPath(&selection{}, 0, path) }

func (s *selection) orEmpty() record.Target {
	target := s.target(vocab.TargetSourceRule, false)
	if s.count == 0 {
		target.Source = vocab.TargetSourceRule
	}
	return target
}

// addPath adds the value at a dotted path, and reports whether there is one.
func (a *Arguments) addPath(found *selection, position uint64, path string) bool {
	for i := range a.list {
		arg := &a.list[i]
		rest, ok := strings.CutPrefix(path, arg.raw)
		if ok && rest == "" {
			arg.namesTarget = true
			found.add(position, arg.digest, arg.obscured, arg.shownValue())
			return true
		}
		if !ok || rest[0] != '.' {
			continue
		}
		value, key := arg.value, ""
		for key = range strings.SplitSeq(rest[1:], ".") {
			value = a.child(value, key)
		}
		if value.Kind != literal.KindNone && value.Kind != literal.KindNull {
			arg.namesTarget = true
			a.addValue(found, position, value, a.tool.name(key).role == rolePath)
			return true
		}
		if arg.obscured && arg.isScalar() {
			found.obscured = true
		}
	}
	return false
}

// child returns an object's member, or a list's item by its number.
func (a *Arguments) child(parent literal.Value, key string) literal.Value {
	cursor := literal.Open(parent.Raw)
	switch parent.Kind {
	case literal.KindObject:
		for name, value, ok := cursor.Member(); ok; name, value, ok = cursor.Member() {
			if a.arena.Text(name) == key {
				return value
			}
		}
	case literal.KindList:
		index, err := strconv.Atoi(key)
		for item, ok := cursor.Item(); ok && err == nil; item, ok = cursor.Item() {
			if index == 0 {
				return item
			}
			index--
		}
	default:
	}
	return literal.Value{}
}
