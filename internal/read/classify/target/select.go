package target

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/label"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Hidden is the target of a call whose arguments cannot be seen.
func Hidden() record.Target { return record.Target{Source: vocab.TargetSourceHidden} }

// Missing is the target of a call that never had one.
func Missing() record.Target {
	return record.Target{Source: vocab.TargetSourceMissing, Digest: noArguments.Bytes()}
}

// OfText is the target that a text spells out, such as a command line.
func OfText(source vocab.TargetSource, text string, excerpt bool) record.Target {
	text = strings.TrimSpace(text)
	target := record.Target{Source: source, Digest: hashText(text, false).Bytes()}
	if excerpt {
		target.Excerpt = label.Excerpt(text)
	}
	return target
}

// step is one way to a target. It applies when an argument has one of its
// roles, and then takes the arguments that go with those too.
type step struct {
	source      vocab.TargetSource
	roles, with roleSet
}

var steps = [...]step{
	{vocab.TargetSourceIdentifier, setOf(roleOwnID), 0},
	{vocab.TargetSourceIdentifier, setOf(roleOwnIDs), 0},
	{vocab.TargetSourceIdentifier, setOf(rolePath), setOf(roleURL, roleID, roleOwnNumber, roleScope, roleEnd)},
	{vocab.TargetSourceIdentifier, setOf(roleURL, roleID, roleOwnNumber), setOf(roleScope)},
	{vocab.TargetSourceTitle, setOf(roleTitle), setOf(roleScope)},
	{vocab.TargetSourceTitle, setOf(roleSubject), setOf(roleScope)},
}

var payloadAndNoise = setOf(rolePayload, roleRequestID, roleNoise, roleDryRun, roleBackground)

// Target returns what the call acts on.
func (a *Arguments) Target(excerpt bool) record.Target {
	if a.state == stateHidden {
		return Hidden()
	}
	if len(a.tool.Paths) > 0 {
		// A rule's glob may match a tool that has none of its arguments.
		if target := a.ByRule(excerpt); target.Source != vocab.TargetSourceMissing {
			return target
		}
	}
	a.guessed = true
	if a.state == statePartial && (a.wrapped || !a.present.has(roleOwnID)) {
		// What was lost may have named the target too. Only a tool's own id leaves no room for that.
		return Hidden()
	}
	if a.tool.Traits.EditsFile && !a.present.has(rolePath) {
		if target, ok := a.byPatch(excerpt); ok {
			return target
		}
	}
	if traits := &a.tool.Traits; !a.wrapped || (traits.EditsFile || traits.SavesFile) && a.NamesOneFile() {
		for _, s := range steps {
			if a.present&s.roles == 0 {
				continue
			}
			if s.roles.has(rolePath) && !a.has(func(arg *argument) bool { return arg.role == rolePath && !arg.isFolder }) {
				// A folder is only where the thing goes.
				s.with |= setOf(roleTitle)
			}
			return a.pick(s.source, excerpt, func(arg *argument) bool { return (s.roles | s.with).has(arg.role) && arg.hasValue() })
		}
	}
	if a.shortened {
		return Hidden()
	}
	if a.present&^payloadAndNoise != 0 {
		left := payloadAndNoise
		if a.present.has(roleHandle) && a.describesElement() {
			left |= setOf(roleHandle)
		}
		return a.pick(vocab.TargetSourceArguments, excerpt, func(arg *argument) bool { return !left.has(arg.role) })
	}
	// With nothing else to go by, a structured body or a request's id still tells two calls apart.
	return a.pick(vocab.TargetSourceArguments, excerpt, func(arg *argument) bool {
		return arg.role == roleRequestID || arg.role == rolePayload && !arg.isScalar()
	})
}

// NamesOneFile reports whether a path, and nothing else, says what the call acts on.
func (a *Arguments) NamesOneFile() bool {
	paths := 0
	for i := range a.list {
		if arg := &a.list[i]; arg.isFolder {
			return false
		} else if arg.role == rolePath {
			paths++
		}
	}
	return paths == 1 && a.present&setOf(roleURL, roleID, roleOwnID, roleOwnIDs, roleOwnNumber, roleScope, roleEnd) == 0
}

// Payload stands for the content of a call that names no target.
func (a *Arguments) Payload() record.Digest {
	var content combined
	for i := range a.list {
		if arg := &a.list[i]; arg.role == rolePayload {
			content.add(arg.hash, arg.digest)
		}
	}
	return content.sum(false).Bytes()
}

func (a *Arguments) pick(source vocab.TargetSource, excerpt bool, wanted func(*argument) bool) record.Target {
	found := selection{excerpt: excerpt}
	anonymous := source != vocab.TargetSourceArguments
	for i := range a.list {
		arg := &a.list[i]
		if !wanted(arg) {
			continue
		}
		arg.namesTarget = true
		if arg.role == rolePath && !arg.isScalar() && a.addFiles(&found, arg) {
			continue
		}
		found.add(arg.hash, arg.digest, arg.obscured, arg.shownValue())
		anonymous = anonymous || arg.role == rolePath || !a.wrapped && arg.obvious
	}
	return found.target(source, anonymous)
}

// addFiles adds the paths in a list such as [{"path": …, "content": …}], and reports whether it had any.
func (a *Arguments) addFiles(found *selection, files *argument) bool {
	before, alone := found.count, a.tool.Traits.EditsFile && a.NamesOneFile()
	list := literal.Open(files.value.Raw)
	for file, ok := list.Item(); ok && file.Kind == literal.KindObject; file, ok = list.Item() {
		members := literal.Open(file.Raw)
		for key, value, ok := members.Member(); ok; key, value, ok = members.Member() {
			if field := a.tool.name(a.arena.Text(key)); field.role == rolePath {
				if digest := a.addValue(found, field.hash, value, true); alone {
					a.addFile(digest)
				}
			}
		}
	}
	return found.count > before
}

func (a *Arguments) addValue(found *selection, name uint64, value literal.Value, isPath bool) sum {
	obscured := false
	digest := a.hashValue(value, isPath, 0, &obscured)
	found.add(name, digest, obscured, a.arena.Text(value))
	return digest
}

func (a *argument) shownValue() string {
	if a.isScalar() {
		return a.text
	}
	return a.value.Raw
}

// selection collects the values that make up a target.
type selection struct {
	combined
	obscured, excerpt bool
	shown             string
}

func (s *selection) add(name uint64, digest sum, obscured bool, text string) {
	s.combined.add(name, digest)
	s.obscured = s.obscured || obscured
	if s.excerpt {
		if s.count > 1 {
			s.shown += ", "
		}
		s.shown = label.Excerpt(s.shown + label.Excerpt(text))
	}
}

func (s *selection) target(source vocab.TargetSource, anonymous bool) record.Target {
	switch {
	case s.obscured:
		return Hidden()
	case s.count == 0:
		return Missing()
	default:
		return record.Target{Source: source, Digest: s.sum(anonymous).Bytes(), Excerpt: s.shown}
	}
}
