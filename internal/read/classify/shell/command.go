package shell

import (
	"path"
	"slices"
	"strings"
)

// command is a simple command, without assignments and redirections.
type command []string

func (c command) program() string {
	name := strings.TrimSuffix(c[0][strings.LastIndexAny(c[0], `/\`)+1:], ".exe")
	// As in npx vercel@latest.
	name, _, _ = strings.Cut(name, "@")
	if alias, ok := aliases[name]; ok {
		return alias
	}
	return name
}

// launched returns the command that c comes down to once sudo, timeout, npx and the like are gone.
func (c command) launched() command {
	for len(c) > 0 {
		program := c.program()
		var next command
		switch {
		case isAssignment(c[0]):
			next = c[1:]
		case program == "command" && len(c) > 1 && strings.EqualFold(c[1], "-v"):
			return c
		case program == "timeout":
			if next = c.afterFlags(program); len(next) > 0 && isNumeric(next[0]) {
				next = next[1:]
			}
		case launchers[program]:
			next = c.afterFlags(program)
		case len(c) > 2 && launchesAfter(program, c[1]):
			next = c[1:].afterFlags(program)
		case containerPrograms[program]:
			next = c.inContainer()
		case isPython(program):
			// Both python -m pytest and python manage.py name what matters next.
			if next = c.afterFlags(program); slices.Contains(c[:len(c)-len(next)], "-c") || len(next) > 0 && !isPythonCheck(next) {
				return c
			}
		case shells[program] && c.inlineScript() == "":
			if next = c.afterFlags(program); slices.Contains(c[:len(c)-len(next)], "-n") {
				return c
			}
		default:
			return c
		}
		if len(next) == 0 {
			return c
		}
		c = next
	}
	return c
}

// inContainer returns the command that docker exec, docker compose run or the like waits for, if there is one.
func (c command) inContainer() command {
	program := c.program()
	if c = c.afterFlags(program); len(c) > 0 && c[0] == "compose" {
		c = c.afterFlags(program)
	}
	if len(c) == 0 || c[0] != "exec" && c[0] != "run" {
		return nil
	}
	if program == "kubectl" {
		if at := slices.Index(c, "--"); at >= 0 {
			return c[at+1:]
		}
		return nil
	}
	container := c.afterFlags("docker run")
	if flags := c[:len(c)-len(container)]; len(container) == 0 || slices.Contains(flags, "-d") || slices.Contains(flags, "--detach") {
		return nil
	}
	return container[1:]
}

func launchesAfter(program, word string) bool {
	switch word {
	case "run", "exec", "dlx", "x":
		return launchingSubcommands[program+"+"+word]
	default:
		return false
	}
}

func isPython(program string) bool {
	return strings.TrimRight(program, "0123456789.") == "python" || program == "py"
}

// inlineScript returns the line that a command such as bash -c runs.
func (c command) inlineScript() string {
	if c.program() == "ssh" {
		if remote := c.afterFlags("ssh"); len(remote) > 1 {
			return strings.Join(remote[1:], " ")
		}
	}
	if !shells[c.program()] {
		return ""
	}
	for i := 1; i+1 < len(c); i++ {
		if isFlag(c[i]) && c[i][1] != '-' && strings.Contains(c[i], "c") {
			return c[i+1]
		}
	}
	return ""
}

// afterFlags returns c from the first word after its own that is neither a flag nor a flag's value.
func (c command) afterFlags(program string) command {
	c = c[1:]
	for len(c) > 0 && isFlag(c[0]) {
		if len(c) > 1 && takesValue(program, c[0], c[1]) {
			c = c[1:]
		}
		c = c[1:]
	}
	return c
}

// appendPlain appends the words after the program that are neither flags, their values nor assignments.
func (c command) appendPlain(plain []string) []string {
	program := c.program()
	for c = c.afterFlags(program); len(c) > 0; c = c.afterFlags(program) {
		if !isAssignment(c[0]) && !strings.HasPrefix(c[0], "+") {
			plain = append(plain, c[0])
		}
	}
	return plain
}

func (c command) rehearses() bool {
	program := c.program()
	own := ownRehearsalFlags[program]
	for _, word := range c[1:] {
		if word == "--" {
			// The rest is another program's.
			own = nil
		}
		if !isFlag(word) {
			continue
		}
		flag, value, _ := strings.Cut(word, "=")
		if rehearsalFlags[flag] && value != "false" && value != "none" || own[flag] || word == "-h" && len(c) <= 3 && c[len(c)-1] == word {
			return true
		}
	}
	return false
}

// setsDryRun reports whether a word is an assignment such as DRY_RUN=1.
func setsDryRun(word string) bool {
	name, value, _ := strings.Cut(word, "=")
	return (name == "DRY_RUN" || name == "DRYRUN") && (value == "1" || strings.EqualFold(value, "true") || value == "yes")
}

// namesDelivery keeps DRY_RUN to scripts that would heed it. Tests run in earnest under it.
func namesDelivery(word string) bool {
	return !strings.Contains(word, "test") &&
		(strings.Contains(word, "deploy") || strings.Contains(word, "release") || strings.Contains(word, "publish"))
}

func takesValue(program, flag, next string) bool {
	if isFlag(next) || flag == "--" || strings.Contains(flag, "=") {
		return false
	}
	return valueFlags[flag] || ownValueFlags[program][flag] || namesSetting(flag) || narrows(program, flag) ||
		shells[program] && flag[1] != '-' && strings.HasSuffix(flag, "o") ||
		program != "timeout" && program != "gh" && isNumeric(next) || flag == "-j" && strings.HasPrefix(next, "$")
}

// namesSetting reports whether a flag's last word asks for a value, as in --import-mode. Flags that
// narrow a check are left out: with the value as an operand, their pass does not cover the whole.
func namesSetting(flag string) bool {
	at := strings.LastIndexByte(flag, '-')
	return at > 1 && settingWords[flag[at+1:]] && !strings.HasPrefix(flag, "--no-") &&
		!strings.Contains(flag, "test") && !strings.Contains(flag, "ignore")
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// isNumeric reports whether word is a count, a share or a duration.
func isNumeric(word string) bool {
	word = strings.TrimRight(word, "smh%")
	return word != "" && word[0] != '.' && strings.Trim(word, "0123456789.") == ""
}

func isAssignment(word string) bool {
	at := strings.IndexByte(word, '=')
	return at > 0 && !strings.ContainsAny(word[:at], "-/.: ")
}

// cleanOperand returns "" for an operand that stands for everything.
func cleanOperand(program, operand string) string {
	// To Go, a dot is one package.
	if operand = path.Clean(strings.ReplaceAll(operand, `\`, "/")); operand == "." && program != "go" || operand == "..." {
		return ""
	}
	return operand
}
