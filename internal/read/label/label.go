// Package label makes a producer's or a model's text safe to keep and show:
// bounded, valid UTF-8, and free of control characters.
package label

import (
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/zeebo/xxh3"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/runfailure/runfailure/internal/model/record"
)

// Limits on what is kept.
const (
	// MaxIdentifier is in characters, for the names of tools and arguments.
	MaxIdentifier = 64
	// MaxName is in characters, for the names of models, agents and services.
	MaxName = 128
	// MaxExcerpt is in characters.
	MaxExcerpt = 160
	// MaxID is in bytes.
	MaxID = 256
)

// Name cleans the name of a model, an agent or a service.
func Name(name string) string { return replaceUnsafe(name, MaxName) }

// ServiceKey is the attribute of a resource that names its service.
const ServiceKey = "service.name"

// Service returns the cleaned name of a resource's service, if it has one.
func Service(resource pcommon.Resource) string {
	if name, ok := resource.Attributes().Get(ServiceKey); ok {
		return Name(name.AsString())
	}
	return ""
}

// Identifier cleans the name of a tool or an argument. A confused model puts
// whole calls where the name belongs, so the name ends where a payload could start.
func Identifier(name string) string {
	name = strings.TrimSpace(name)
	switch at := strings.IndexAny(name, "({[<\"'`=\r\n"); {
	case at == 0:
		return "_"
	case at > 0:
		name = name[:at]
	}
	if first, rest, ok := strings.Cut(name, " "); ok && holdsPayload(first, rest) {
		name = first
	}
	return replaceUnsafe(name, MaxIdentifier)
}

// holdsPayload tells "write_file path: /a" from a name in plain words, such as "Search the web".
func holdsPayload(first, rest string) bool {
	return strings.ContainsAny(rest, `:\@~`) || strings.Contains(" "+rest, " /") || strings.Contains(rest, "./") ||
		strings.Contains(first, "_") && strings.ContainsAny(rest, "./")
}

// Argument cleans the name of an argument. One of more than three words is a sentence, and only its first word is kept.
func Argument(name string) string {
	if name = Identifier(name); strings.Count(name, " ") >= 3 {
		name, _, _ = strings.Cut(name, " ")
	}
	return name
}

var safeASCII = func() (safe [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _-.:/@+()" {
		safe[c] = true
	}
	return safe
}()

func replaceUnsafe(name string, limit int) string {
	name = strings.TrimSpace(name)
	safe := len(name) <= limit
	for i := 0; safe && i < len(name); i++ {
		safe = safeASCII[name[i]]
	}
	if safe {
		return name
	}
	return strings.Map(func(c rune) rune {
		if c < utf8.RuneSelf && safeASCII[c] || unicode.In(c, unicode.Letter, unicode.Number, unicode.Mark) {
			return c
		}
		return '_'
	}, strings.TrimSpace(firstCharacters(name, limit)))
}

// ID bounds an id. One that has to change ends in a hash of the original, so distinct ids stay distinct.
func ID(id string) string {
	if len(id) <= MaxID && printable(id) {
		return id
	}
	// MaxID has room for this many characters of any width, and the hash.
	const kept = 48
	sum := xxh3.HashString128(id).Bytes()
	return replaceUnsafe(id, kept) + "~" + hex.EncodeToString(sum[:])
}

func printable(text string) bool {
	for _, c := range text {
		if (c < ' ' || c > '~') && (c == utf8.RuneError || !unicode.IsPrint(c)) {
			return false
		}
	}
	return true
}

// Excerpt returns a copy of the start of text's first line, not counting the brackets that open indented JSON.
// A line that is cut ends in an ellipsis.
func Excerpt(text string) string {
	text = strings.TrimSpace(text)
	if rest := strings.TrimLeft(text, "[{ \t\r\n"); rest != "" {
		text = strings.TrimSpace(text[strings.LastIndexByte(text[:len(text)-len(rest)], '\n')+1:])
	}
	line := firstCharacters(text, MaxExcerpt)
	if at := strings.IndexAny(line, "\r\n"); at >= 0 {
		line = line[:at]
	} else if rest := text[len(line):]; rest != "" && rest[0] != '\r' && rest[0] != '\n' {
		line = firstCharacters(line, MaxExcerpt-1) + "…"
	}
	return strings.Clone(strings.TrimSpace(strings.Map(func(c rune) rune {
		if !unicode.IsPrint(c) {
			return ' '
		}
		return c
	}, line)))
}

func firstCharacters(text string, limit int) string {
	for at := range text {
		if limit == 0 {
			return text[:at]
		}
		limit--
	}
	return text
}

// Hash stands for a text that is only compared. It is zero for the empty text alone, and stable across versions.
func Hash(text string) record.Hash {
	if text == "" {
		return 0
	}
	return record.Hash(max(xxh3.HashString(text), 1))
}
