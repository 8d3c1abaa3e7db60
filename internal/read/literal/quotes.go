package literal

import (
	"math/bits"
	"strings"
)

// quotesIn sets the top bit of each of the first eight bytes of text that is the
// quote, and no other bit.
func quotesIn(text string, quote byte) uint64 {
	const (
		eachByte = 0x0101010101010101
		low      = 0x7f7f7f7f7f7f7f7f
	)
	_ = text[7]
	word := uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
		uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
	word ^= eachByte * uint64(quote)
	return ^((word&low + low) | word | low)
}

func firstByte(found uint64) int { return bits.TrailingZeros64(found) / 8 }

func lastByte(found uint64) int { return (bits.Len64(found) - 1) / 8 }

// nextQuote tries two words first: most strings are short, and end before a
// call to IndexByte would have paid off.
func nextQuote(text string, i int, quote byte) int {
	for end := min(i+16, len(text)-7); i < end; i += 8 {
		if found := quotesIn(text[i:], quote); found != 0 {
			return i + firstByte(found)
		}
	}
	if n := strings.IndexByte(text[i:], quote); n >= 0 {
		return i + n
	}
	return -1
}

// escaped reports whether an odd number of backslashes precedes offset i.
func escaped(text string, i int) bool {
	odd := false
	for ; i > 0 && text[i-1] == '\\'; i-- {
		odd = !odd
	}
	return odd
}
