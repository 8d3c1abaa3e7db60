// Package words splits names into words, and holds sets of them.
package words

import (
	"slices"
	"strings"
	"unicode"
)

// maxName is the number of bytes of a name that Split reads.
const maxName = 256

// Split returns the lower-case words of a name in snake, kebab or camel case.
func Split(name string) []string {
	chars := []rune(name[:min(len(name), maxName)])
	var spaced strings.Builder
	for i, c := range chars {
		if startsWord(chars, i) {
			spaced.WriteByte(' ')
		}
		if !unicode.IsLetter(c) && !unicode.IsDigit(c) {
			c = ' '
		}
		spaced.WriteRune(unicode.ToLower(c))
	}
	return strings.Fields(spaced.String())
}

func startsWord(chars []rune, i int) bool {
	if i == 0 || !unicode.IsUpper(chars[i]) {
		return false
	}
	if !unicode.IsUpper(chars[i-1]) {
		return true
	}
	// HTTPGet has a word that starts at G, but itemIDs has none at D.
	rest := chars[i+1:]
	isPlural := len(rest) > 0 && rest[0] == 's' && (len(rest) == 1 || !unicode.IsLower(rest[1]))
	return len(rest) > 0 && unicode.IsLower(rest[0]) && !isPlural
}

// Set is a set of words.
type Set map[string]bool

// SetOf returns the set of the words in a list that is separated by white space.
func SetOf(list string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

// Has reports whether word is in the set.
func (s Set) Has(word string) bool { return s[word] }

// Any reports whether one of the words is in the set.
func (s Set) Any(words []string) bool { return slices.ContainsFunc(words, s.Has) }

// All reports whether there are words, and each is in the set.
func (s Set) All(words []string) bool {
	return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return !s[word] })
}
