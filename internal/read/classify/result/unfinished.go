package result

import "strings"

// maxRemark is how far from either end of a command's output a tool's remark about it may start.
const maxRemark = 1024

// The phrases are in lower case, and match in any.
var (
	timeoutPhrases = []string{
		"command timed out", "request timed out", "tool call timed out", "tool execution timed out", "the command timed out",
		"command was automatically cancelled",
	}
	runningPhrases = []string{
		"background shell started", "command is running", "command is still running", "command running", "command started in",
		"command still running", "process is still running", "process running", "process started with", "process still running",
		"running in background", "running in the background", "still running", "the command is still running",
		"command moved to background", "command was cancelled by",
	}
)

// readNoExit notes what a shell tool says of a command that did not run to its end.
func readNoExit(found *Finding, opening, text string) {
	head, _, _ := strings.Cut(text[:min(len(text), maxRemark)], "\n")
	tail := text[max(0, len(text)-maxRemark):]
	switch {
	case startsWithAny(opening, timeoutPhrases) > 0, strings.Contains(tail, "\n[The command timed out after"),
		strings.HasPrefix(text, "The command '") && strings.Contains(tail, "' was cancelled because it took more than"):
		found.exit(noExitCode, true, text)
	case startsWithAny(opening, runningPhrases) > 0, strings.Contains(tail, "[The command has no new output after"),
		saysMoved(head), saysMoved(tail[strings.LastIndexByte(tail, '\n')+1:]):
		found.exit(noExitCode, false, text)
	}
}

func saysMoved(line string) bool {
	return strings.HasPrefix(line, "Command ") && strings.Contains(line, "was moved to the background")
}
