// Package codec is the compact binary form in which records are kept, in
// memory and in the journal. Bytes are exact to account for and cost the
// garbage collector nothing to scan.
//
// A change to what any function here writes is a new journal version. A field that is
// written only when a new last bit of some Flags is set reads as absent from older ones.
package codec

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// ErrMalformed reports bytes that a Coder did not write.
var ErrMalformed = errors.New("malformed data")

// Coder writes values or reads them back, so that one list of fields serves
// both ways. The zero value writes.
type Coder struct {
	out   []byte
	texts textTable

	in        string
	at        int
	reading   bool
	malformed bool
}

// NewReader returns a Coder that reads data. Texts that it reads share data's memory.
func NewReader(data string) *Coder { return &Coder{in: data, reading: true} }

// Bytes is what has been written.
func (c *Coder) Bytes() []byte { return c.out }

// Reset empties a writer and keeps its memory.
func (c *Coder) Reset() { c.out, c.texts = c.out[:0], c.texts[:0] }

// More reports whether a reader has bytes left and has met no fault.
func (c *Coder) More() bool { return c.at < len(c.in) }

// Err is ErrMalformed once a reader has met a fault. Reads then give zero values.
func (c *Coder) Err() error {
	if c.malformed {
		return ErrMalformed
	}
	return nil
}

// Fail stops a reader.
func (c *Coder) Fail() { c.malformed, c.at = true, len(c.in) }

func (c *Coder) take(n uint64) string {
	if n > uint64(len(c.in)-c.at) {
		c.Fail()
		return ""
	}
	c.at += int(n)
	return c.in[c.at-int(n) : c.at]
}

func (c *Coder) varint() uint64 {
	var value uint64
	for shift := 0; shift < 64 && c.at < len(c.in); shift += 7 {
		b := c.in[c.at]
		c.at++
		value |= uint64(b&0x7f) << shift
		if b < 0x80 {
			return value
		}
	}
	c.Fail()
	return 0
}

// Enum codes a word of the vocabulary by its number.
func Enum[E vocab.Enum[E]](c *Coder, value *E) {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, uint64(vocab.Number(*value)))
		return
	}
	switch number, known := c.varint(), (*value).Values(); {
	case number > uint64(len(known)):
		c.Fail()
	case number > 0:
		*value = known[number-1]
	}
}

// Number codes an integer. Small values take little room.
func Number[T ~uint8 | ~uint32 | ~uint64 | ~int | ~int32 | ~int64](c *Coder, value *T) {
	if c.reading {
		*value = T(c.varint())
	} else {
		c.out = binary.AppendUvarint(c.out, uint64(*value))
	}
}

// Word codes an integer whose high bits are in use, such as a hash.
func Word[T ~uint64](c *Coder, value *T) {
	if !c.reading {
		c.out = binary.LittleEndian.AppendUint64(c.out, uint64(*value))
	} else if data := c.take(8); data != "" {
		*value = T(binary.LittleEndian.Uint64([]byte(data)))
	}
}

// Float codes a floating-point number.
func (c *Coder) Float(value *float64) {
	bits := math.Float64bits(*value)
	Word(c, &bits)
	*value = math.Float64frombits(bits)
}

// Fixed codes bytes whose length both sides know.
func (c *Coder) Fixed(value []byte) {
	if c.reading {
		copy(value, c.take(uint64(len(value))))
	} else {
		c.out = append(c.out, value...)
	}
}

// Blob codes bytes that are unlikely to repeat. A reader gets its own copy.
func (c *Coder) Blob(value *[]byte) {
	size := uint64(len(*value))
	Number(c, &size)
	if !c.reading {
		c.out = append(c.out, *value...)
	} else if size > 0 {
		*value = []byte(c.take(size))
	}
}

// Flags codes booleans as bits.
func (c *Coder) Flags(flags ...*bool) {
	if c.reading {
		bits := c.varint()
		for i, flag := range flags {
			*flag = bits>>i&1 == 1
		}
		return
	}
	var bits uint64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	c.out = binary.AppendUvarint(c.out, bits)
}

// List codes the length of a list and returns it, for the caller to code each item.
func List[T any](c *Coder, list *[]T) []T {
	size := uint64(len(*list))
	Number(c, &size)
	if c.reading && size > 0 {
		// An item takes at least a byte, which bounds what a false length can allocate.
		if size > uint64(len(c.in)-c.at) {
			c.Fail()
			return nil
		}
		*list = make([]T, size)
	}
	return *list
}
