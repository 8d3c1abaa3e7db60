package result

import (
	"bytes"
	"slices"
	"strings"
)

// common stands in a row for the program, where many tools use the same words.
const common = "common"

// saying is a row of a table of wordings: lower-case phrases, separated by "|", that one program uses.
type saying struct {
	of, phrases string
}

// wordlist finds the phrases of a table in a text, as whole words and in any case.
type wordlist struct {
	byStart [256][]string
}

func listOf(rows []saying) *wordlist {
	list := new(wordlist)
	for _, row := range rows {
		for phrase := range strings.SplitSeq(row.phrases, "|") {
			list.byStart[phrase[0]] = append(list.byStart[phrase[0]], phrase)
		}
	}
	return list
}

func wordsOf(phrases string) *wordlist { return listOf([]saying{{common, phrases}}) }

// opens returns the length of the phrase that a lowered text starts with, or 0.
func (l *wordlist) opens(text []byte) int {
	if len(text) == 0 {
		return 0
	}
	for _, phrase := range l.byStart[text[0]] {
		n := len(phrase)
		if n <= len(text) && text[n-1] == phrase[n-1] && string(text[:n]) == phrase && (n == len(text) || !isWordByte(text[n-1]) || !isWordByte(text[n])) {
			return n
		}
	}
	return 0
}

// index returns where the first phrase in a lowered text starts, or -1.
func (l *wordlist) index(text []byte) int {
	for at := range text {
		if (at == 0 || !isWordByte(text[at-1])) && l.opens(text[at:]) > 0 {
			return at
		}
	}
	return -1
}

func (l *wordlist) in(text []byte) bool { return l.index(text) >= 0 }

// prefixOf returns the length of the phrase that a text in any case starts with, or 0. It may end inside a word.
func (l *wordlist) prefixOf(text string) int {
	if text == "" {
		return 0
	}
	for _, phrase := range l.byStart[toLower(text[0])] {
		if len(text) >= len(phrase) && strings.EqualFold(text[:len(phrase)], phrase) {
			return len(phrase)
		}
	}
	return 0
}

// is reports whether a text in any case is one of the phrases.
func (l *wordlist) is(text string) bool {
	return text != "" && slices.ContainsFunc(l.byStart[toLower(text[0])], func(phrase string) bool { return strings.EqualFold(text, phrase) })
}

// inside reports whether a lowered text has a phrase anywhere, even inside a word.
func (l *wordlist) inside(text string) bool {
	for at := range len(text) {
		for _, phrase := range l.byStart[text[at]] {
			if strings.HasPrefix(text[at:], phrase) {
				return true
			}
		}
	}
	return false
}

// blank overwrites each phrase in a lowered text.
func (l *wordlist) blank(text []byte) {
	for at := l.index(text); at >= 0; at = l.index(text) {
		n := l.opens(text[at:])
		for i := range n {
			text[at+i] = '_'
		}
		text = text[at+n:]
	}
}

// appendLowered appends text in lower case, with typographic apostrophes made plain.
func appendLowered(to []byte, text string) []byte {
	start := len(to)
	to = append(to, strings.ReplaceAll(text, "’", "'")...)
	for i, c := range to[start:] {
		to[start+i] = toLower(c)
	}
	return to
}

// unquoted replaces each quotation in a lowered line with one "_", in place. What is quoted is not the writer's own word.
func unquoted(line []byte) []byte {
	if bytes.IndexByte(line, '"') < 0 && bytes.IndexByte(line, '\'') < 0 && bytes.IndexByte(line, '`') < 0 {
		return line
	}
	kept := line[:0]
	for i := 0; i < len(line); i++ {
		c := line[i]
		if (c == '"' || c == '\'' || c == '`') && (i == 0 || !isWordByte(line[i-1])) {
			if n := bytes.IndexByte(line[i+1:], c); n >= 0 {
				c, i = '_', i+n+1
			}
		}
		kept = append(kept, c)
	}
	return kept
}

func toLower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c | 0x20
	}
	return c
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' }
