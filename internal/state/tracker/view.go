package tracker

import (
	"time"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// view is a part at one moment, for upkeep to work on while spans keep coming.
type view struct {
	part                   *part
	log                    codec.Snapshot
	links                  []link
	arrivals               int
	openSince, lastArrival time.Duration
	phase                  phase
	hasRoot, mayPause      bool
	shared, hasFilings     bool

	// own is set when the review answers for the part's runs. Other parts are there to be compared with.
	own bool
	// followed, followedOwn and searched say how far gathering has gone from here.
	followed, followedOwn, searched bool
	decoded                         []record.Record
	// records leave out those that another view has too.
	records []record.Record
	runs    []*trackedRun
	// rewritten is set when the journal needs the part's records, and changed when it needs the rest.
	rewritten, changed bool
	gone               bool
}

func (t *Tracker) view(p *part) *view {
	p.shard.mu.Lock()
	defer p.shard.mu.Unlock()
	t.index.update(p)
	return &view{
		part: p, log: p.log.Snapshot(), links: p.links, arrivals: p.arrivals,
		openSince: p.openSince, lastArrival: p.lastArrival, phase: p.phase, hasRoot: p.hasRoot, mayPause: p.mayPause,
		shared: p.shared, hasFilings: len(p.shard.filings) > 0 && p.shard.filings[p.key.slot()] > 0,
	}
}

func (v *view) isMain() bool { return v.part.kind == mainPart }

// locked calls change with the part's shard locked, saying whether a span has come since the view.
func (v *view) locked(change func(p *part, stale bool)) {
	v.part.shard.mu.Lock()
	defer v.part.shard.mu.Unlock()
	change(v.part, v.part.arrivals != v.arrivals)
}
