// Package gaps knows when this collector may have missed spans: before it started, while its
// journal was damaged, while another had a Kafka partition, and while a tenant had no place.
// It is safe for concurrent use, but for BlindSpots, which are set before the first span.
package gaps

import (
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Gaps is all that is known of missed spans. Its times are by the wall clock, and zero means never.
type Gaps struct {
	BlindSpots BlindSpots
	Partitions Partitions
	Tenants    Tenants
}

// BlindSpots are the times before which any span may have been missed.
type BlindSpots struct {
	// Started is when the collector began with no stored state.
	Started record.Time
	// Damaged is when it last began with a journal that had lost something.
	Damaged record.Time
}

// New returns Gaps that know of none.
func New(maxTenants int) *Gaps {
	return &Gaps{Partitions: Partitions{of: map[Partition]Position{}}, Tenants: Tenants{limit: maxTenants}}
}

// Horizon is the gaps that bear on one request.
type Horizon struct {
	BlindSpots
	// Skipped is that of the request's partition, and TurnedAway when its tenant may last have been refused.
	Skipped, TurnedAway record.Time
}

// Horizon is that of an admitted tenant's request.
func (g *Gaps) Horizon(owner tenant.ID, from Position) Horizon {
	return Horizon{g.BlindSpots, from.Skipped, g.Tenants.unreadBefore(owner)}
}

// Loss says why the spans before this one, or below it, may have been missed.
func (h *Horizon) Loss(r *record.Record) vocab.Loss {
	switch {
	case r.Start < h.TurnedAway:
		return vocab.LossTenants
	case r.Start < h.Damaged:
		return vocab.LossJournal
	case r.Start < h.Skipped:
		return vocab.LossRebalance
	// A span that had ended by then is a backfill, which comes whole.
	case r.Start < h.Started && h.Started < r.End:
		return vocab.LossRestart
	default:
		return vocab.LossNone
	}
}
