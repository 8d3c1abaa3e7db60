package tracker

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/forgotten"
)

// loss says why some of the run's spans may be missing: its records say so, an earlier
// verdict did, or its name is among the forgotten. The argument is what closing it now adds.
func (r *review) loss(run *trackedRun, closing vocab.Loss) vocab.Loss {
	var loss vocab.Loss
	weigh := func(next vocab.Loss) {
		if loss == vocab.LossNone || next.Voids() && !loss.Voids() {
			loss = next
		}
	}
	weigh(run.earlierLoss())
	if r.hasTooManyCalls(run) {
		weigh(vocab.LossCalls)
	}
	weigh(closing)
	for _, rec := range run.Records {
		// A span around the run, such as a worker's, may be far older than it.
		if rec.Loss != vocab.LossRestart || rec.Kind != record.KindPlain {
			weigh(rec.Loss)
		}
	}
	if run.Top != nil {
		weigh(run.Top.Loss)
	}
	if r.continuesForgotten(run) {
		weigh(vocab.LossMemory)
	}
	return loss
}

func (run *trackedRun) earlierLoss() (loss vocab.Loss) {
	for _, l := range run.history() {
		loss = cmp.Or(loss, l.loss)
	}
	return loss
}

func markName(owner tenant.ID, l link) record.Hash {
	return record.Hash(xxh3.Hash(append(append(l.id[:], byte(l.kind)), owner...)))
}

// anyTool is awaited by every pause, for a resume that only says that it is one.
const anyTool record.Hash = 0

func toolHash(call *assemble.Call) record.Hash { return record.Hash(xxh3.HashString(call.Name())) }

func (r *review) mark(l link, until record.Time) {
	m := forgotten.Mark{Name: markName(r.owner, l), Until: until}
	r.forgotten.Add(m)
	r.changes.Marks = append(r.changes.Marks, m)
}

func (r *review) markTraces(run *trackedRun) {
	for _, trace := range run.Traces {
		r.mark(traceLink(trace), run.End)
	}
}

// markForgotten notes every name by which more of the run could come.
func (r *review) markForgotten(run *trackedRun) {
	r.mark(runLink(run.ID), run.End)
	r.markTraces(run)
	if run.Conversation == "" || !run.Waiting() {
		return
	}
	conversation := conversationLink(run.Conversation)
	r.mark(conversation.awaiting(anyTool), run.End)
	for _, call := range run.Pause.Calls {
		r.mark(conversation.awaiting(toolHash(call)), run.End)
	}
}

func (r *review) continuesForgotten(run *trackedRun) bool {
	if r.forgotten.Bytes() == 0 {
		return false
	}
	marked := func(l link) bool { return r.forgotten.MayHave(markName(r.owner, l)) }
	// A worker's trace goes on with runs that are new.
	inMarkedTrace := run.Start <= r.forgotten.Until() && slices.ContainsFunc(run.Traces, func(id vocab.TraceID) bool { return marked(traceLink(id)) })
	if inMarkedTrace || marked(runLink(run.ID)) {
		return true
	}
	if run.Conversation == "" || run.Named() {
		return false
	}
	conversation := conversationLink(run.Conversation)
	return marked(conversation.awaiting(anyTool)) && (slices.ContainsFunc(run.Records, func(rec *record.Record) bool { return rec.Resumes }) ||
		slices.ContainsFunc(run.Calls, func(c assemble.Call) bool { return c.Tool != nil && marked(conversation.awaiting(toolHash(&c))) }))
}
