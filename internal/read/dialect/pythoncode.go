package dialect

import (
	"slices"
	"strings"
)

var pythonBuiltins = strings.Fields(`abs all any bool dict enumerate eval exec filter float format input int isinstance
	iter len list map max min next open print range repr reversed round set sorted str sum tuple type zip`)

// pythonCall is a call of a function that the code neither defines nor has built in.
type pythonCall struct {
	name        string
	hasKeywords bool
}

// pythonCalls lists the first calls in code, which may be broken. It leaves out methods.
func pythonCalls(code string) []pythonCall {
	const maxNames = 32
	var (
		calls    []pythonCall
		defined  []string
		previous string
	)
	for code != "" && len(calls)+len(defined) < maxNames {
		var token string
		switch token, code = pythonToken(code); {
		case token == " ":
			continue
		case !isNameByte(token[0]):
		case previous == "def" || previous == "class" || previous == "import":
			defined = append(defined, token)
		case previous != "." && strings.HasPrefix(code, "(") && !slices.Contains(pythonBuiltins, token):
			calls = append(calls, pythonCall{token, opensWithKeyword(code[1:])})
		}
		previous = token
	}
	return slices.DeleteFunc(calls, func(call pythonCall) bool { return slices.Contains(defined, call.name) })
}

func opensWithKeyword(arguments string) bool {
	_, rest := pythonToken(strings.TrimSpace(arguments))
	return strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==")
}

// pythonToken splits off a name, a string, a comment or one byte.
func pythonToken(code string) (token, rest string) {
	end := min(1, len(code))
	switch {
	case code == "":
	case isNameByte(code[0]):
		for end < len(code) && isNameByte(code[end]) {
			end++
		}
	case code[0] == '#':
		end = pastCloser(code, 1, "\n")
	case strings.HasPrefix(code, `"""`) || strings.HasPrefix(code, "'''"):
		end = pastCloser(code, 3, code[:3])
	case code[0] == '"' || code[0] == '\'':
		end = pastCloser(code, 1, code[:1])
	}
	return code[:end], code[end:]
}

// pastCloser returns the offset after the first closer that no backslash escapes, or the end.
func pastCloser(code string, from int, closer string) int {
	for i := from; i < len(code); i++ {
		if code[i] == '\\' {
			i++
		} else if strings.HasPrefix(code[i:], closer) {
			return i + len(closer)
		}
	}
	return len(code)
}

func isNameByte(c byte) bool {
	return c == '_' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

var printedEscapes = strings.NewReplacer(`\n`, "\n", `\t`, "\t", `\'`, "'", `\\`, `\`)

// printedString returns the content of a string as Python or JSON prints it, and "" for any other value.
func printedString(raw string) string {
	if len(raw) >= 2 && raw[0] == '\'' {
		return printedEscapes.Replace(raw[1 : len(raw)-1])
	}
	return stringIn(raw)
}
