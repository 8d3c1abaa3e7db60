package target

import (
	"strings"

	"github.com/runfailure/runfailure/internal/read/classify/words"
)

var (
	httpMethods = words.SetOf(`DELETE GET HEAD OPTIONS PATCH POST PUT`)
	// statementNames hold the work itself, so that an id beside them is that of a project or a connection.
	statementNames = words.SetOf(`query sql statement`)
)

// HTTPMethod returns the method of a call that has a URL, in upper case.
func (a *Arguments) HTTPMethod() string {
	if method := a.find("method", "httpmethod"); method != nil && a.present.has(roleURL) && method.isHTTPMethod() {
		return strings.ToUpper(method.text)
	}
	return ""
}

func (a *argument) isHTTPMethod() bool {
	return len(a.text) <= len("OPTIONS") && httpMethods[strings.ToUpper(a.text)]
}

// qualifies reports whether an argument outside the target tells one action on that target from another.
func (a *Arguments) qualifies(arg *argument) bool {
	traits := &a.tool.Traits
	if arg.namesTarget || !a.guessed || traits.OnPaths || !arg.hasValue() {
		return false
	}
	switch arg.folded {
	case "action", "op", "operation":
		return arg.isScalar() && !strings.Contains(arg.text, " ")
	case "method", "httpmethod":
		return arg.isHTTPMethod()
	}
	// What is being made has no id yet, so an id is that of its calendar, project or mailbox.
	isName := arg.role == roleTitle || arg.folded == "summary" && !a.present.has(roleTitle)
	describes := traits.Creates && isName || a.present.has(roleID) && statementNames[arg.folded]
	return describes && !a.present.has(roleOwnID) && a.find("id", "path") == nil
}
