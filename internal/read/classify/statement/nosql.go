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

// inert matches the strings, quoted names and comments of both.
var inert = regexp.MustCompile(`(?s)'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|/\*.*?\*/|//[^\n]*|` + "`[^`]*`")

// readNoSQL reads a text that is in one of languages, and reports whether it is.
func readNoSQL(text string) (Reading, bool) {
	for i := range languages {
		l := &languages[i]
		if !strings.Contains(text, l.holds) || !l.opens.MatchString(text) {
			continue
		}
		switch code := inert.ReplaceAllLiteralString(text, " "); {
		case l.writes.MatchString(code):
			return Reading{Effect: vocab.EffectWrite}, true
		case l.doubt.MatchString(code):
			return Reading{}, true
		default:
			return Reading{Effect: vocab.EffectRead}, true
		}
	}
	return Reading{}, false
}
