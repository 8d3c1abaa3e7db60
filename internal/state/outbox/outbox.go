// Package outbox holds verdict spans until the pipeline has taken them.
package outbox

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"

	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/wire"
)

// Outbox is a queue of parcels. Only Verdicts and Bytes are safe for concurrent use.
type Outbox struct {
	maxBytes        int64
	parcels         []*Parcel
	lastID          ParcelID
	verdicts, bytes atomic.Int64
}

// New returns an outbox that is full at maxBytes.
func New(maxBytes int64) *Outbox { return &Outbox{maxBytes: maxBytes} }

// Verdicts is the number that wait for delivery.
func (o *Outbox) Verdicts() int64 { return o.verdicts.Load() }

// Bytes is the heap that they hold.
func (o *Outbox) Bytes() int64 { return o.bytes.Load() }

// Full reports whether the caller should leave further runs open for now.
func (o *Outbox) Full() bool { return o.Bytes() >= o.maxBytes }

// Parcels lists what waits for delivery.
func (o *Outbox) Parcels() []*Parcel { return o.parcels }

// maxParcelBytes keeps a request of verdicts within a Kafka message of 1 MB.
const maxParcelBytes = 640 << 10

// Add queues verdicts in parcels of one tenant each, and returns those. It needs the slice until
// the next Deliver or Shelve, and reorders it.
func (o *Outbox) Add(verdicts []wire.Verdict) []*Parcel {
	byTenant := func(a, b wire.Verdict) int { return strings.Compare(a.Report.Tenant, b.Report.Tenant) }
	if !slices.IsSortedFunc(verdicts, byTenant) {
		slices.SortStableFunc(verdicts, byTenant)
	}
	var added []*Parcel
	for len(verdicts) > 0 {
		owner, n, size := verdicts[0].Report.Tenant, 1, verdicts[0].Size()
		for ; n < len(verdicts) && verdicts[n].Report.Tenant == owner; n++ {
			if size += verdicts[n].Size(); size > maxParcelBytes {
				break
			}
		}
		parcel := &Parcel{ID: o.lastID + 1, Tenant: tenant.ID(owner), Verdicts: n, fresh: verdicts[:n]}
		o.Restore(parcel)
		added, verdicts = append(added, parcel), verdicts[n:]
	}
	return added
}

// Restore queues a parcel, unless it is there already.
func (o *Outbox) Restore(parcel *Parcel) {
	if parcel.ID <= o.lastID && slices.ContainsFunc(o.parcels, func(p *Parcel) bool { return p.ID == parcel.ID }) {
		return
	}
	o.parcels, o.lastID = append(o.parcels, parcel), max(o.lastID, parcel.ID)
	o.verdicts.Add(int64(parcel.Verdicts))
}

// Remove takes parcels out of the queue.
func (o *Outbox) Remove(ids ...ParcelID) {
	o.parcels = slices.DeleteFunc(o.parcels, func(p *Parcel) bool {
		if !slices.Contains(ids, p.ID) {
			return false
		}
		o.verdicts.Add(-int64(p.Verdicts))
		o.bytes.Add(-p.counted)
		return true
	})
}

// Shelve packs what is left in the queue, and counts its memory. Call it when delivery is put off.
func (o *Outbox) Shelve() {
	for _, parcel := range o.parcels {
		if parcel.counted == 0 {
			parcel.pack()
			parcel.fresh, parcel.spans, parcel.counted = nil, nil, int64(cap(parcel.data))+parcelOverhead
			o.bytes.Add(parcel.counted)
		}
	}
}

// Receipt is the outcome of one round of delivery.
type Receipt struct {
	// Done lists the parcels that have left the queue.
	Done []ParcelID
	// Dropped counts the verdicts that the pipeline refused for good, and Rejection says why.
	Dropped   int
	Rejection error
	// Refusal is why parcels are still queued.
	Refusal error
}

// Deliver offers each tenant's parcels in order, with its client metadata. One
// tenant's refusal does not hold up another.
func (o *Outbox) Deliver(ctx context.Context, next consumer.ConsumeTracesFunc) Receipt {
	var receipt Receipt
	refused := map[tenant.ID]bool{}
	for _, parcel := range o.parcels {
		if refused[parcel.Tenant] {
			continue
		}
		switch err := parcel.send(ctx, next); {
		case consumererror.IsPermanent(err):
			receipt.Dropped, receipt.Rejection = receipt.Dropped+parcel.Verdicts, err
		case err != nil:
			refused[parcel.Tenant], receipt.Refusal = true, err
			continue
		}
		receipt.Done = append(receipt.Done, parcel.ID)
	}
	o.Remove(receipt.Done...)
	o.Shelve()
	return receipt
}

// Discard empties the queue, and returns how many verdicts it held.
func (o *Outbox) Discard() int {
	o.parcels = nil
	o.bytes.Store(0)
	return int(o.verdicts.Swap(0))
}
