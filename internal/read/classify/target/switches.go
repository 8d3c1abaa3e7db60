package target

import (
	"strings"

	"github.com/runfailure/runfailure/internal/read/literal"
)

// DryRun reports whether an argument asks the tool only to pretend.
func (a *Arguments) DryRun() bool {
	for i := range a.list {
		switch arg := &a.list[i]; arg.folded {
		case "preview":
			// Any other value is a text or a picture to show.
			if strings.EqualFold(arg.text, "true") {
				return true
			}
		case "mode", "runmode", "executionmode":
			if isDryRunMode(arg.text) {
				return true
			}
		case "options", "opts", "flags", "params", "parameters":
			if arg.value.Kind == literal.KindObject && a.hasDryRunOption(arg.value) {
				return true
			}
		}
	}
	return a.isOn(roleDryRun)
}

// InBackground reports whether an argument asks the tool not to wait for its command.
func (a *Arguments) InBackground() bool { return a.isOn(roleBackground) }

func (a *Arguments) isOn(flag role) bool {
	if !a.present.has(flag) {
		return false
	}
	for i := range a.list {
		arg := &a.list[i]
		if arg.role == flag && isTrue(arg.value, arg.text) {
			return true
		}
	}
	return false
}

func isTrue(value literal.Value, text string) bool {
	return !value.Empty() && !strings.EqualFold(text, "false") && !strings.EqualFold(text, "none")
}

func (a *Arguments) hasDryRunOption(options literal.Value) bool {
	members := literal.Open(options.Raw)
	for key, value, ok := members.Member(); ok; key, value, ok = members.Member() {
		if a.tool.name(a.arena.Text(key)).role == roleDryRun && isTrue(value, a.arena.Text(value)) {
			return true
		}
	}
	return false
}

func isDryRunMode(mode string) bool {
	for _, name := range [...]string{"dry_run", "dry-run", "dryrun", "dry run", "preview", "simulate", "validate_only"} {
		if strings.EqualFold(mode, name) {
			return true
		}
	}
	return false
}
