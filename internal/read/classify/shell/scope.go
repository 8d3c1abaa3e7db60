package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/label"
)

// narrowing hashes each flag that leaves out a part of a check, with its value.
func (c command) narrowing() (hashes []record.Hash) {
	program := c.program()
	for i, word := range c {
		if !isFlag(word) {
			continue
		}
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case ownSkipFlags[program][flag] && value != "false":
			value = ""
		case !narrows(program, flag):
			continue
		case !joined && i+1 < len(c):
			value = c[i+1]
		}
		hash := chain(label.Hash(flag), label.Hash(value))
		if last := len(hashes) - 1; last == record.MaxOperands-1 {
			hashes[last] = chain(hashes[last], hash)
		} else {
			hashes = append(hashes, hash)
		}
	}
	return hashes
}

func narrows(program, flag string) bool {
	return narrowingFlags[flag] || ownNarrowingFlags[program][flag] || testScriptFlags[flag] && isTestScript(program)
}

// pushesOwnBranch reports whether c is a push of the current branch, bare or with the upstream that a bare one lacked.
func (c command) pushesOwnBranch() bool {
	if c.program() != "git" || slices.Contains(c, "--tags") || slices.Contains(c, "--all") || slices.Contains(c, "--mirror") {
		return false
	}
	return slices.Contains(c, "-u") || slices.Contains(c, "--set-upstream") || len(c.appendPlain(nil)) == 1
}

// appendEnclosing appends the operands that would each take in all of these cleaned ones:
// tests/a.py and tests for tests/a.py::test_x, app.tests for app.tests.Case, or pkg/... for Go's pkg/a.
func appendEnclosing(hashes []record.Hash, program string, goal record.Goal, operands []string) []record.Hash {
	if len(operands) == 0 || !checkPrograms[program] && goal != record.GoalTest && program != "go" {
		return hashes
	}
	outer, suffix := operands[0], ""
	if program == "go" {
		outer, suffix = strings.TrimSuffix(outer, "/..."), "/..."
	}
	for levels := 0; levels < record.MaxEnclosing && len(outer) > 1; levels, outer = levels+1, parentOf(outer) {
		isOwn := len(operands) == 1 && outer+suffix == operands[0]
		if !isOwn && !slices.ContainsFunc(operands, func(o string) bool { return !encloses(outer, o) }) {
			hashes = append(hashes, label.Hash(outer+suffix))
		}
	}
	return hashes
}

func parentOf(operand string) string {
	if at := strings.LastIndex(operand, "::"); at >= 0 {
		return operand[:at]
	}
	if isDotted(operand) {
		return operand[:strings.LastIndexByte(operand, '.')]
	}
	return path.Dir(operand)
}

// isDotted reports whether an operand names a test by its module, as unittest and Django do, and not a file.
func isDotted(operand string) bool {
	return strings.LastIndexByte(operand, '.') > 0 && !strings.Contains(operand, "/") && !sourceExtensions[path.Ext(operand)]
}

func encloses(outer, operand string) bool {
	rest, ok := strings.CutPrefix(operand, outer)
	return ok && (rest == "" || rest[0] == '/' || strings.HasPrefix(rest, "::") || rest[0] == '.' && isDotted(operand))
}
