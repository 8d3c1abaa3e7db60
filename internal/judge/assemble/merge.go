package assemble

import (
	"cmp"
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// rewrite returns the node's record as one that may be changed. Its slices are still shared.
func (n *node) rewrite() *record.Record {
	if n.Record == n.own {
		n.Record = new(*n.own)
	}
	return n.Record
}

// takeToolNote adds a note's arguments and outcome to a tool span.
func (n *node) takeToolNote(note *record.Record) {
	n.noted = true
	if n.Kind == record.KindIgnoredTool {
		return
	}
	span := n.rewrite()
	tool, told := &span.Tool, &note.Tool
	if !tool.Action.Target.Source.Visible() && told.Action.Target.Source.Visible() {
		callID := tool.Action.CallID
		tool.Action = told.Action
		tool.Action.CallID = callID
	}
	tool.Sight, tool.Job = min(tool.Sight, told.Sight), cmp.Or(tool.Job, told.Job)
	tool.Unfinished = tool.Unfinished || told.Unfinished
	// A log that states the outcome makes up for a result that the span lacks.
	if note.Logged && told.ResultSwitch == "" || tool.Sight == record.SightRead {
		tool.ResultSwitch = ""
	} else if note.Logged {
		tool.ResultSwitch = told.ResultSwitch
	}
	span.Result = better(span.Result, note.Result)
}

// better lets failure win, and of two accounts of one failure, the one that says more.
func better(own, told record.Result) record.Result {
	switch {
	case own.Basis == vocab.BasisDeclared || severity(told) < severity(own):
		return own
	case severity(told) == severity(own) && !tellsMore(told, own):
		own.Output = cmp.Or(own.Output, told.Output)
		return own
	}
	told.ShowsError, told.Output = own.ShowsError, cmp.Or(told.Output, own.Output)
	return told
}

func tellsMore(a, b record.Result) bool {
	isKnown := func(c vocab.Category) bool { return c != vocab.CategoryNone && c != vocab.CategoryOther }
	return b.Cause.Vague() && (!a.Cause.Vague() || isKnown(a.Category) && !isKnown(b.Category))
}

// takeReplyNote adds a note's part of a prompt or a reply to a model call.
func (n *node) takeReplyNote(note *record.Record) {
	span := n.rewrite()
	llm, told := &span.LLM, &note.LLM
	span.Turn.Aside = span.Turn.Aside || note.Turn.Aside
	span.Result = better(span.Result, note.Result)
	llm.WantsTools, llm.Retries = llm.WantsTools || told.WantsTools, max(llm.Retries, told.Retries)
	llm.Said = max(llm.Said, told.Said)
	if !llm.Usage.UsedTokens() && told.Usage.UsedTokens() {
		llm.Usage = told.Usage
	}
	if llm.Said == record.SaidNothing && told.Said == record.SaidUnrecorded && told.Usage.Output > 0 {
		// The model did say something, which was not recorded.
		llm.Said = record.SaidUnrecorded
	}
	if len(n.own.LLM.Requests) == 0 {
		earlier := llm.Requests
		for _, request := range told.Requests {
			isKnown := slices.ContainsFunc(earlier, func(r record.Request) bool {
				return r.Action.CallID == request.Action.CallID && r.Action.Called == request.Action.Called && r.Action.Identity == request.Action.Identity
			})
			if !isKnown && len(llm.Requests) <= record.MaxRequests {
				llm.Requests = append(llm.Requests, request)
			}
		}
	}
	if len(n.own.Answers) == 0 {
		// Each message of a prompt may be a note. Its latest are the new ones, and with no ids only the order tells.
		span.Answers = slices.DeleteFunc(span.Answers, func(old record.Answer) bool {
			return old.CallID == 0 && slices.ContainsFunc(note.Answers, func(a record.Answer) bool { return a.Called == old.Called })
		})
		span.Answers = append(span.Answers, note.Answers...)
		span.Answers = span.Answers[max(0, len(span.Answers)-record.MaxAnswers):]
	}
}

// finishJobs gives a command that outlasted its call the outcome that a later call collected.
func (t *tree) finishJobs() {
	var running map[record.Hash]*node
	for _, n := range t.byEnd {
		job := n.Tool.Job
		if n.Kind != record.KindTool || job == 0 {
			continue
		}
		if running == nil {
			running = map[record.Hash]*node{}
		}
		switch starter := running[job]; {
		case starter == nil && n.Tool.Unfinished:
			running[job] = n
		case starter != nil && !n.Tool.Unfinished && (n.Result.Outcome == vocab.OutcomeOK || n.Result.ExitCode != 0):
			command := starter.rewrite()
			command.Result, command.Tool.Unfinished = better(command.Result, n.Result), false
			n.rewrite().Result = record.Result{Outcome: vocab.OutcomeOK}
			delete(running, job)
		}
	}
}

// addRetries lists the failed attempts that a model call's span only counts.
func addRetries(calls []Call) []Call {
	own := len(calls)
	for i := range own {
		if calls[i].LLM == nil || calls[i].LLM.Retries == 0 {
			continue
		}
		attempt := calls[i]
		attempt.End, attempt.LLM = attempt.Start, &record.LLM{Model: attempt.LLM.Model}
		attempt.Result = record.Result{Outcome: vocab.OutcomeError, Cause: vocab.CauseStatus, Basis: vocab.BasisStatus}
		for range calls[i].LLM.Retries {
			calls = append(calls, attempt)
		}
	}
	if len(calls) > own {
		calls = slices.Concat(calls[own:], calls[:own])
		sortCalls(calls)
	}
	return calls
}
