package statement

import (
	"slices"
	"strings"

	"github.com/DataDog/go-sqllexer"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

func readSQL(text string, known bool) Reading {
	if strings.Contains(text, "`") || strings.HasPrefix(text, "#") {
		return readDialect(text, known, sqllexer.DBMSMySQL)
	}
	found := readDialect(text, known, sqllexer.DBMSPostgres)
	if found.Effect == vocab.EffectRead && strings.ContainsAny(text, `\#`) {
		// Dialects disagree on where such a string or comment ends, and one of them may see a write after it.
		if other := readDialect(text, known, sqllexer.DBMSMySQL); other.Effect == vocab.EffectWrite {
			return other
		}
	}
	return found
}

// script steps through the tokens of SQL statements.
type script struct {
	lexer *sqllexer.Lexer
	// word is the token in lower case, or empty for a value or a quoted name.
	word, written string
	kind          sqllexer.TokenType
}

func readDialect(text string, known bool, dbms sqllexer.DBMSType) Reading {
	s := script{lexer: sqllexer.New(text, sqllexer.WithDBMS(dbms))}
	var found Reading
	var rows gist
	reads, unclear, commits, onlyRows := false, false, false, true
	for s.next(); s.kind != sqllexer.EOF; s.next() {
		for s.word == "(" {
			s.next()
		}
		first := s.word
		// One word in capitals is how models write SQL, and not English.
		known = known || len(first) > 1 && s.written == strings.ToUpper(first) && isOpener(first)
		switch effect := s.statement(known, &rows); {
		case effect == vocab.EffectWrite:
			found.Effect, known, onlyRows = effect, true, onlyRows && rowCommands[first]
		case effect == vocab.EffectRead:
			reads, known = true, true
		case first == ";":
		case sessionCommands[first]:
			commits = commits || first == "commit"
		case !known && !queries[first]:
			return Reading{}
		default:
			unclear = true
		}
		for !s.atEnd() {
			s.next()
		}
	}
	switch {
	case found.Effect == vocab.EffectWrite && onlyRows && !unclear:
		found.Gist = rows.hash()
	case found.Effect == vocab.EffectWrite, unclear:
	case reads:
		found.Effect = vocab.EffectRead
	case commits && known:
		found.Effect = vocab.EffectWrite
	}
	return found
}

func isOpener(word string) bool {
	_, isCommand := commands[word]
	return isCommand || queries[word] || inspections[word] || sessionCommands[word] || word == "explain" || word == "pragma"
}

func (s *script) next() {
	for {
		token := s.lexer.Scan()
		s.kind, s.written, s.word = token.Type, token.Value, ""
		switch {
		case token.Value == "":
			s.kind = sqllexer.EOF
		case s.kind == sqllexer.SPACE, s.kind == sqllexer.COMMENT, s.kind == sqllexer.MULTILINE_COMMENT:
			continue
		case !s.isValue() && s.kind != sqllexer.QUOTED_IDENT:
			s.word = strings.ToLower(token.Value)
		}
		return
	}
}

func (s *script) isValue() bool {
	switch s.kind {
	case sqllexer.STRING, sqllexer.INCOMPLETE_STRING, sqllexer.DOLLAR_QUOTED_STRING, sqllexer.DOLLAR_QUOTED_FUNCTION,
		sqllexer.NUMBER, sqllexer.BOOLEAN, sqllexer.NULL:
		return true
	default:
		return false
	}
}

func (s *script) atEnd() bool { return s.kind == sqllexer.EOF || s.word == ";" }

// statement reads from a statement's first word until its effect is plain.
func (s *script) statement(known bool, rows *gist) vocab.Effect {
	first := s.word
	if _, isCommand := commands[first]; isCommand {
		return s.command(known, rows)
	}
	switch {
	case queries[first]:
		return s.query(known)
	case !known:
		return vocab.EffectNone
	case first == "explain":
		return s.explain()
	case first == "pragma" && s.skipTo("="), first == "set" && s.skipTo("global", "password", "persist"):
		return vocab.EffectWrite
	case first == "begin" || first == "declare":
		// A block's first statement follows with no semicolon.
		if s.query(known) == vocab.EffectWrite {
			return vocab.EffectWrite
		}
	case first == "pragma", inspections[first]:
		return vocab.EffectRead
	}
	return vocab.EffectNone
}

// skipTo reports whether the rest of the statement has one of the words.
func (s *script) skipTo(words ...string) bool {
	for ; !s.atEnd(); s.next() {
		if slices.Contains(words, s.word) {
			return true
		}
	}
	return false
}

// explain reads EXPLAIN, which runs its statement only with ANALYZE.
func (s *script) explain() vocab.Effect {
	if s.skipTo("analyze", "analyse") {
		return s.query(true)
	}
	return vocab.EffectRead
}

func (s *script) query(known bool) vocab.Effect {
	selects, writes := false, false
	for !s.atEnd() {
		before := s.word
		selects, known = selects || before == "select", known || selects && before == "from"
		s.next()
		switch {
		case s.kind == sqllexer.FUNCTION:
			writes = writes || isWritingFunction(s.word)
		case writingClauses[s.word] && !harmlessAfter[before]:
			// MySQL has functions named INSERT and TRUNCATE.
			s.next()
			writes = writes || s.word != "("
		}
	}
	switch {
	case !known:
		return vocab.EffectNone
	case writes:
		return vocab.EffectWrite
	default:
		return vocab.EffectRead
	}
}

func isWritingFunction(name string) bool {
	prefix, _, found := strings.Cut(name[strings.LastIndexByte(name, '.')+1:], "_")
	return writingFunctions[name] || found && writingPrefixes[prefix]
}

// command reads a statement that starts with a writing word, and adds its table, values and conditions to rows.
func (s *script) command(known bool, rows *gist) vocab.Effect {
	verb := s.word
	s.next()
	known = known || commands[verb][s.word]
	for beforeTable[s.word] {
		s.next()
	}
	rows.addName(verb)
	rows.addName(strings.ToLower(strings.Trim(s.written, "\"`")))
	for position := 0; !s.atEnd(); position++ {
		switch s.next(); {
		case s.isValue(), s.kind == sqllexer.QUOTED_IDENT:
			// MySQL and SQLite take "text" for a value.
			rows.addValue(strings.Trim(s.written, `'"`))
		case conditions[s.word]:
			rows.addName(s.word)
		case verb == "update" && position == 0:
			known = known || s.word == "set"
		}
	}
	if !known {
		return vocab.EffectNone
	}
	return vocab.EffectWrite
}
