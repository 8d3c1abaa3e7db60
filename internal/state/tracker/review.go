package tracker

import (
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// review is one look at some linked parts and the runs in them.
type review struct {
	gathering
	now     time.Duration
	changes *Changes

	// runs are those of the own parts, and live has the ids of the others too.
	runs []*trackedRun
	live map[string]*trackedRun
	// holders is nil when there is one view and no frame. A frame's records have no holder.
	holders map[*record.Record]*view
	ledgers map[string]*ledger
}

// trackedRun is a run with its history.
type trackedRun struct {
	*assemble.Run
	views    []*view
	own      bool
	evidence record.Hash
	// ledger is nil before the run's first verdict.
	ledger *ledger
	// replaced are the ledgers of the ids that this run has taken the place of.
	replaced []*ledger
	// pending is set while the run has evidence that no verdict covers, and judged once this review has given one.
	pending, judged bool
	// isRemnant is set when nothing has come since the run was reduced to one.
	isRemnant bool
	fate      fate
	// remnant is what takes the place of the records, with fateRemnant.
	remnant []record.Record
	// phase and next are its standing at the end of the review, worked out once for all of its parts.
	phase phase
	next  time.Duration
}

func (g gathering) review(now time.Duration, changes *Changes) *review {
	g.latest = max(g.latest, now)
	r := &review{gathering: g, now: now, changes: changes}
	for r.assemble(); r.widen(); {
		r.assemble()
	}
	r.live = make(map[string]*trackedRun, len(r.runs))
	for _, run := range r.runs {
		r.live[run.ID] = run
	}
	r.readHistory()
	r.runs = slices.DeleteFunc(r.runs, func(run *trackedRun) bool { return !run.own })
	return r
}

func (r *review) assemble() {
	r.runs = nil
	for _, run := range r.workspace.Runs(r.traces()...) {
		tracked := &trackedRun{Run: run}
		for _, rec := range run.Records {
			if v := r.holder(rec); len(v.runs) == 0 || v.runs[len(v.runs)-1] != tracked {
				v.runs, tracked.views = append(v.runs, tracked), append(tracked.views, v)
			}
		}
		r.runs = append(r.runs, tracked)
	}
}

func (r *review) holder(rec *record.Record) *view {
	if r.holders == nil {
		return r.views[0]
	}
	return r.holders[rec]
}

// traces lists the records of each trace, each once.
func (r *review) traces() [][]record.Record {
	if first := r.views[0]; len(r.views) == 1 && first.part.frame.Len() == 0 {
		first.records, first.runs = r.decode(first), nil
		return [][]record.Record{first.records}
	}
	byTrace := map[vocab.TraceID][]*view{}
	for _, v := range r.views {
		v.runs = nil
		byTrace[v.part.key.Trace] = append(byTrace[v.part.key.Trace], v)
	}
	r.holders = map[*record.Record]*view{}
	traces := make([][]record.Record, 0, len(byTrace))
	for _, views := range byTrace {
		traces = append(traces, r.merge(views))
		for _, v := range views {
			for i := range v.records {
				r.holders[&v.records[i]] = v
			}
		}
	}
	return traces
}

// merge joins the parts of one trace. Of two copies of a span the filed one holds, as it may be a remnant.
func (r *review) merge(views []*view) []record.Record {
	if v := views[0]; len(views) == 1 && v.part.frame.Len() == 0 {
		v.records = r.decode(v)
		return v.records
	}
	total := 0
	for _, v := range views {
		total += len(r.decode(v)) + v.part.frame.Len()
	}
	merged, seen := make([]record.Record, 0, total), make(map[record.Hash]bool, total)
	take := func(records []record.Record) []record.Record {
		from := len(merged)
		for i := range records {
			if id := records[i].Fingerprint(); !seen[id] {
				seen[id], merged = true, append(merged, records[i])
			}
		}
		return merged[from:]
	}
	slices.SortStableFunc(views, func(a, b *view) int { return int(b.part.kind) - int(a.part.kind) })
	for _, v := range views {
		v.records = take(v.decoded)
	}
	for _, v := range views {
		frame := take(v.part.frame.AppendTo(nil, v.part.key.Trace))
		for i := range frame {
			frame[i].InFrame = true
		}
	}
	return merged
}

// widen makes own all parts of the own parts' runs, and reports whether that has brought in others.
func (r *review) widen() bool {
	var queue []*view
	for _, v := range r.views {
		if v.own {
			queue = append(queue, v)
		}
	}
	known := len(r.views)
	for i := 0; i < len(queue); i++ {
		for _, run := range queue[i].runs {
			if run.own {
				continue
			}
			run.own = true
			for _, v := range run.views {
				if !v.own {
					v.own, queue = true, append(queue, v)
				}
			}
			r.addAwaiting(run)
		}
	}
	r.reach = min(wholeReach, 2*r.reach)
	r.expand()
	return len(r.views) > known || slices.ContainsFunc(r.runs, func(run *trackedRun) bool {
		return !run.own && slices.ContainsFunc(run.views, func(v *view) bool { return v.own })
	})
}

// addAwaiting finds the pauses that a run may resume, however many have come since.
func (r *review) addAwaiting(run *trackedRun) {
	if run.Conversation == "" || run.Named() || !slices.ContainsFunc(run.views, func(v *view) bool { return v.phase == phaseOpen }) {
		return
	}
	conversation := conversationLink(run.Conversation)
	if !r.hasPauses(conversation) {
		return
	}
	for i := range run.Calls {
		if run.Calls[i].Tool == nil {
			continue
		}
		for _, l := range awaitedLinks(conversation, &run.Calls[i]) {
			for p := range r.index.with(r.owner, l, usualReach) {
				if !p.unpaused.Load() {
					r.add(p, false)
				}
			}
		}
	}
}
