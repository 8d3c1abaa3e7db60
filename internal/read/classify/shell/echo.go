package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// lastExit is the exit code of the command before, and firstExit that of the first in the pipeline before.
const lastExit, firstExit = "$?", "${PIPESTATUS[0]}"

// file walks a whole line. One that ends by printing its check's exit code passes all the same, so the check is masked.
func (w walker) file(stmts []*syntax.Stmt, at position) {
	r, last := w.reader, len(stmts)-1
	var printed string
	if r.shells == 1 && last > 0 && w.isCall(stmts[last], "echo") && len(stmts[last].Redirs) == 0 {
		printed = w.words(stmts[last], 1)
	}
	if label, ok := strings.CutSuffix(printed, firstExit); ok {
		if first := w.withoutFilters(stmts[last-1]); !endsInPipe(first) {
			stmts, printed = slices.Clone(stmts), label+lastExit
			stmts[last-1] = first
		}
	}
	if !strings.HasSuffix(printed, lastExit) {
		w.list(stmts, at)
		return
	}
	w.list(stmts[:last], at)
	checks := r.checks[r.lineStart:]
	// Nor is it known that a write before the echo went well.
	r.writes = nil
	if len(checks) == 1 && !checks[0].Masked {
		r.exitEcho = strings.TrimSpace(printed)
	}
	for i := range checks {
		checks[i].Masked = checks[i].Masked || !w.options.errexit
	}
}

// words returns a simple command from one of its words on.
func (w walker) words(stmt *syntax.Stmt, from int) string {
	var all []string
	for i := from; w.word(stmt, i) != ""; i++ {
		all = append(all, w.word(stmt, i))
	}
	return strings.Join(all, " ")
}

// withoutFilters returns a statement without the commands that its last pipeline feeds, if they are all filters.
func (w walker) withoutFilters(stmt *syntax.Stmt) *syntax.Stmt {
	cmd, ok := stmt.Cmd.(*syntax.BinaryCmd)
	switch {
	case !ok || stmt.Background || stmt.Negated || cmd.Op == syntax.OrStmt:
		return stmt
	case cmd.Op == syntax.AndStmt:
		return &syntax.Stmt{Cmd: &syntax.BinaryCmd{Op: cmd.Op, X: cmd.X, Y: w.withoutFilters(cmd.Y)}}
	case filters[w.program(cmd.Y)]:
		return w.withoutFilters(cmd.X)
	default:
		return stmt
	}
}

// endsInPipe reports whether the last thing that a statement runs is a pipeline.
func endsInPipe(stmt *syntax.Stmt) bool {
	cmd, ok := stmt.Cmd.(*syntax.BinaryCmd)
	return ok && (cmd.Op != syntax.AndStmt && cmd.Op != syntax.OrStmt || endsInPipe(cmd.Y))
}
