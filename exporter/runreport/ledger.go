package runreport

import (
	"errors"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/show/render"
)

// rememberedRuns bounds the ledger. A revision of a run that has dropped out of
// it is still printed, but counts as another run.
const rememberedRuns = 100_000

// ledger remembers the latest revision of recent runs, so that each counts once.
type ledger struct {
	runs *simplelru.LRU[xxh3.Uint128, entry]
}

type entry struct {
	span     vocab.SpanID
	revision int64
	end      time.Time
	// withdraw is nil for an id that another has superseded.
	withdraw render.Withdraw
}

func newLedger(size int) *ledger {
	runs, _ := simplelru.NewLRU[xxh3.Uint128, entry](size, nil) // It fails only for a size below 1.
	return &ledger{runs}
}

func runKey(tenant, id string) xxh3.Uint128 {
	return xxh3.HashString128Seed(id, xxh3.HashString(tenant))
}

// covers reports whether this verdict, or a later one on its run, was printed.
// An id that is used again starts over at revision 1, but ends later.
func (l *ledger) covers(span vocab.SpanID, r *report.Report) bool {
	known, ok := l.runs.Peek(runKey(r.Tenant, r.Run.ID))
	return ok && (known.span == span || r.Revision < known.revision && !r.Run.End().After(known.end))
}

// enter records a printed verdict, and withdraws those that it replaces.
func (l *ledger) enter(span vocab.SpanID, r *report.Report, withdraw render.Withdraw) error {
	var errs []error
	replace := func(id string, withdraw render.Withdraw) {
		key := runKey(r.Tenant, id)
		known, ok := l.runs.Peek(key)
		if ok && known.revision >= r.Revision && id != r.Run.ID {
			return
		}
		if known.withdraw != nil && known.revision < r.Revision {
			errs = append(errs, known.withdraw())
		}
		l.runs.Add(key, entry{span, r.Revision, r.Run.End(), withdraw})
	}
	replace(r.Run.ID, withdraw)
	for _, id := range r.Supersedes {
		if id != r.Run.ID {
			replace(id, nil)
		}
	}
	return errors.Join(errs...)
}
