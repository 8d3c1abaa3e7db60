package target

import (
	"strings"

	"github.com/runfailure/runfailure/internal/read/classify/shell"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// Command is the command line among a call's arguments.
type Command struct {
	// Line is valid until the next Read.
	Line string
	// Hidden is set when the line, or a part of it, cannot be seen.
	Hidden bool

	from *argument
}

// Command returns the argument that would be the command line, if the tool is a shell.
// A tool that is known to be one may call it by a vaguer name.
func (a *Arguments) Command(isShell bool) (Command, bool) {
	arg := a.find("command", "cmd", "commandline", "commands")
	if arg == nil && isShell {
		arg = a.find("script", "code", "input", "keystrokes")
		if arg == nil {
			arg = a.guessCommand()
		}
	}
	if arg == nil || !arg.hasValue() || arg.value.Kind == literal.KindObject {
		return Command{}, false
	}
	command := Command{Line: arg.text, Hidden: arg.obscured || a.state != stateWhole || a.shortened, from: arg}
	switch {
	case arg.isScalar():
	case arg.folded == "commands":
		command.Line = strings.Join(a.items(arg.value), "\n")
	default:
		command.Line = joinArgv(a.items(arg.value))
	}
	if rest := a.find("args", "arguments"); rest != nil && rest != arg && rest.hasValue() {
		tail := rest.text
		if rest.value.Kind == literal.KindList {
			tail = joinArgv(a.items(rest.value))
		}
		command.Line, command.Hidden = a.arena.Join(command.Line, " ", tail), command.Hidden || rest.obscured
	}
	return command, true
}

// guessCommand finds a shell's command line under a name of the tool's own.
func (a *Arguments) guessCommand() (found *argument) {
	for i := range a.list {
		switch arg := &a.list[i]; {
		case arg.value.Kind != literal.KindString && arg.value.Kind != literal.KindList:
		case strings.HasSuffix(arg.folded, "command"), strings.HasSuffix(arg.folded, "cmd"), arg.folded == "cmdline", arg.folded == "argv":
			return arg
		case found == nil && (arg.role == roleOther || arg.folded == "text") && shell.IsCommandLine(arg.text):
			found = arg
		}
	}
	return found
}

// NameTarget notes that the command line is the call's target.
func (c Command) NameTarget() { c.from.namesTarget = true }

func (a *Arguments) items(list literal.Value) []string {
	var texts []string
	cursor := literal.Open(list.Raw)
	for item, ok := cursor.Item(); ok; item, ok = cursor.Item() {
		texts = append(texts, a.arena.Text(item))
	}
	return texts
}

func joinArgv(argv []string) string {
	if len(argv) == 1 {
		return argv[0]
	}
	for i, word := range argv {
		if word == "" || strings.ContainsAny(word, " \t\n\"'\\$`|&;<>()#") {
			argv[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(argv, " ")
}
