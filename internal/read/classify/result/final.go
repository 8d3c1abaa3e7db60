package result

import (
	"path"
	"strings"
)

// IsFinalTool reports whether a tool with these words in its name ends a run by design.
func IsFinalTool(words []string) bool {
	name := strings.Join(words, "_")
	return anyOf(finalTools, func(pattern string) bool {
		matches, _ := path.Match(pattern, name) // a test checks the patterns
		return matches
	})
}

// IsFinalCommand reports whether a shell tool's arguments hand in the run's work.
func IsFinalCommand(arguments string) bool {
	return anyOf(finalCommands, func(mark string) bool { return strings.Contains(arguments, mark) })
}

func anyOf(rows []saying, holds func(string) bool) bool {
	for _, row := range rows {
		for phrase := range strings.SplitSeq(row.phrases, "|") {
			if holds(phrase) {
				return true
			}
		}
	}
	return false
}
