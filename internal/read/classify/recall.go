package classify

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/dialect"
	"github.com/runfailure/runfailure/internal/read/label"
)

// A call's arguments come up to three times: in the model's request, on the tool's
// span and in the next prompt. A Worker remembers what it made of recent requests.

const recentRequests = 128

// The seed is random, so that no sender can make its arguments pass for another's.
var argumentsSeed = maphash.MakeSeed()

// remembered is a request's action, in memory of its own.
type remembered struct {
	called, tool *tool
	arguments    uint64
	action       record.Action
	exitEcho     string
}

func isPlain(arguments dialect.Payload) bool {
	return arguments.Recorded && !arguments.Cut && !arguments.Bare
}

// readRequest is readAction for a call that is likely to come again.
func (w *Worker) readRequest(action *record.Action, call *dialect.Call) {
	t := w.readAction(action, call)
	if !isPlain(call.Arguments) || !w.arguments.Whole() || w.arguments.InBackground() {
		return
	}
	if w.recent == nil {
		w.recent = new([recentRequests]remembered)
	}
	hash := maphash.String(argumentsSeed, call.Arguments.Text)
	slot := &w.recent[hash%recentRequests]
	arguments := slot.action.Arguments[:0]
	arguments = append(arguments, action.Arguments...)
	*slot = remembered{called: w.tool(call.Tool), tool: t, arguments: hash, action: *action, exitEcho: strings.Clone(w.exitEcho)}
	slot.action.Arguments, slot.action.Checks = arguments, slices.Clone(action.Checks)
	for i := range slot.action.Checks {
		c := &slot.action.Checks[i]
		c.Operands, c.Enclosing, c.Narrowing = slices.Clone(c.Operands), slices.Clone(c.Enclosing), slices.Clone(c.Narrowing)
	}
}

// recallAction is readAction for a call that may have been requested.
func (w *Worker) recallAction(action *record.Action, call *dialect.Call) *tool {
	// An audit has to see the arguments themselves.
	if w.recent == nil || w.audit != nil || !isPlain(call.Arguments) {
		return w.readAction(action, call)
	}
	hash := maphash.String(argumentsSeed, call.Arguments.Text)
	slot := &w.recent[hash%recentRequests]
	if slot.arguments != hash || slot.called != w.tool(call.Tool) {
		return w.readAction(action, call)
	}
	// Like all that are remembered, empty arguments are whole and not for the background.
	w.arguments.Read(&slot.tool.Tool, dialect.Payload{Recorded: true})
	*action, w.exitEcho = slot.action, slot.exitEcho
	action.CallID = label.Hash(call.ID)
	if action.Arguments = nil; action.Target.Source.Visible() {
		start := len(w.hashes)
		w.hashes = append(w.hashes, slot.action.Arguments...)
		action.Arguments = slices.Clip(w.hashes[start:])
	}
	return slot.tool
}
