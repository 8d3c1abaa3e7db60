package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/label"
)

// addCommand notes the checks that a simple command runs.
func (r *Reader) addCommand(written command, at position) {
	c := written.launched()
	r.remote = r.remote || c.program() == "ssh" || containerPrograms[written.program()]
	if script := c.inlineScript(); script != "" {
		r.readLine(script, at)
		return
	}
	if c.rehearses() || slices.ContainsFunc(written, setsDryRun) && slices.ContainsFunc(c, namesDelivery) {
		r.rehearses = true
		return
	}
	r.addEdit(c, at)
	r.scope = record.Check{Narrowing: c.narrowing(), DefaultOperands: c.pushesOwnBranch()}
	defer func() { r.scope = record.Check{} }()
	switch program := c.program(); {
	case r.addKnown(c, at), r.addCustom(c, at), len(c) < len(written) && r.addCustom(written, at):
		r.hasCheck = true
	case r.All && !neverFail[program] && !filters[program] && !preparations[program]:
		r.add(at, nil, written...)
	}
}

func (r *Reader) addKnown(c command, at position) bool {
	var buffer [16]string
	program, plain := c.program(), c.appendPlain(buffer[:0])
	switch {
	case checkPrograms[program]:
		if len(plain) > 0 && (program == "vitest" && plain[0] == "run" || program == "unittest" && plain[0] == "discover") {
			plain = plain[1:]
		}
		r.add(at, plain, program)
	case compilers[program] && len(plain) > 0 && !slices.ContainsFunc(plain, isScratch):
		r.add(at, plain, program)
	case program == "cmake" && slices.Contains(c, "--build"), c[0] == "build":
		r.add(at, plain, program)
	case program == "node" && slices.Contains(c, "--test"):
		r.add(at, plain, program, "test")
	case program == "node" && len(plain) > 0 && isNodeCheck(plain[0]):
		r.add(at, plain[1:], scriptPath(plain[0]))
	case targetPrograms[program]:
		return r.addTargets(program, plain, at)
	case scriptRunners[program]:
		return r.addProjectScript(program, plain, at)
	case subcommands[program] != nil:
		return r.addSubcommand(program, plain, at)
	case isScriptCheck(program) && isScript(c[0]) && !isScratch(c[0]):
		r.add(at, plain, scriptPath(c[0]))
	default:
		return false
	}
	return true
}

// isScratch reports whether a file is one that an agent wrote to try something out.
func isScratch(file string) bool {
	name, ok := strings.CutPrefix(file, "/tmp/")
	return ok && !strings.Contains(name, "/")
}

func (r *Reader) addTargets(program string, targets []string, at position) (added bool) {
	if len(targets) == 0 {
		targets = []string{"all"}
	}
	for _, target := range targets {
		// Gradle puts a project's path before its task, as in :app:run.
		isIdleTask := program == "gradle" && idleTargets[target[strings.LastIndexByte(target, ':')+1:]]
		if !idleTargets[target] && !isIdleTask {
			r.add(at, nil, program, target)
			added = true
		}
	}
	return added
}

func (r *Reader) addProjectScript(program string, plain []string, at position) bool {
	if len(plain) > 2 && plain[0] == "workspace" {
		program, plain = program+" "+plain[1], plain[2:]
	}
	for len(plain) > 1 && (plain[0] == "workspaces" || plain[0] == "foreach") {
		plain = plain[1:]
	}
	if len(plain) > 1 && (plain[0] == "run" || plain[0] == "run-script") {
		plain = plain[1:]
	}
	switch {
	case len(plain) == 0:
		return false
	case plain[0] == "t":
		r.add(at, plain[1:], program, "test")
	case isScriptCheck(plain[0]) || isNamedCheck(plain[0]):
		r.add(at, plain[1:], program, plain[0])
	case checkPrograms[plain[0]] || subcommands[plain[0]] != nil:
		// yarn jest runs the program itself.
		return r.addKnown(slices.Clone(plain), at)
	default:
		return false
	}
	return true
}

func (r *Reader) addSubcommand(program string, plain []string, at position) bool {
	switch known := subcommands[program]; {
	case len(plain) > 0 && known[plain[0]]:
		r.add(at, plain[1:], program, plain[0])
	case len(plain) > 1 && known[plain[0]+"+"+plain[1]]:
		r.add(at, plain[2:], program, plain[0], plain[1])
	default:
		return false
	}
	return true
}

// addCustom notes a check if one of the user's patterns matches. The words up to the end of the match are its name.
func (r *Reader) addCustom(c command, at position) bool {
	if len(r.Custom) == 0 {
		return false
	}
	text := strings.Join(c, " ")
	for _, pattern := range r.Custom {
		match := pattern.FindStringIndex(text)
		if match == nil || neverFail[c.program()] && match[0] > 0 {
			continue
		}
		named, length := 1, len(c[0])
		for ; named < len(c) && length+1 < match[1]; named++ {
			length += 1 + len(c[named])
		}
		name, plain := c[:named].appendPlain([]string{c.program()}), c.appendPlain(nil)
		r.add(at, plain[min(len(name)-1, len(plain)):], name...)
		return true
	}
	return false
}

// add notes a check. It cleans the operands in place.
func (r *Reader) add(at position, operands []string, name ...string) {
	check := r.scope
	check.Masked, check.Blameless, check.Goal = at.masked, at.blameless, goalOf(name)
	for _, word := range name {
		check.Name = chain(check.Name, label.Hash(word))
	}
	start := len(r.operands)
	for i := range operands {
		if check.Goal == record.GoalTest && path.IsAbs(operands[i]) {
			operands[i] = scriptPath(operands[i])
		}
		if operands[i] = cleanOperand(name[0], operands[i]); operands[i] != "" {
			r.operands = append(r.operands, label.Hash(operands[i]))
		}
	}
	slices.Sort(r.operands[start:])
	hashes := slices.Compact(r.operands[start:])
	for len(hashes) > record.MaxOperands {
		// Dropping an operand would let a pass without it cover a failure with it.
		last := len(hashes) - 1
		hashes[last-1], hashes = chain(hashes[last-1], hashes[last]), hashes[:last]
	}
	r.operands = r.operands[:start+len(hashes)]
	if len(hashes) > 0 {
		check.Operands, start = slices.Clip(hashes), len(r.operands)
		if r.operands = appendEnclosing(r.operands, name[0], check.Goal, operands); len(r.operands) > start {
			check.Enclosing = slices.Clip(r.operands[start:])
		}
	}
	r.keep(check)
}

func (r *Reader) keep(check record.Check) {
	line := r.checks[r.lineStart:]
	for i := range line {
		if kept := &line[i]; kept.Name == check.Name && slices.Equal(kept.Narrowing, check.Narrowing) && slices.Equal(kept.Operands, check.Operands) {
			kept.Masked, kept.Blameless = kept.Masked && check.Masked, kept.Blameless && check.Blameless
			return
		}
	}
	if len(line) < record.MaxChecks {
		r.checks = append(r.checks, check)
		return
	}
	// The last check stands for all the rest, so only a line with the same ones covers it.
	last := &line[len(line)-1]
	last.Name = chain(last.Name, check.Name)
	for _, operand := range slices.Concat(check.Operands, check.Narrowing) {
		last.Name = chain(last.Name, operand)
	}
	last.Masked, last.Blameless = last.Masked || check.Masked, last.Blameless && check.Blameless
}

// chain hashes a sequence. The journal stores its results.
func chain(so, next record.Hash) record.Hash {
	const oddMultiplier = 0x9e3779b97f4a7c15
	return max(so*oddMultiplier+next, 1)
}
