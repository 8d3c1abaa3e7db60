// Package shell finds the checks in a command line: the commands that test,
// build or deliver, and whether the line's exit code speaks for them.
package shell

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/classify/words"
)

// The parser recurses, so lines beyond these limits are only split into words.
const (
	maxParsed  = 64 << 10
	maxNesting = 200
	// maxShells is how many levels of bash -c are followed.
	maxShells = 4
)

// Line is what a command line does.
type Line struct {
	// Checks are valid until Reset.
	Checks []record.Check
	// Rehearsal is set when a command is a dry run or asks for help, and none is a real check.
	Rehearsal bool
	// Writes are the files that the line has surely written if it passes.
	Writes []string
	// ExitEcho is what the line prints last, if that ends in the exit code of its one check, such as "code: $?".
	ExitEcho string
}

// Reader reads command lines. It is not safe for concurrent use.
type Reader struct {
	// Custom matches the commands that the user counts as checks.
	Custom []*regexp.Regexp
	// All is set when the other commands in a line with a check have to pass as well. They are then listed as checks.
	All bool

	parser   *syntax.Parser
	checks   []record.Check
	operands []record.Hash
	// scope is what the checks of the command being read have in common.
	scope     record.Check
	lineStart int
	rehearses bool
	hasCheck  bool
	shells    int
	writes    []string
	exitEcho  string
	// dir is where the line has gone with cd, and remote is set once it has gone to a container or another host.
	dir    string
	remote bool
}

// Reset makes the memory of the lines read so far available again.
func (r *Reader) Reset() { r.checks, r.operands = r.checks[:0], r.operands[:0] }

// Read returns what a command line does.
func (r *Reader) Read(line string) Line {
	r.lineStart, r.rehearses, r.hasCheck = len(r.checks), false, false
	r.writes, r.exitEcho, r.dir, r.remote = nil, "", "", false
	r.readLine(line, position{})
	if !r.hasCheck {
		r.checks = r.checks[:r.lineStart]
	}
	if len(r.checks) == r.lineStart && !r.rehearses {
		// A pattern may be written for a whole line, such as one with a pipe in it.
		r.addWholeLine(line)
	}
	if len(r.checks) == r.lineStart {
		return Line{Rehearsal: r.rehearses, Writes: r.writes}
	}
	return Line{Checks: slices.Clip(r.checks[r.lineStart:]), Writes: r.writes, ExitEcho: r.exitEcho}
}

func (r *Reader) addWholeLine(line string) {
	for _, pattern := range r.Custom {
		if strings.ContainsAny(pattern.FindString(line), "|&;") {
			r.add(position{}, nil, line)
			return
		}
	}
}

func (r *Reader) readLine(line string, at position) {
	if r.shells == maxShells || len(r.Custom) == 0 && (!r.All || r.shells == 0) && !mayHoldCheck(line) && !mayWriteFile(line) {
		return
	}
	r.shells++
	defer func() { r.shells-- }()
	if !strings.ContainsAny(line, "\n\"'\\$`|&;<>(){}#!") {
		r.addWords(line, at)
		return
	}
	if file := r.parse(line); file != nil {
		walker{reader: r, source: line, options: &options{}}.file(file.Stmts, at)
		return
	}
	// The lines in between may be a document's. Since the structure is unknown, a pass proves nothing.
	at.masked = true
	line = strings.TrimSpace(line)
	first, _, _ := strings.Cut(line, "\n")
	for _, end := range [...]string{first, line[strings.LastIndexByte(line, '\n')+1:]} {
		for piece := range strings.FieldsFuncSeq(end[:min(len(end), maxParsed)], isOperator) {
			piece, _, _ = strings.Cut(piece, ">")
			r.addWords(strings.TrimSuffix(piece, " 2"), at)
		}
	}
}

func isOperator(c rune) bool { return c == ';' || c == '&' || c == '|' }

func (r *Reader) addWords(text string, at position) {
	if c := strings.Fields(text); len(c) > 0 {
		r.addCommand(c, at)
	}
}

func (r *Reader) parse(line string) *syntax.File {
	if len(line) > maxParsed || nestsTooDeep(line) {
		return nil
	}
	if r.parser == nil {
		r.parser = syntax.NewParser(syntax.Variant(syntax.LangBash))
	}
	file, err := r.parser.Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	return file
}

func nestsTooDeep(line string) bool {
	depth := 0
	for i := range len(line) {
		switch line[i] {
		case '(', '{':
			if depth++; depth > maxNesting {
				return true
			}
		case ')', '}':
			depth = max(depth-1, 0)
		}
	}
	return false
}

// triggers holds a word that every check and every rehearsal has in it. Most lines have none, and are never parsed.
var triggers = func() words.Set {
	set := words.SetOf(`cmake dry dryrun help version`)
	for _, programs := range []words.Set{checkPrograms, compilers, targetPrograms, scriptRunners, checkWords} {
		for program := range programs {
			set[longestRun(program)] = true
		}
	}
	for _, known := range subcommands {
		for subcommand := range known {
			set[longestRun(subcommand)] = true
		}
	}
	return set
}()

func longestRun(name string) string {
	return slices.MaxFunc(slices.Collect(letterRuns(name)), func(a, b string) int { return len(a) - len(b) })
}

func mayHoldCheck(line string) bool {
	for word := range letterRuns(line) {
		if triggers[word] {
			return true
		}
	}
	return false
}

// letterRuns yields the runs of lower-case letters in text. A digit between letters, as in e2e, is one of them.
func letterRuns(text string) iter.Seq[string] {
	isLetter := func(at int) bool { return at < len(text) && 'a' <= text[at] && text[at] <= 'z' }
	return func(yield func(string) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for isLetter(at) || at > start && at < len(text) && text[at] == '2' && isLetter(at+1) {
				at++
			}
			if at > start && !yield(text[start:at]) {
				return
			}
		}
	}
}

// IsCommandLine reports whether text starts with a program that is known to be run from a shell.
func IsCommandLine(text string) bool {
	word, _, hasMore := strings.Cut(text, " ")
	if strings.HasPrefix(word, "./") || checkPrograms[word] {
		return true
	}
	return hasMore && (everyday[word] || shells[word] || launchers[word] || scriptRunners[word] || compilers[word] ||
		targetPrograms[word] || subcommands[word] != nil)
}
