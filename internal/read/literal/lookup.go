package literal

import "strings"

// Members returns a cursor over an object in braces. Any other text has no members.
func Members(text string) Cursor {
	if !IsObject(text) {
		return Cursor{done: true}
	}
	return Open(text)
}

// Elements returns a cursor over a list in brackets. Any other text has no elements.
func Elements(text string) Cursor {
	if !IsArray(text) {
		return Cursor{done: true}
	}
	return Open(text)
}

// Next sets Key and Value to the next member or item. It stops at the first that is cut off.
func (c *Cursor) Next() bool {
	var name, value Value
	var ok bool
	if c.closer == ']' {
		value, ok = c.Item()
	} else {
		name, value, ok = c.Member()
	}
	if !ok || value.Cut {
		return false
	}
	if c.Key, c.Value = name.Raw, value.Raw; name.Kind == KindString {
		c.Key = name.Raw[1 : len(name.Raw)-1]
	}
	return true
}

// Field returns the raw value at a path of member names, or "". It reads no
// further than that value.
func Field(text string, path ...string) string {
	for _, name := range path {
		members := Members(text)
		for text = ""; text == "" && members.Next(); {
			if members.Key == name {
				text = members.Value
			}
		}
	}
	return text
}

// OnlyMember returns the raw value of an object's member, if it has no other.
func OnlyMember(text, name string) (string, bool) {
	members := Members(text)
	// Looking at the name first spares a scan of the value.
	if rest := skipSpace(members.rest); rest == "" || !strings.HasPrefix(rest[1:], name) {
		return "", false
	}
	if !members.Next() || members.Key != name || opener(members.rest) != '}' {
		return "", false
	}
	return members.Value, true
}

// First returns the first element of an array, or "".
func First(text string) string {
	elements := Elements(text)
	elements.Next()
	return elements.Value
}
