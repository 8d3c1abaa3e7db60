// Package vocab holds the closed enums of the public contract.
//
// The journal stores their numbers, so new values go at the end of a list.
package vocab

import (
	"fmt"
	"slices"
	"strings"
)

// names spells an enum. The zero value is the empty string and means absent.
type names[E ~uint8] []string

func (n names[E]) of(value E) string {
	if int(value) >= len(n) {
		return ""
	}
	return n[value]
}

func (n names[E]) parse(text []byte, into *E) error {
	i := slices.Index(n, string(text))
	if i < 0 {
		return fmt.Errorf("%.64q is not one of %s", string(text), strings.Join(n[1:], ", "))
	}
	*into = E(i)
	return nil
}

func (n names[E]) all() []E {
	values := make([]E, len(n)-1)
	for i := range values {
		values[i] = E(i + 1)
	}
	return values
}
