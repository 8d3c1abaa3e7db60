package shell

import (
	"path"
	"slices"
	"strings"
)

func isScriptCheck(name string) bool {
	for word := range letterRuns(name) {
		if checkWords[word] {
			return true
		}
	}
	return false
}

// isTestScript reports whether a program is a project's own test runner, such as bin/test or runtests.py.
func isTestScript(program string) bool {
	return program == "manage.py" || program == "unittest" || runsSuite(program) || hasWord(program, "test")
}

// isNamedCheck takes check:types and type-check, but not check-updates or health-check.
func isNamedCheck(script string) bool {
	return slices.Contains(strings.Split(script, ":"), "check") || script == "type-check" || script == "check-types"
}

// isScript reports whether a word runs one of the project's scripts.
func isScript(word string) bool {
	if strings.HasSuffix(word, ".sh") || strings.HasSuffix(word, ".py") || strings.HasSuffix(word, ".ps1") {
		return true
	}
	dir, name := path.Split(word)
	switch first, _, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), "-"); {
	case dir == "":
		return false
	case strings.HasSuffix(dir, "scripts/"), runsSuite(name), dir[0] != '/' && checkWords[name]:
		return true
	default:
		// Any other file named test_something is more often a scratch program, and /usr/bin/test is no check.
		return checkWords[first] && first != "test" && (dir[0] != '/' || strings.HasSuffix(dir, "/bin/"))
	}
}

// isPythonCheck leaves out scripts such as test_idea.py, which agents write by the dozen to try things out.
func isPythonCheck(c command) bool {
	program := c.program()
	return !strings.HasSuffix(program, ".py") || subcommands[program] != nil || runsSuite(program) ||
		isScriptCheck(program) && !strings.Contains(program, "test")
}

// isNodeCheck does the same for a file that node runs.
func isNodeCheck(file string) bool {
	name := path.Base(file)
	isFile := nodeExtensions[path.Ext(name)] && !strings.ContainsAny(file, " (")
	first := name[:max(0, strings.IndexAny(name, ".-_"))]
	return isFile && !isScratch(file) && (runsSuite(name) || checkWords[first] && !strings.Contains(name, "test"))
}

// runsSuite reports whether a file is named like run_tests.py.
func runsSuite(name string) bool {
	return strings.HasPrefix(name, "run") && strings.Contains(name, "tests")
}

// scriptPath tells api/deploy.sh from web/deploy.sh. A path from a usual working directory equals the relative one.
func scriptPath(word string) string {
	word = path.Clean(strings.ReplaceAll(word, `\`, "/"))
	if rooted, ok := strings.CutPrefix(word, "/"); ok {
		if root, rest, ok := strings.Cut(rooted, "/"); ok && workingDirs[root] {
			return rest
		}
	}
	return word
}
