package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/classify/label"
	"github.com/runfailure/runfailure/internal/record"
)

// narrowing hashes the flags that leave out a part of a check, with their values. It is zero if there are none.
func (c command) narrowing() (sum record.Hash) {
	program := c.program()
	for i, word := range c {
		flag, value, joined := strings.Cut(word, "=")
		switch {
		case skipFlags[flag] && value != "false":
			sum += label.Hash(flag)
		case !narrows(program, flag):
		case joined:
			sum += chain(label.Hash(flag), label.Hash(value))
		case i+1 < len(c):
			sum += chain(label.Hash(flag), label.Hash(c[i+1]))
		}
	}
	return sum
}

func narrows(program, flag string) bool {
	return narrowingFlags[flag] || ownNarrowingFlags[program][flag]
}

// setsUpstream reports whether a push names the branch that a bare git push would have taken.
func (c command) setsUpstream() bool {
	return c.program() == "git" && (slices.Contains(c, "-u") || slices.Contains(c, "--set-upstream"))
}

// appendEnclosing appends the operands that would each take in all of these:
// tests/a.py and tests for tests/a.py::test_x, or pkg/... for Go's pkg/a.
func appendEnclosing(hashes []record.Hash, program string, operands []string) []record.Hash {
	if len(operands) == 0 || !checkPrograms[program] && !scriptRunners[program] && program != "go" {
		return hashes
	}
	outer, suffix := cleanOperand(program, operands[0]), ""
	if program == "go" {
		outer, suffix = strings.TrimSuffix(outer, "/..."), "/..."
	}
	for levels := 0; levels < record.MaxEnclosing && len(outer) > 1; levels, outer = levels+1, parentOf(outer) {
		isOwn := len(operands) == 1 && outer+suffix == cleanOperand(program, operands[0])
		if !isOwn && !slices.ContainsFunc(operands, func(o string) bool { return !encloses(outer, cleanOperand(program, o)) }) {
			hashes = append(hashes, label.Hash(outer+suffix))
		}
	}
	return hashes
}

func parentOf(operand string) string {
	if at := strings.LastIndex(operand, "::"); at >= 0 {
		return operand[:at]
	}
	return path.Dir(operand)
}

func encloses(outer, operand string) bool {
	rest, ok := strings.CutPrefix(operand, outer)
	return ok && (rest == "" || rest[0] == '/' || strings.HasPrefix(rest, "::"))
}
