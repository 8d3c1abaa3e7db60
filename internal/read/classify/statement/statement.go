// Package statement tells whether a text in SQL, GraphQL, Cypher or MongoDB's shell reads or writes.
package statement

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// maxRead is how much of a text is read. What follows may write.
const maxRead = 256 << 10

// Reading is what a text does.
type Reading struct {
	// Effect is zero when the text is in none of the languages, or does not show what it does.
	Effect vocab.Effect
	// Gist is equal for writes that differ only in syntax and in the names of columns or fields.
	// It is zero where those names are the point, as in ALTER TABLE.
	Gist uint32
}

// Read reads a text. Unless it is known to be a statement, it has to look like one:
// "select a seat" and "delete my account" may as well be English.
func Read(text string, known bool) Reading {
	partial := len(text) > maxRead || strings.IndexByte(text, 0) >= 0
	text = text[:min(len(text), maxRead)]
	if fenced, ok := strings.CutPrefix(text, "```"); ok {
		// Models write a block of Markdown, with its language on the first line.
		_, text, _ = strings.Cut(strings.TrimRight(fenced, "` \r\n"), "\n")
	}
	found, isNoSQL := readNoSQL(text)
	if !isNoSQL {
		if found = readGraphQL(text); found.Effect == vocab.EffectNone {
			found = readSQL(text, known)
		}
	}
	if partial {
		return found.Partial()
	}
	return found
}

// Partial is what a reading of a text's start proves of the whole.
func (r Reading) Partial() Reading {
	if r.Effect == vocab.EffectWrite {
		return Reading{Effect: vocab.EffectWrite}
	}
	return Reading{}
}

// gist hashes a sequence of names and values.
type gist struct {
	sum      uint64
	hasValue bool
}

func (g *gist) addName(name string) { g.sum = xxh3.HashStringSeed(name, g.sum) }

func (g *gist) addValue(value string) {
	g.addName(value)
	g.hasValue = true
}

// hash is zero for a write with no values, which only its names tell from another.
func (g *gist) hash() uint32 {
	if !g.hasValue {
		return 0
	}
	return max(uint32(g.sum), 1)
}
