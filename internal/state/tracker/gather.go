package tracker

import (
	"math"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

const (
	// usualReach is how many parts of a conversation are compared with one. Runs that join them reach further.
	usualReach = 8
	// wholeReach compares all, for a finite input.
	wholeReach = math.MaxInt32
	// Pauses that are over stay listed for late_window, so a search looks at this many times its reach.
	pastEnded = 8
	// Records past this many are not worth holding on to between reviews.
	maxScratch = 96
)

// gathering is a part and those that may share a run with it.
type gathering struct {
	*Tracker
	owner tenant.ID
	reach int
	views []*view
	// byPart and followed are nil while the first part is alone, as most are.
	byPart   map[*part]*view
	followed map[link]bool
}

func (t *Tracker) gather(first *part, reach int) gathering {
	g := gathering{Tracker: t, owner: first.key.Tenant, reach: reach, views: []*view{t.view(first)}}
	g.views[0].own = true
	g.expand()
	return g
}

// gatherAll makes each of some parts own.
func (t *Tracker) gatherAll(parts []*part) gathering {
	g := t.gather(parts[0], usualReach)
	for _, p := range parts[1:] {
		g.add(p, true)
	}
	g.expand()
	return g
}

func (g *gathering) add(p *part, own bool) {
	if p == nil || p == g.views[0].part {
		return
	}
	if g.byPart == nil {
		g.byPart, g.followed = map[*part]*view{}, map[link]bool{}
	}
	v := g.byPart[p]
	if v == nil {
		v = g.view(p)
		g.byPart[p], g.views = v, append(g.views, v)
	}
	v.own = v.own || own || g.reach == wholeReach
}

// expand adds the rest of each part's runs, and to own open parts those that they may resume or be resumed by.
func (g *gathering) expand() {
	for more := true; more; {
		more = false
		for i := 0; i < len(g.views); i++ {
			v := g.views[i]
			if !v.followed || v.own && !v.followedOwn {
				v.followed, v.followedOwn, more = true, v.own, true
				g.addRuns(v)
			}
			if v.own && v.phase == phaseOpen && !v.searched {
				v.searched, more = true, true
				g.addConversations(v)
			}
		}
	}
}

func (g *gathering) addRuns(v *view) {
	key := v.part.key
	if v.isMain() {
		g.follow(traceLink(key.Trace), v.own)
	}
	for _, l := range v.links {
		if l.kind == linkRun || l.kind == linkSession {
			g.follow(l, v.own)
		}
	}
	switch {
	case v.isMain() && v.hasFilings:
		g.addFiled(v)
	case !v.isMain() && v.phase == phaseOpen:
		// What opened it again is in the main part.
		main, _ := g.find(key)
		g.add(main, v.own)
	}
}

func (g *gathering) follow(l link, own bool) {
	if wasOwn, done := g.followed[l]; done && (wasOwn || !own) {
		return
	}
	for p := range g.index.with(g.owner, l, wholeReach) {
		g.add(p, own)
	}
	if l.kind == linkRun && l.id != g.views[0].part.key.Trace || !g.views[0].isMain() {
		main, _ := g.find(Key{g.owner, l.id})
		g.add(main, own)
	}
	if g.followed != nil {
		g.followed[l] = own
	}
}

// addFiled adds the filed parts that a main part's records repeat, are below or may be above.
func (g *gathering) addFiled(main *view) {
	key := main.part.key
	at, records := key.slot(), g.decode(main)
	for i := range records {
		g.add(g.index.filed[at.span(records[i].ID)], main.own)
		g.add(g.index.filed[at.span(records[i].Parent)], main.own)
	}
	limit := g.reach
	if main.hasRoot {
		limit = wholeReach
	}
	for p := range g.index.with(g.owner, link{key.Trace, linkBelow}, limit) {
		g.add(p, main.own)
	}
}

func (g *gathering) addConversations(v *view) {
	for i, l := range v.links {
		if l.kind != linkConversation {
			continue
		}
		if g.reach == wholeReach {
			if g.hasPauses(l) {
				g.follow(l, true)
			}
			continue
		}
		g.addPauses(l)
		if v.mayPause {
			for p := range v.part.entries[i].around(g.reach) {
				g.add(p, false)
			}
		}
	}
}

func (g *gathering) hasPauses(conversation link) bool {
	return g.index.newest[keyOf(g.owner, conversation.paused())] != nil
}

// addPauses adds a conversation's latest parts that may be waiting.
func (g *gathering) addPauses(conversation link) {
	left := g.reach
	for p := range g.index.with(g.owner, conversation.paused(), pastEnded*g.reach) {
		if left > 0 && !p.unpaused.Load() {
			g.add(p, false)
			left--
		}
	}
}

func (g *gathering) decode(v *view) []record.Record {
	if v.decoded != nil {
		return v.decoded
	}
	if v == g.views[0] && v.log.Len() <= maxScratch {
		if g.scratch == nil {
			g.scratch = make([]record.Record, 0, maxScratch)
		}
		v.decoded = g.scratch
	}
	v.decoded = v.log.AppendTo(v.decoded, v.part.key.Trace)
	return v.decoded
}

// isCrowded reports whether linked parts, as under a run id that never changes,
// have grown too large to decode together. The largest is charged for itself.
func (g *gathering) isCrowded() bool {
	var total, largest int64
	for _, v := range g.views {
		if v.own {
			total, largest = total+int64(v.log.Len()), max(largest, int64(v.log.Len()))
		}
	}
	return (total-largest)*decodedRecordSize > g.settings.MaxMemory/decodedShare
}
