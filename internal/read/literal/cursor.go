package literal

// Cursor steps through the members of an object or the items of a list.
type Cursor struct {
	// Key and Value are set by Next, as they were written, but for the quotes around Key.
	Key, Value string

	rest string
	// closer is zero for Python's bare key=value key=value, which ends with the text.
	closer      byte
	done, whole bool
}

// Open returns a Cursor on the object or list that text starts with.
func Open(text string) Cursor {
	text = skipSpace(text)
	at := wordEnd(text)
	switch {
	case at == len(text):
	case text[at] == '(':
		return Cursor{rest: text[at+1:], closer: ')'}
	case at == 0 && text[0] == '{':
		return Cursor{rest: text[1:], closer: '}'}
	case at == 0 && text[0] == '[':
		return Cursor{rest: text[1:], closer: ']'}
	case at > 0 && text[at] == '=':
		return Cursor{rest: text}
	}
	return Cursor{done: true}
}

// Item returns the next item of a list.
func (c *Cursor) Item() (Value, bool) {
	if !c.advance() {
		return Value{}, false
	}
	return c.scan()
}

// Member returns the next member of an object. Its name is a string or a word.
func (c *Cursor) Member() (name, value Value, ok bool) {
	if name, ok = c.Item(); !ok {
		return Value{}, Value{}, false
	}
	if c.rest = skipSpace(c.rest); c.rest == "" || c.rest[0] != ':' && c.rest[0] != '=' {
		c.done = true
		return Value{}, Value{}, false
	}
	text := skipSpace(c.rest[1:])
	c.rest = text
	value, ok = c.scan()
	// Bare key=value is left out: with a time in it, that is more often a line of a log.
	if c.closer != 0 && c.rest != "" && c.rest[0] == ':' && (value.Kind == KindWord || value.Kind == KindNumber) {
		value = c.wordWithColons(text)
	}
	return name, value, ok
}

// wordWithColons scans an unquoted time or URL, as JavaScript and Java print them.
func (c *Cursor) wordWithColons(text string) Value {
	end := len(text) - len(c.rest)
	for end < len(text) && (text[end] == ':' || text[end] == '=') {
		end += 1 + wordEnd(text[end+1:])
	}
	c.rest, c.done = text[end:], end == len(text)
	return Value{Raw: text[:end], Kind: KindWord, Cut: c.done}
}

// Whole reports whether the cursor reached the container's end, with nothing after it.
func (c *Cursor) Whole() bool { return c.whole }

func (c *Cursor) advance() bool {
	if c.done {
		return false
	}
	if c.rest = skipSpace(c.rest); c.rest != "" && c.rest[0] == ',' {
		c.rest = skipSpace(c.rest[1:])
	}
	switch {
	case c.rest == "":
		c.done, c.whole = true, c.closer == 0
	case c.rest[0] == c.closer:
		c.done, c.whole = true, skipSpace(c.rest[1:]) == ""
	}
	return !c.done
}

func (c *Cursor) scan() (value Value, ok bool) {
	value, c.rest = Scan(c.rest)
	if c.rest == "" && c.closer != 0 && (value.Kind == KindNumber || value.Kind == KindWord) {
		// More digits or letters may have followed.
		value.Cut = true
	}
	c.done = value.Cut || value.Kind == KindNone
	return value, value.Kind != KindNone
}
