package runreport

import (
	"errors"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/show/render"
)

// rememberedRuns bounds the ledger. A revision of a run that has dropped out of
// it is still printed, but counts as another run.
const rememberedRuns = 100_000

// ledger remembers the report that holds for each recent run, so that each counts once.
type ledger struct {
	runs *simplelru.LRU[xxh3.Uint128, entry]
}

type entry struct {
	standing report.Standing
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

// enter prints a report if it holds, and withdraws those that it replaces.
func (l *ledger) enter(r *report.Report, printer render.Printer) error {
	var errs []error
	wins := func(id string, claim report.Standing) bool {
		held, ok := l.runs.Peek(runKey(r.Tenant, id))
		return !ok || claim.Replaces(held.standing)
	}
	replace := func(id string, next entry) {
		key := runKey(r.Tenant, id)
		if held, _ := l.runs.Peek(key); held.withdraw != nil {
			errs = append(errs, held.withdraw())
		}
		l.runs.Add(key, next)
	}
	claim := r.Standing()
	if wins(r.Run.ID, claim) {
		withdraw, err := printer.Print(r)
		if err != nil {
			return err
		}
		replace(r.Run.ID, entry{claim, withdraw})
	}
	claim = claim.OverSuperseded()
	for _, id := range r.Supersedes {
		if id != r.Run.ID && wins(id, claim) {
			replace(id, entry{standing: claim})
		}
	}
	return errors.Join(errs...)
}
