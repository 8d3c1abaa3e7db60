// Package remnant reduces a run to the few records that keep a later part of it from being cleared alone.
package remnant

import (
	"slices"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/judge/judge"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// How many of each a remnant keeps: the latest.
const (
	maxFailures = 8
	maxWaiting  = 8
	maxOnce     = 32
	maxBranches = 32
)

// Remnant is what is left of a run.
type Remnant struct {
	// Records assemble to a run with the same id. There is at least one.
	Records []record.Record
	// Whole is set when a later span of any of the run's traces would meet them.
	Whole bool
}

type builder struct {
	run  *assemble.Run
	byID map[spanKey]*record.Record
	kept []record.Record
}

type spanKey struct {
	trace vocab.TraceID
	id    vocab.SpanID
}

// Of keeps a run's top span, what it left unresolved, what it waits for and
// what it must not repeat. Each record carries the loss.
func Of(run *assemble.Run, verdict *judge.Judgement, loss vocab.Loss) Remnant {
	b := builder{run: run, byID: make(map[spanKey]*record.Record, len(run.Records))}
	for _, r := range run.Records {
		b.byID[spanKey{r.Trace, r.ID}] = r
	}
	if run.OwnsTop() {
		b.keepSpan(run.Top)
	}
	b.keepCalls(verdict.FailedCalls(vocab.ResolutionUnresolved), maxFailures)
	b.keepCalls(run.Pause.Calls, maxWaiting)
	b.keepCalls(doneOnce(run), maxOnce)
	b.keepOpenInteractions()
	whole := b.keepBranches()
	if !slices.ContainsFunc(b.kept, func(r record.Record) bool { return r.Kind.MakesRun() }) {
		b.keepStub(run.LastEvidence())
	}

	parents := make([]vocab.SpanID, len(b.kept))
	for i := range b.kept {
		parents[i] = b.keptParent(&b.kept[i])
	}
	for i := range b.kept {
		r := &b.kept[i]
		r.Parent, r.Loss, r.Remnant = parents[i], loss, true
		r.Conversation, r.Agent = run.Conversation, run.Agent
		if run.ID != r.Trace.String() {
			r.RunID = run.ID
		}
		if run.Ended && r.InSession {
			// Or the session's next turn would be taken for more of this one.
			r.InSession, r.Turn = false, record.Turn{}
		}
	}
	return Remnant{b.kept, whole && (run.Named() || len(run.Traces) == 1)}
}

func doneOnce(run *assemble.Run) (calls []*assemble.Call) {
	for i := range run.Calls {
		if call := &run.Calls[i]; call.Tool != nil && call.Tool.Action.Once && call.Result.Outcome == vocab.OutcomeOK {
			calls = append(calls, call)
		}
	}
	return calls
}

// keepCalls gives each call a tool span of its own, whatever told of it.
func (b *builder) keepCalls(calls []*assemble.Call, limit int) {
	for _, call := range calls[max(0, len(calls)-limit):] {
		r := bare(call.Span)
		if !call.Span.Kind.IsCall() || call.Span.Kind == record.KindLLM {
			// Several calls may be told of by one span.
			r.ID[0] ^= byte(1 + len(b.kept))
		}
		r.Kind, r.Start, r.End, r.Result, r.Tool = record.KindTool, call.Start, call.End, call.Result, *call.Tool
		r.Tool.AwaitsLog, r.Logged = false, false
		b.kept = slices.DeleteFunc(b.kept, func(top record.Record) bool { return top.ID == r.ID && top.Trace == r.Trace })
		b.kept = append(b.kept, r)
	}
}

func (b *builder) keepOpenInteractions() {
	if b.run.Interactions.Open == 0 {
		return
	}
	seen, left := map[record.Hash]bool{}, maxWaiting
	for _, r := range slices.Backward(b.run.Records) {
		if step := r.Interaction; step.State == vocab.InteractionRequested && !seen[step.ID] && left > 0 {
			b.keepStub(r).Interaction = step
			left--
		}
		if r.Interaction.State != vocab.InteractionNone {
			seen[r.Interaction.ID] = true
		}
	}
}

// keepBranches keeps a span below each parent that has not come, as each may turn out to be another run's.
func (b *builder) keepBranches() (all bool) {
	if b.run.Ended || b.run.Named() {
		return true
	}
	missing := map[spanKey]bool{}
	for _, r := range slices.Backward(b.run.Records) {
		if !r.Kind.MakesRun() {
			continue
		}
		if parent := b.missingParent(r); !missing[parent] && !parent.id.IsZero() {
			if missing[parent] = true; len(missing) > maxBranches {
				return false
			}
			b.keepStub(r)
		}
	}
	return true
}

// maxDepth cuts a cycle of parents.
const maxDepth = 256

func (b *builder) missingParent(r *record.Record) spanKey {
	for range maxDepth {
		above := b.byID[spanKey{r.Trace, r.Parent}]
		if above == nil {
			break
		}
		r = above
	}
	return spanKey{r.Trace, r.Parent}
}

// keptParent is the nearest span above that is kept, or else the first that is not in the run.
func (b *builder) keptParent(r *record.Record) vocab.SpanID {
	parent := r.Parent
	for range maxDepth {
		above := b.byID[spanKey{r.Trace, parent}]
		if above == nil || above.Parent.IsZero() || b.find(above) != nil {
			break
		}
		parent = above.Parent
	}
	return parent
}

func (b *builder) find(r *record.Record) *record.Record {
	for i := range b.kept {
		if b.kept[i].ID == r.ID && b.kept[i].Trace == r.Trace {
			return &b.kept[i]
		}
	}
	return nil
}

// keepSpan keeps what a span says of itself, and nothing that it says of calls.
func (b *builder) keepSpan(span *record.Record) {
	r := bare(span)
	if r.Result = span.Result; !span.Kind.IsCall() {
		r.Kind = span.Kind
	}
	b.kept = append(b.kept, r)
}

func (b *builder) keepStub(span *record.Record) *record.Record {
	if known := b.find(span); known != nil {
		return known
	}
	b.kept = append(b.kept, bare(span))
	return &b.kept[len(b.kept)-1]
}

// bare is a span's place and names, as a record that makes a run and is no call.
func bare(span *record.Record) record.Record {
	r := *span
	r.Kind, r.Result, r.Tool, r.LLM, r.Answers = record.KindSignal, record.Result{}, record.Tool{}, record.LLM{}, nil
	r.Interaction, r.Progress, r.Role = record.Interaction{}, record.Progress{}, record.RoleNone
	return r
}
