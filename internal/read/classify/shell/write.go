package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/classify/words"
)

// printers put out a text that the agent wrote, so that a redirection of theirs stands in for a file tool.
var printers = words.SetOf(`cat echo printf`)

// unknownDir is where a line is after a cd that it does not spell out in full.
const unknownDir = "?"

// mayWriteFile spares most lines a parse.
func mayWriteFile(line string) bool {
	if strings.Contains(line, "sed -i") {
		return true
	}
	prints := strings.Contains(line, "<<") || strings.Contains(line, "echo ") || strings.Contains(line, "printf ")
	return prints && (strings.Count(line, ">") > strings.Count(line, "2>") || strings.Contains(line, "tee "))
}

// addRedirects notes the files that a statement's own text goes to.
func (w walker) addRedirects(stmt *syntax.Stmt, at position) {
	if len(stmt.Redirs) == 0 || !printers[w.program(stmt)] {
		return
	}
	for _, to := range stmt.Redirs {
		if (to.Op == syntax.RdrOut || to.Op == syntax.AppOut) && to.N == nil {
			w.reader.addWrite(w.text(to.Word.Parts), at)
		}
	}
}

// addEdit notes the file that a command edits, and follows the line from folder to folder.
func (r *Reader) addEdit(c command, at position) {
	switch program, last := c.program(), c[len(c)-1]; {
	case program == "cd" && path.IsAbs(last):
		r.dir = last
	case program == "cd", program == "pushd", program == "popd":
		r.dir = unknownDir
	case len(c) == 1 || isFlag(last):
	case program == "tee", program == "sed" && slices.ContainsFunc(c, func(word string) bool { return strings.HasPrefix(word, "-i") }):
		r.addWrite(last, at)
	}
}

func (r *Reader) addWrite(file string, at position) {
	if at.masked || r.remote || len(r.writes) == record.MaxFiles || strings.HasPrefix(file, "/dev/") {
		return
	}
	switch {
	case path.IsAbs(file) || r.dir == "":
		r.writes = append(r.writes, file)
	case r.dir != unknownDir:
		r.writes = append(r.writes, path.Join(r.dir, file))
	}
}
