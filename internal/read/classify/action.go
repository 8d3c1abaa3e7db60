package classify

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify/result"
	"github.com/runfailure/runfailure/internal/read/classify/target"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/label"
)

// maxWrappers is how many generic wrappers deep a tool is looked for.
const maxWrappers = 3

// readAction fills in what a call set out to do, and returns the tool that it stands for.
func (w *Worker) readAction(action *record.Action, call *dialect.Call) *tool {
	called := w.tool(call.Tool)
	t, args := called, &w.arguments
	w.exitEcho = ""
	args.Read(&t.Tool, call.Arguments)
	for range maxWrappers {
		args.OpenBatch()
		inner, ok := args.Wrapped()
		if !ok {
			break
		}
		t = w.tool(inner)
		args.Unwrap(&t.Tool)
	}
	*action = record.Action{
		Called: called.shown, Tool: t.shown, CallID: label.Hash(call.ID),
		Identity: args.Identity(), Rehearsal: args.DryRun(),
		Rule: t.rule.Name, EffectByRule: t.rule.Effect != vocab.EffectNone, Once: t.rule.Once, Final: t.final,
	}
	if w.audit != nil && t.rule != &noRule {
		w.noteUse(t)
	}
	command, hasCommand := args.Command(t.Traits.Shell || t.rule.Effect == vocab.EffectShell)
	w.readEffect(action, t, command.Line)
	if action.Effect == vocab.EffectShell && hasCommand {
		w.readCommand(action, t, command)
	} else {
		action.Target = args.Target(t.excerpts)
		// A shell tool with no command polls or stops one that runs in the background.
		action.Explores = action.Effect == vocab.EffectShell && !w.classifier.shellAll && action.Identity != 0 &&
			action.Target.Source != vocab.TargetSourceMissing
	}
	if action.Once && action.Target.Source == vocab.TargetSourceMissing {
		// Two different notes are no duplicate.
		action.Target.Digest = args.Payload()
	}
	if action.Target.Source.Visible() {
		start := len(w.hashes)
		w.hashes = args.AppendTo(w.hashes)
		action.Arguments = slices.Clip(w.hashes[start:])
		if action.Effect != vocab.EffectShell {
			action.Files = args.Files()
		}
	}
	return t
}

func (w *Worker) readCommand(action *record.Action, t *tool, command target.Command) {
	if len(t.Paths) > 0 {
		action.Target = w.arguments.ByRule(t.excerpts)
	}
	byRule := len(t.Paths) > 0 && action.Target.Source != vocab.TargetSourceMissing
	switch {
	case byRule:
	case command.Hidden:
		action.Target = target.Hidden()
	default:
		action.Target = target.OfText(vocab.TargetSourceCommand, command.Line, t.excerpts)
		command.NameTarget()
	}
	if command.Hidden {
		return
	}
	line := w.shell.Read(command.Line)
	w.exitEcho = line.ExitEcho
	action.Final = action.Final || result.IsFinalCommand(command.Line)
	action.Rehearsal = action.Rehearsal || line.Rehearsal
	action.Explores = !w.classifier.shellAll && !slices.ContainsFunc(line.Checks, func(c record.Check) bool { return !c.Blameless })
	if !byRule {
		action.Checks, action.Files = line.Checks, target.OfFiles(line.Writes)
	}
}

// declareTarget replaces the target with the one that the producer states.
func declareTarget(action *record.Action, declared string, excerpt bool) {
	action.Target = target.OfText(vocab.TargetSourceDeclared, declared, excerpt)
	action.Checks, action.Files = nil, nil
	for i := range action.Arguments {
		action.Arguments[i].NamesTarget, action.Arguments[i].Qualifies = false, false
	}
}

// breakAction turns an action into that of a call whose arguments the model broke.
func breakAction(action *record.Action, arguments string) {
	action.Target, action.Identity = target.Missing(), label.Hash(strings.TrimSpace(arguments))
	action.Arguments, action.Checks, action.Files, action.Explores, action.Rehearsal = nil, nil, nil, false, false
}
