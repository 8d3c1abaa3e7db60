package tracker

import (
	"bytes"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
)

// settle stores the outcome of a review, and schedules the next look at each of its own parts.
func (r *review) settle() {
	r.repack()
	for _, run := range r.runs {
		r.join(run)
	}
	ledgers := r.ledgersByHome()
	for _, v := range r.views {
		if v.own && !v.gone {
			r.settlePart(v, encodeLedgers(&r.coder, ledgers[v]))
		}
	}
}

// join links a run's parts by what only assembling them shows.
func (r *review) join(run *trackedRun) {
	add := func(v *view, links ...link) {
		v.locked(func(p *part, _ bool) {
			for _, l := range links {
				v.changed = p.link(l) || v.changed
			}
		})
	}
	for _, v := range run.views {
		if len(run.views) > 1 || !v.isMain() {
			add(v, runLink(run.ID))
		}
		if !v.isMain() && (!run.Ended || run.Anchor().Turn.Part != record.PartNone) {
			add(v, link{v.part.key.Trace, linkBelow})
		}
	}
	if len(run.views) == 0 || run.Conversation == "" || !run.Waiting() {
		return
	}
	conversation := conversationLink(run.Conversation)
	links := []link{conversation.paused()}
	for _, call := range run.Pause.Calls[max(0, len(run.Pause.Calls)-usualReach):] {
		links = append(links, awaitedLinks(conversation, call)...)
	}
	add(run.views[len(run.views)-1], links...)
}

func (r *review) ledgersByHome() map[*view][]*ledger {
	for _, run := range r.runs {
		if run.ledger != nil && len(run.views) > 0 && !slices.Contains(run.views, run.ledger.home) {
			run.ledger.home = run.views[0]
		}
	}
	byHome := make(map[*view][]*ledger, len(r.views))
	for _, l := range r.ledgers {
		byHome[l.home] = append(byHome[l.home], l)
	}
	for _, ledgers := range byHome {
		slices.SortFunc(ledgers, byRunID)
	}
	return byHome
}

// outlook is a part's phase, when it next needs a look, and until when it cannot be dropped without one.
func (r *review) outlook(v *view, hasLedgers bool) (worst phase, due, keepUntil time.Duration) {
	switch {
	case len(v.runs) == 0 && hasLedgers:
		// All that version 1 kept of an evicted run.
		return phaseRemnant, v.lastArrival + max(r.settings.MaxRunDuration, r.settings.WaitWindow), 0
	case len(v.runs) == 0 && hasEvidence(v.records):
		// Only a framework's steps so far.
		return phaseUnended, v.lastArrival + r.settings.IdleTimeout, 0
	case len(v.runs) == 0:
		return phaseEnded, v.lastArrival + r.settings.IdleTimeout, 0
	}
	due, keepUntil = never, never
	for _, run := range v.runs {
		if run.next == 0 {
			run.phase, run.next = r.standing(run)
		}
		worst, due = max(worst, run.phase), min(due, run.next)
	}
	if run := v.runs[0]; len(v.runs) == 1 && len(run.views) == 1 && !run.pending && !hasLooseEvidence(v, run) {
		keepUntil = r.keepUntil(run)
	}
	return worst, due, keepUntil
}

func (r *review) settlePart(v *view, ledgers []byte) {
	standing, due, keepUntil := r.outlook(v, len(ledgers) > 0)
	v.locked(func(p *part, stale bool) {
		if len(v.runs) == 0 && due <= r.now && !stale {
			r.remove(v)
			return
		}
		// The next review may be in the same sweep, and must find the links that this one made.
		r.index.update(p)
		p.urgent, p.seenPastLimit = p.urgent && stale, r.now >= p.openSince+r.settings.MaxRunDuration
		if stale {
			due = min(due, r.earliestClosure(p))
		} else if p.setPhase(standing); standing != phaseOpen {
			p.keepUntil = keepUntil
			p.unpaused.Store(!slices.ContainsFunc(v.runs, (*trackedRun).Waiting))
			p.log.Rest()
		}
		p.schedule(max(due, r.now+1))
		if v.rewritten || v.changed || !bytes.Equal(ledgers, p.ledgers) {
			p.ledgers = ledgers
			r.changes.States = append(r.changes.States, p.state(v.rewritten))
		}
		p.resize()
	})
}

// hasLooseEvidence reports whether a part has steps besides its one run's, which may be those of a run to come.
func hasLooseEvidence(v *view, run *trackedRun) bool {
	if len(v.records) == len(run.Records) {
		return false
	}
	loose := 0
	for i := range v.records {
		if isEvidence(&v.records[i]) {
			loose++
		}
	}
	for _, rec := range run.Records {
		if isEvidence(rec) {
			loose--
		}
	}
	return loose > 0
}
