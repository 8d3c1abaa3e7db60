package literal

import (
	"strconv"
	"strings"
)

// maxZeros is the most zeros that a number is padded with before it gets an exponent.
const maxZeros = 32

const zeros = "00000000000000000000000000000000"

// number is kept as digits, since a float64 would make large ids equal.
type number struct {
	negative        bool
	whole, fraction string
	exponent        int
}

func splitNumber(word string) (n number, ok bool) {
	word, n.negative = strings.CutPrefix(word, "-")
	n.whole, word = cutDigits(word)
	if n.whole == "" || len(n.whole) > 1 && n.whole[0] == '0' {
		return n, false
	}
	if rest, found := strings.CutPrefix(word, "."); found {
		if n.fraction, word = cutDigits(rest); n.fraction == "" {
			return n, false
		}
	}
	if word == "" {
		return n, true
	}
	if word[0] != 'e' && word[0] != 'E' {
		return n, false
	}
	exponent, err := strconv.ParseInt(word[1:], 10, 16)
	n.exponent = int(exponent)
	return n, err == nil
}

func cutDigits(text string) (digits, rest string) {
	i := 0
	for i < len(text) && '0' <= text[i] && text[i] <= '9' {
		i++
	}
	return text[:i], text[i:]
}

// canonicalNumber gives all spellings of one number the same text.
func (a *Arena) canonicalNumber(raw string) string {
	n, _ := splitNumber(raw)
	if n.whole == raw && len(raw) <= maxZeros {
		return raw
	}
	padded := strings.TrimLeft(a.Join(n.whole, n.fraction), "0")
	digits := strings.TrimRight(padded, "0")
	if digits == "" {
		return "0"
	}
	sign := ""
	if n.negative {
		sign = "-"
	}
	exponent := n.exponent - len(n.fraction) + len(padded) - len(digits)
	switch point := len(digits) + exponent; {
	case exponent > maxZeros || point < -maxZeros:
		return a.Join(sign, digits, "e", strconv.Itoa(exponent))
	case exponent >= 0:
		return a.Join(sign, digits, zeros[:exponent])
	case point > 0:
		return a.Join(sign, digits[:point], ".", digits[point:])
	default:
		return a.Join(sign, "0.", zeros[:-point], digits)
	}
}
