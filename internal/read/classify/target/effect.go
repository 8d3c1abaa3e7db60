package target

import (
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify/statement"
	"github.com/runfailure/runfailure/internal/read/classify/toolname"
	"github.com/runfailure/runfailure/internal/read/classify/words"
	"github.com/runfailure/runfailure/internal/read/literal"
)

var (
	// statementNames hold the work itself, so that an id beside them is that of a project or a connection.
	statementNames = words.SetOf(`cypher cypherquery gql graphql mutation queries query querystring sql sqlquery sqls sqlstatement statement statements stmt`)
	// vagueNames hold a statement only in a tool that is named for a database.
	vagueNames = words.SetOf(`code command document input operation q script text toolinput`)
	// searchNames are all that a search takes.
	searchNames = words.SetOf(`count keyword keywords lang language limit maxresults numresults page q query searchquery searchterm topk`)

	methodNames = words.SetOf(`httpmethod httpverb method requestmethod verb`)
	safeMethods = words.SetOf(`GET HEAD OPTIONS`)
	httpMethods = words.SetOf(`DELETE GET HEAD OPTIONS PATCH POST PUT`)
	bodyNames   = words.SetOf(`body data json payload`)
)

// StatementEffect returns what the call's statement does, if it has one and that is plain.
func (a *Arguments) StatementEffect() (effect vocab.Effect) {
	traits := &a.tool.Traits
	if !traits.RunsStatements {
		return vocab.EffectNone
	}
	for i := range a.list {
		arg := &a.list[i]
		if !statementNames[arg.folded] && (!traits.OnDatabase || !vagueNames[arg.folded]) {
			continue
		}
		text := arg.text
		if arg.value.Kind == literal.KindList {
			text = strings.Join(a.items(arg.value), "\n;")
		}
		known := strings.Contains(arg.folded, "sql") || strings.HasPrefix(arg.folded, "statement")
		if found := a.readStatement(arg, text, known); effect == vocab.EffectNone || found == vocab.EffectWrite {
			effect = found
		}
	}
	return effect
}

func (a *Arguments) readStatement(arg *argument, text string, known bool) vocab.Effect {
	found := statement.Read(text, known)
	if arg.obscured || a.shortened {
		found = found.Partial()
	}
	arg.isStatement, arg.gist = found.Effect != vocab.EffectNone, found.Gist
	return found.Effect
}

// RequestEffect returns what the call's HTTP request does, if it is one.
func (a *Arguments) RequestEffect() vocab.Effect {
	if !a.tool.Traits.SendsRequest || a.present&setOf(roleURL, rolePath) == 0 {
		return vocab.EffectNone
	}
	var method, body *argument
	toGraphQL, onlyAddress := false, a.state == stateWhole
	for i := range a.list {
		switch arg := &a.list[i]; {
		case methodNames[arg.folded] && arg.isHTTPMethod():
			method = arg
		case bodyNames[arg.folded] && arg.hasValue():
			body, onlyAddress = arg, false
		case arg.role == roleURL || arg.role == rolePath:
			toGraphQL = strings.Contains(arg.text, "/graphql")
		case arg.role != roleNoise && arg.folded != "headers":
			onlyAddress = false
		}
	}
	if toGraphQL && body != nil {
		query := a.child(literal.Value{Raw: body.shownValue(), Kind: literal.KindObject}, "query")
		if effect := a.readStatement(body, a.arena.Text(query), false); effect != vocab.EffectNone {
			return effect
		}
	}
	switch {
	case method != nil && safeMethods[method.text], method == nil && onlyAddress && a.tool.Traits.DefaultsToGet:
		return vocab.EffectRead
	case method != nil:
		return vocab.EffectWrite
	default:
		return vocab.EffectNone
	}
}

func (a *argument) isHTTPMethod() bool {
	return len(a.text) <= len("OPTIONS") && httpMethods[strings.ToUpper(a.text)]
}

// OnlyLook reports whether the arguments are those of a read, for a tool whose name has no verb to tell.
// A verb that no table has may hide in such a name, as in transition_status, and then the call brings what is to be written.
func (a *Arguments) OnlyLook() bool {
	traits := &a.tool.Traits
	if traits.View == "" {
		return traits.MaySearch && a.Whole() && a.find("query", "searchquery", "q") != nil && !a.has(func(arg *argument) bool {
			return !searchNames[arg.folded] && arg.role != roleNoise
		})
	}
	return !a.has(func(arg *argument) bool {
		if traits.View == toolname.Snapshot {
			return arg.role != roleNoise
		}
		return arg.role == rolePayload || strings.HasSuffix(arg.folded, traits.View) || newValueNames[arg.folded] || strings.HasPrefix(arg.folded, "new")
	})
}

// newValueNames bring what a call is to write.
var newValueNames = words.SetOf(`action amount data op operation state to value values`)

func (a *Arguments) has(wanted func(*argument) bool) bool {
	for i := range a.list {
		if wanted(&a.list[i]) {
			return true
		}
	}
	return false
}
