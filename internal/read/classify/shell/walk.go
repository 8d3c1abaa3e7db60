package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// position is how a command's exit code relates to that of its line.
type position struct {
	// masked is set when the line can pass although the command failed, or never ran.
	masked bool
	// blameless is set when the line's failure says nothing about the command.
	blameless bool
}

// detached is the position of a command whose exit code goes nowhere.
var detached = position{masked: true, blameless: true}

func (p position) mask() position { return position{masked: true, blameless: p.blameless} }

// options are the shell's options that change what an exit code means.
type options struct {
	errexit, pipefail bool
}

type walker struct {
	reader  *Reader
	source  string
	options *options
}

func (w walker) list(stmts []*syntax.Stmt, at position) {
	// If all that follows a command cannot fail, or exits with a saved code, a failure is that command's after all.
	lastFallible := len(stmts) - 1
	for lastFallible > 0 && w.cannotFail(stmts[lastFallible]) {
		lastFallible--
	}
	passesOn := len(stmts) > 0 && w.isCall(stmts[len(stmts)-1], "exit")
	for i, stmt := range stmts {
		switch {
		case i == len(stmts)-1, w.exitsOnFailure(stmt), w.returnsStatus(stmts[i+1:]):
			w.stmt(stmt, at)
		case w.options.errexit:
			w.underErrexit(stmt, at)
		case i >= lastFallible || passesOn:
			w.stmt(stmt, at.mask())
		default:
			w.stmt(stmt, detached)
		}
	}
}

// underErrexit walks a statement that others follow. Even with set -e, only the last command of a && b stops the shell.
func (w walker) underErrexit(stmt *syntax.Stmt, at position) {
	if and, ok := stmt.Cmd.(*syntax.BinaryCmd); ok && and.Op == syntax.AndStmt && !stmt.Background {
		w.stmt(and.X, at.mask())
		stmt = and.Y
	}
	w.stmt(stmt, at)
}

func (w walker) stmt(stmt *syntax.Stmt, at position) {
	if stmt.Background {
		// It is still running when the line ends, so it can neither fail the line nor redo anything.
		return
	}
	if stmt.Negated {
		at = detached
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		w.addRedirects(stmt, at)
		w.call(cmd, at)
	case *syntax.BinaryCmd:
		w.binary(cmd, at)
	case *syntax.Block:
		w.list(cmd.Stmts, at)
	case *syntax.Subshell:
		inner := *w.options
		walker{reader: w.reader, source: w.source, options: &inner}.list(cmd.Stmts, at)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			w.stmt(cmd.Stmt, at)
		}
	case *syntax.IfClause:
		for clause := cmd; clause != nil; clause = clause.Else {
			w.list(clause.Cond, detached)
			w.list(clause.Then, at.mask())
		}
	case *syntax.ForClause:
		w.list(cmd.Do, at.mask())
	case *syntax.WhileClause:
		w.list(cmd.Cond, detached)
		w.list(cmd.Do, at.mask())
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			w.list(item.Stmts, at.mask())
		}
	}
}

func (w walker) binary(cmd *syntax.BinaryCmd, at position) {
	left, right := at, at
	switch cmd.Op {
	case syntax.AndStmt:
	case syntax.OrStmt:
		if right = at.mask(); !w.fails(cmd.Y) {
			left = at.mask()
		}
	default:
		if !w.options.pipefail {
			// A filter does not fail, so the tool's shell must have set pipefail, or the command timed out.
			if left = detached; filters[w.program(cmd.Y)] {
				left = at.mask()
			}
		}
	}
	w.stmt(cmd.X, left)
	w.stmt(cmd.Y, right)
}

func (w walker) call(call *syntax.CallExpr, at position) {
	if len(call.Args) == 0 {
		// out=$(pytest) exits as pytest does.
		for _, assign := range call.Assigns {
			if assign.Value != nil && len(assign.Value.Parts) == 1 {
				if inner, ok := assign.Value.Parts[0].(*syntax.CmdSubst); ok {
					w.list(inner.Stmts, at)
				}
			}
		}
		return
	}
	c := make(command, len(call.Args))
	for i, word := range call.Args {
		c[i] = w.text(word.Parts)
	}
	if c[0] == "set" {
		w.options.set(c[1:])
		return
	}
	for _, assign := range call.Assigns {
		if assign.Name == nil || assign.Value == nil {
			continue
		}
		if word := assign.Name.Value + "=" + w.text(assign.Value.Parts); setsDryRun(word) {
			c = append(command{word}, c...)
			break
		}
	}
	w.reader.addCommand(c, at)
}

func (o *options) set(args []string) {
	on := false
	for _, arg := range args {
		switch {
		case arg == "errexit":
			o.errexit = on
		case arg == "pipefail":
			o.pipefail = on
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			if on = arg[0] == '-'; strings.Contains(arg, "e") {
				o.errexit = on
			}
		}
	}
}

// text returns a word without its quotes. Expansions stay as they were written.
func (w walker) text(parts []syntax.WordPart) string {
	if len(parts) != 1 {
		var joined strings.Builder
		for i := range parts {
			joined.WriteString(w.text(parts[i : i+1]))
		}
		return joined.String()
	}
	switch part := parts[0].(type) {
	case *syntax.Lit:
		return part.Value
	case *syntax.SglQuoted:
		return part.Value
	case *syntax.DblQuoted:
		return w.text(part.Parts)
	default:
		end := min(int(part.End().Offset()), len(w.source))
		return w.source[min(int(part.Pos().Offset()), end):end]
	}
}

// word returns a word of a simple command, or "".
func (w walker) word(stmt *syntax.Stmt, index int) string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && index < len(call.Args) {
		return w.text(call.Args[index].Parts)
	}
	return ""
}

func (w walker) program(stmt *syntax.Stmt) string { return w.word(stmt, 0) }

func (w walker) isCall(stmt *syntax.Stmt, program string) bool { return w.program(stmt) == program }

func (w walker) cannotFail(stmt *syntax.Stmt) bool { return neverFail[w.program(stmt)] }

// returnsStatus reports whether the statements end the line with the exit code of the one before them.
func (w walker) returnsStatus(rest []*syntax.Stmt) bool {
	last := rest[len(rest)-1]
	if !w.isCall(last, "exit") {
		return false
	}
	code := w.word(last, 1)
	if len(rest) == 1 {
		return code == "" || code == lastExit
	}
	saves, ok := rest[0].Cmd.(*syntax.CallExpr)
	if !ok || len(saves.Args) > 0 || len(saves.Assigns) != 1 || saves.Assigns[0].Value == nil {
		return false
	}
	return w.text(saves.Assigns[0].Value.Parts) == lastExit && strings.Trim(code, "${}") == saves.Assigns[0].Name.Value
}

// exitsOnFailure reports whether stmt is like make || exit 1.
func (w walker) exitsOnFailure(stmt *syntax.Stmt) bool {
	or, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return ok && or.Op == syntax.OrStmt && w.fails(or.Y) && !w.isCall(or.Y, "false")
}

// fails reports whether stmt always ends in a failure when it follows one.
func (w walker) fails(stmt *syntax.Stmt) bool {
	if block, ok := stmt.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		stmt = block.Stmts[len(block.Stmts)-1]
		if w.word(stmt, 1) == "" {
			return false
		}
	}
	return w.isCall(stmt, "false") || w.isCall(stmt, "exit") && w.word(stmt, 1) != "0"
}
