package codec

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// A text starts with a tag: 0 if it is empty, 2*length+1 if its bytes follow,
// or 2*(offset+1) if it repeats the text whose tag is at that offset.

// textTable remembers where recent texts were written. It is small enough to scan.
type textTable []textEntry

type textEntry struct{ hash, offset uint32 }

const (
	firstTexts = 16
	maxTexts   = 64
)

// Text codes a string, in a byte or two if it was written recently.
func Text[T ~string](c *Coder, value *T) {
	switch {
	case c.reading:
		*value = T(c.readText())
	case *value == "":
		c.out = append(c.out, 0)
	default:
		c.writeText(string(*value))
	}
}

func (c *Coder) writeText(text string) {
	hash := uint32(xxh3.HashString(text))
	for _, entry := range c.texts {
		if entry.hash == hash && c.wroteAt(entry.offset, text) {
			c.out = binary.AppendUvarint(c.out, 2*(uint64(entry.offset)+1))
			return
		}
	}
	entry := textEntry{hash, uint32(len(c.out))}
	switch {
	case c.texts == nil:
		c.texts = append(make(textTable, 0, firstTexts), entry)
	case len(c.texts) < maxTexts:
		c.texts = append(c.texts, entry)
	default:
		// Mixing in the offset keeps two texts from evicting each other for ever.
		c.texts[(hash+entry.offset)%maxTexts] = entry
	}
	c.out = binary.AppendUvarint(c.out, 2*uint64(len(text))+1)
	c.out = append(c.out, text...)
}

func (c *Coder) wroteAt(offset uint32, text string) bool {
	tag, width := binary.Uvarint(c.out[offset:])
	return string(c.out[int(offset)+width:][:tag/2]) == text
}

func (c *Coder) readText() string {
	tag := c.varint()
	if tag == 0 || tag%2 == 1 {
		return c.take(tag / 2)
	}
	offset, resume := tag/2-1, c.at
	if offset >= uint64(resume) {
		c.Fail()
		return ""
	}
	c.at = int(offset)
	if tag = c.varint(); tag%2 == 0 {
		c.Fail()
	}
	text := c.take(tag / 2)
	if !c.malformed {
		c.at = resume
	}
	return text
}
