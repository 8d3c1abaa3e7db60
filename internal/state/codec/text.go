package codec

import (
	"encoding/binary"
	"hash/maphash"
)

// A text starts with a tag: 0 if it is empty, 2*length+1 if its bytes follow,
// or 2*(offset+1) if it repeats the text whose tag is at that offset.

// textTable remembers where recent texts were written. It is small enough to scan.
type textTable []textEntry

// textEntry takes equal hashes for equal texts: checking would cost each span a
// cache miss a text, to rule out a mistake of one in 2^58.
type textEntry struct {
	hashHigh, hashLow uint32
	offset            uint32
}

// The seed is random, so that no sender can make two texts collide.
var textSeed = maphash.MakeSeed()

const (
	firstTexts = 20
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
	hash := maphash.String(textSeed, text)
	entry := textEntry{uint32(hash >> 32), uint32(hash), uint32(len(c.out))}
	for _, known := range c.texts {
		if known.hashLow == entry.hashLow && known.hashHigh == entry.hashHigh {
			c.out = binary.AppendUvarint(c.out, 2*(uint64(known.offset)+1))
			return
		}
	}
	if len(c.texts) < maxTexts {
		c.texts = append(c.texts, entry)
	} else {
		// Mixing in the offset keeps two texts from evicting each other for ever.
		c.texts[(entry.hashLow+entry.offset)%maxTexts] = entry
	}
	c.out = binary.AppendUvarint(c.out, 2*uint64(len(text))+1)
	c.out = append(c.out, text...)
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
