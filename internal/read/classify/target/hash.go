package target

import (
	"encoding/binary"
	"math/bits"
	"path"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxDepth is how deep a value is made canonical. Anything deeper is compared as it was written.
const maxDepth = 16

// sum is a hash. The journal stores what is derived from it, so a change to how it is computed needs a new version of the rules.
type sum = xxh3.Uint128

func hashText(text string, isPath bool) sum {
	if isPath && text != "" && !strings.Contains(text, "://") {
		text = path.Clean(strings.ReplaceAll(text, `\`, "/"))
	}
	return xxh3.HashString128(text)
}

// combined hashes named values, in any order.
type combined struct {
	total sum
	count int
	// first is mixed in only once there is a second, since most targets are one value.
	firstName  uint64
	firstValue sum
}

func (c *combined) add(name uint64, value sum) {
	if c.count++; c.count == 1 {
		c.firstName, c.firstValue = name, value
		return
	}
	c.total = plus(c.total, mix(name, value))
}

// sum returns the hash. With anonymous set, that of a single value leaves out its name.
func (c *combined) sum(anonymous bool) sum {
	switch {
	case c.count == 0:
		return noArguments
	case c.count == 1 && anonymous:
		return c.firstValue
	default:
		return plus(c.total, mix(c.firstName, c.firstValue))
	}
}

var noArguments = mix(0, sum{})

func mix(name uint64, value sum) sum {
	var buf [24]byte
	binary.LittleEndian.PutUint64(buf[0:], name)
	binary.LittleEndian.PutUint64(buf[8:], value.Hi)
	binary.LittleEndian.PutUint64(buf[16:], value.Lo)
	return xxh3.Hash128(buf[:])
}

func plus(a, b sum) sum {
	lo, carry := bits.Add64(a.Lo, b.Lo, 0)
	return sum{Hi: a.Hi + b.Hi + carry, Lo: lo}
}

// maxSpelledOut is the longest text that is tried as a list or an object.
const maxSpelledOut = 4 << 10

// hashScalar gives a list that a model wrote as a text, "[1, 2]" or "a, b", the hash of that list.
func (a *Arguments) hashScalar(arg *argument) sum {
	text, isPath := arg.text, arg.role == rolePath
	switch {
	case text == "" || len(text) > maxSpelledOut || arg.role == rolePayload:
	case (text[0] == '[' || text[0] == '{') && literal.Valid(text):
		return a.hashValue(literal.Only(text), isPath, 0, &arg.obscured)
	case listRoles.has(arg.role) && strings.Contains(text, ","):
		var items combined
		for item := range strings.SplitSeq(text, ",") {
			items.add(uint64(items.count), hashText(strings.TrimSpace(item), false))
		}
		return items.sum(true)
	}
	return hashText(text, isPath)
}

// listRoles are those of ids and recipients.
var listRoles = setOf(roleID, roleOwnID, roleOwnIDs, roleTitle)

// hashValue gives all spellings of a value one hash. It sets obscured if some of the value cannot be seen.
func (a *Arguments) hashValue(value literal.Value, isPath bool, depth int, obscured *bool) sum {
	*obscured = *obscured || value.Cut
	if value.Kind != literal.KindObject && value.Kind != literal.KindList {
		text := strings.TrimSpace(a.arena.Text(value))
		*obscured = *obscured || isObscured(text)
		return hashText(text, isPath)
	}
	if depth == maxDepth {
		return hashText(value.Raw, false)
	}
	var parts combined
	cursor := literal.Open(value.Raw)
	if value.Kind == literal.KindList {
		for item, ok := cursor.Item(); ok; item, ok = cursor.Item() {
			parts.add(uint64(parts.count), a.hashValue(item, isPath, depth+1, obscured))
		}
	} else {
		for key, member, ok := cursor.Member(); ok; key, member, ok = cursor.Member() {
			// The fields of a form have names beside their handles.
			if name := a.arena.Text(key); member.Kind != literal.KindNull && (name != "ref" || !a.tool.Traits.OnPage) {
				parts.add(xxh3.HashString(name), a.hashValue(member, false, depth+1, obscured))
			}
		}
	}
	if !cursor.Whole() {
		return hashText(value.Raw, false)
	}
	// A list of one names the same thing as its item.
	return parts.sum(value.Kind == literal.KindList)
}
