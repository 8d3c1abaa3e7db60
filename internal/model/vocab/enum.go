// Package vocab holds the enums of the public contract, and the wording that reports share.
//
// An enum's value is its public word, so one from a newer release passes through
// a reader unharmed. Values have no order: where one outranks another, a table says so.
package vocab

import (
	"fmt"
	"slices"
	"strings"
)

// Enum is a list of words. The zero value means absent, and is not in the list.
type Enum[E any] interface {
	~string
	// Values must not be changed. The journal stores a value's place in it, so new ones go at the end.
	Values() []E
}

// Parse accepts only this release's words, and the empty text.
func Parse[E Enum[E]](text string) (value E, err error) {
	known := value.Values()
	if i := slices.Index(known, E(text)); i >= 0 {
		return known[i], nil
	}
	if text == "" {
		return value, nil
	}
	words := make([]string, len(known))
	for i, word := range known {
		words[i] = string(word)
	}
	return value, fmt.Errorf("%.64q is not one of %s", text, strings.Join(words, ", "))
}

// Number is what the journal stores for a value. It is 0 for any but this release's words.
func Number[E Enum[E]](value E) int {
	if value == "" {
		return 0
	}
	return slices.Index(value.Values(), value) + 1
}
