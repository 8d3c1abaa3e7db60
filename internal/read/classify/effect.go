package classify

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify/shell"
	"github.com/runfailure/runfailure/internal/read/classify/toolname"
	"github.com/runfailure/runfailure/internal/read/label"
)

var shellGroup = label.Hash("shells")

// readEffect fills in an action's effect and group. A rule decides first, then the arguments, then the name.
func (w *Worker) readEffect(action *record.Action, t *tool, command string) {
	traits, args := &t.Traits, &w.arguments
	action.Effect, action.Group = t.rule.Effect, t.ownGroup
	isShell := traits.Shell || command != "" && !traits.NoShell && (traits.MayBeShell || shell.IsCommandLine(command))
	var asked vocab.Effect
	if !isShell {
		if asked = args.StatementEffect(); asked == vocab.EffectNone {
			asked = args.RequestEffect()
		} else {
			action.Group = t.databaseGroup
		}
	}
	switch {
	case action.Effect != vocab.EffectNone:
	case isShell:
		action.Effect = vocab.EffectShell
	case asked == vocab.EffectWrite:
		action.Effect = vocab.EffectWrite
	case asked == vocab.EffectNone && traits.Reads:
		action.Effect = vocab.EffectRead
	case asked == vocab.EffectRead, args.OnlyLook(), (traits.EditsFile || !traits.Writes) && toolname.IsReadOperation(args.Operation()):
		// An editor's "view", a SELECT or an HTTP GET must not redo a write by the same tool.
		action.Effect, action.Group = vocab.EffectRead, ^action.Group
		return
	default:
		action.Effect, action.EffectAssumed = vocab.EffectWrite, !traits.NamesWrite
	}
	switch {
	case t.ruleGroup != 0:
		action.Group = t.ruleGroup
	case action.Effect == vocab.EffectShell:
		action.Group = shellGroup
	case action.Effect == vocab.EffectWrite && (traits.EditsFile || traits.SavesFile && args.NamesOneFile()):
		action.Group = record.FileGroup
	}
}
