package statement

import (
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/lexer"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// document follows the tokens of a GraphQL document. It does not parse: the calls that matter are those with a mistake in them.
type document struct {
	braces, parens int
	// header is the number of words so far before a definition's brace, and keyword the first.
	header  int
	keyword string

	reads, writes bool
	mutations     gist
}

func readGraphQL(text string) Reading {
	if !strings.Contains(text, "{") {
		return Reading{}
	}
	var d document
	tokens := lexer.New(&ast.Source{Input: text})
	for before := lexer.Invalid; ; {
		token, err := tokens.ReadToken()
		switch {
		case err != nil, token.Kind != lexer.EOF && !d.add(token, before):
			return d.reading().Partial()
		case token.Kind == lexer.EOF:
			return d.reading()
		}
		before = token.Kind
	}
}

// add reports whether the token can stand here in GraphQL. One in JSON or in English soon cannot.
func (d *document) add(token lexer.Token, before lexer.Type) bool {
	switch token.Kind {
	case lexer.ParenL:
		d.parens++
	case lexer.ParenR:
		d.parens--
	case lexer.BraceL:
		if d.braces == 0 && d.parens == 0 {
			d.writes, d.reads = d.writes || d.keyword == "mutation", d.reads || d.keyword != "fragment"
		}
		d.braces++
	case lexer.BraceR:
		if d.braces--; d.braces == 0 && d.parens == 0 {
			d.header, d.keyword = 0, ""
		}
	case lexer.String, lexer.BlockString, lexer.Int, lexer.Float:
		d.mutations.addValue(token.Value)
		return d.parens > 0
	case lexer.Name:
		return d.addName(token.Value, before)
	default:
	}
	return true
}

func (d *document) addName(name string, before lexer.Type) bool {
	switch {
	case d.braces == 0 && d.parens == 0 && before != lexer.At:
		if d.header++; d.header == 1 {
			d.keyword = name
		}
		// The longest is "fragment Name on Type".
		return d.keyword == "fragment" && d.header <= 4 ||
			(d.keyword == "query" || d.keyword == "mutation" || d.keyword == "subscription") && d.header <= 2
	case d.braces == 1 && d.parens == 0:
		d.mutations.addName(name)
	case d.braces > 0 && d.parens > 0 && (before == lexer.Dollar || name == "true" || name == "false" || name == strings.ToUpper(name)):
		// Variables, booleans and enums are values too.
		d.mutations.addValue(name)
	}
	return true
}

func (d *document) reading() Reading {
	switch {
	case d.writes:
		return Reading{Effect: vocab.EffectWrite, Gist: d.mutations.hash()}
	case d.reads:
		return Reading{Effect: vocab.EffectRead}
	default:
		return Reading{}
	}
}
