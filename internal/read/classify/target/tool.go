package target

import (
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/read/classify/shell"
	"github.com/runfailure/runfailure/internal/read/classify/toolname"
	"github.com/runfailure/runfailure/internal/read/classify/words"
	"github.com/runfailure/runfailure/internal/read/label"
)

// Names are a model's invention, so only this many, of up to this length, are remembered for a tool.
const (
	maxKnownNames   = 32
	maxKnownNameLen = 128
)

// Tool knows what the arguments of one tool mean. It is not safe for concurrent use.
type Tool struct {
	Traits toolname.Traits
	// Paths is the user's target rule.
	Paths []string

	known map[string]*name
}

// name is an argument's name, and what follows from it.
type name struct {
	raw, shown string
	// folded is the name in lower case and without separators.
	folded string
	hash   uint64
	role   role
	// obvious is set when the name adds nothing to the value, so that the value alone, as some producers record it, is the same target.
	obvious bool
	// isFolder is set for a path that is named as a folder's.
	isFolder bool
}

func (t *Tool) name(raw string) *name {
	if known := t.known[raw]; known != nil {
		return known
	}
	raw = strings.Clone(raw)
	split := words.Split(raw)
	n := &name{
		raw: raw, shown: label.Argument(raw), folded: strings.Join(split, ""),
		hash: xxh3.HashString(raw), role: roleOf(split, &t.Traits),
	}
	n.obvious = n.role == rolePath || obviousNames[n.folded] || mentions(t.Traits.Words, split)
	n.isFolder = n.role == rolePath && folderWords.Any(split)
	if mainPathNames[n.folded] {
		n.hash = xxh3.HashString("path")
	}
	if len(raw) <= maxKnownNameLen {
		if t.known == nil || len(t.known) >= maxKnownNames {
			t.known = map[string]*name{}
		}
		t.known[raw] = n
	}
	return n
}

// onlyName guesses the name of a tool's only argument.
func (t *Tool) onlyName(value string) string {
	switch {
	case t.Traits.Shell || t.Traits.MayBeShell && shell.IsCommandLine(value):
		return "command"
	case t.Traits.OnPaths:
		return "path"
	default:
		return "input"
	}
}
