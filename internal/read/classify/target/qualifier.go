package target

import "strings"

// qualifies reports whether an argument outside the target tells one action on that target from another.
func (a *Arguments) qualifies(arg *argument) bool {
	traits := &a.tool.Traits
	switch {
	case arg.namesTarget || !a.guessed || !arg.hasValue():
		return false
	case arg.isStatement:
		return true
	case traits.OnPaths:
		return false
	case arg.folded == "action", arg.folded == "op", arg.folded == "operation":
		return arg.isScalar() && !strings.Contains(arg.text, " ")
	case methodNames[arg.folded]:
		return arg.isHTTPMethod()
	}
	// What is being made has no id yet, so an id is that of its calendar, project or mailbox.
	isName := arg.role == roleTitle || arg.folded == "summary" && !a.present.has(roleTitle)
	describes := traits.Creates && isName || a.present.has(roleID) && statementNames[arg.folded]
	return describes && !a.present.has(roleOwnID) && a.find("id", "path") == nil
}
