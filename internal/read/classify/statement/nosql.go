package statement

import (
	"regexp"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// language is one whose statements are told by their opening, and whose writes by a word.
type language struct {
	// holds is in every statement, and spares other texts the patterns.
	holds                string
	opens, writes, doubt *regexp.Regexp
}

var languages = [...]language{
	{ // Cypher. After a dot, a colon or a dollar, a clause's word is a name.
		holds:  "(",
		opens:  regexp.MustCompile(`(?i)^\s*(?://.*\s+)*(?:(?:optional\s+match|match|create|merge)\s*(?:\w+\s*=\s*\w*\(?)?\(\s*\w*\s*[:{)]|unwind\s+[$\[])`),
		writes: regexp.MustCompile(`(?i)(?:^|[\s){;])(?:create|delete|merge|remove|set)[\s(]`),
		doubt:  regexp.MustCompile(`(?i)\bcall\s`),
	},
	{ // MongoDB's shell.
		holds:  "db.",
		opens:  regexp.MustCompile(`^\s*db\.[\w.]+\(`),
		writes: regexp.MustCompile(`\.(?:bulkWrite|create|delete|drop|findAndModify|findOneAnd|insert|remove|rename|replace|save|update)\w*\(`),
		// A stage such as $out writes, and may be quoted.
		doubt: regexp.MustCompile(`\.(?:aggregate|adminCommand|eval|mapReduce|runCommand)\(`),
	},
}

var (
	// inert matches the strings, quoted names and comments of both.
	inert = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|/\*.*?\*/|//[^\n]*|` + "`[^`]*`")
	// term matches those, a word or an operator, and the colon that makes a field's name of it. Brackets and commas are only syntax.
	term = regexp.MustCompile(`(` + inert.String() + `|[\pL\pN_$.]+|[-+*/%<>=!])(\s*:)?`)
)

// readNoSQL reads a text that is in one of languages, and reports whether it is.
func readNoSQL(text string) (Reading, bool) {
	for i := range languages {
		l := &languages[i]
		if !strings.Contains(text, l.holds) || !l.opens.MatchString(text) {
			continue
		}
		switch code := inert.ReplaceAllLiteralString(text, " "); {
		case l.writes.MatchString(code):
			return Reading{Effect: vocab.EffectWrite, Gist: gistOfNoSQL(text)}, true
		case l.doubt.MatchString(code):
			return Reading{}, true
		default:
			return Reading{Effect: vocab.EffectRead}, true
		}
	}
	return Reading{}, false
}

// gistOfNoSQL leaves out the names of fields, but not MongoDB's operators, which stand where they do.
func gistOfNoSQL(text string) uint32 {
	var g gist
	for _, match := range term.FindAllStringSubmatch(text, -1) {
		word, isField := strings.Trim(match[1], `'"`), match[2] != ""
		switch {
		case isField && !strings.HasPrefix(word, "$"):
		case !isField && (word != match[1] || '0' <= word[0] && word[0] <= '9'):
			g.addValue(word)
		default:
			g.addName(word)
		}
	}
	return g.hash()
}
