package payload

import "math/bits"

// quotesIn sets the top bit of each of the first eight bytes of text that is a
// double quote, and no other bit.
func quotesIn(text string) uint64 {
	const (
		quotes = 0x2222222222222222
		low    = 0x7f7f7f7f7f7f7f7f
	)
	_ = text[7]
	word := uint64(text[0]) | uint64(text[1])<<8 | uint64(text[2])<<16 | uint64(text[3])<<24 |
		uint64(text[4])<<32 | uint64(text[5])<<40 | uint64(text[6])<<48 | uint64(text[7])<<56
	word ^= quotes
	return ^((word&low + low) | word | low)
}

func firstByte(found uint64) int { return bits.TrailingZeros64(found) / 8 }

func lastByte(found uint64) int { return (bits.Len64(found) - 1) / 8 }
