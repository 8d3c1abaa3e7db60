package outbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/state/codec"
	"github.com/runfailure/runfailure/internal/wire"
)

// ParcelID names a parcel in the journal.
type ParcelID uint64

// Parcel is verdicts of one tenant. Each attempt sends exactly the same spans,
// whatever the pipeline did to the last copy.
type Parcel struct {
	ID       ParcelID
	Tenant   tenant.ID
	Verdicts int

	// Most parcels are sent at once, and need never be packed into data.
	fresh []wire.Verdict
	spans *ptrace.Traces
	// data is the spans as OTLP protobuf, compressed with S2.
	data []byte
	// counted is what the outbox has added to its bytes.
	counted int64
}

const parcelOverhead = 160

// Code writes or reads the parcel.
func (p *Parcel) Code(c *codec.Coder) {
	p.pack()
	codec.Number(c, &p.ID)
	codec.Text(c, &p.Tenant)
	codec.Number(c, &p.Verdicts)
	c.Blob(&p.data)
	// Or the parcel would keep the journal entry, or a trace's records, alive.
	p.Tenant = tenant.ID(strings.Clone(string(p.Tenant)))
}

func (p *Parcel) pack() {
	if p.data != nil || p.fresh == nil {
		return
	}
	p.spans = new(wire.Encode(p.fresh))
	// The protobuf marshaler has no error case. Were there one, send would report it.
	proto, _ := (&ptrace.ProtoMarshaler{}).MarshalTraces(*p.spans)
	p.data = slices.Clone(s2.Encode(nil, proto))
}

func (p *Parcel) send(ctx context.Context, next consumer.ConsumeTracesFunc) error {
	spans, err := p.unpack()
	if err != nil {
		return consumererror.NewPermanent(fmt.Errorf("reading stored verdicts: %w", err))
	}
	return next(p.Tenant.Context(ctx), spans)
}

func (p *Parcel) unpack() (ptrace.Traces, error) {
	if spans := p.spans; spans != nil {
		p.spans = nil
		return *spans, nil
	}
	if p.fresh != nil {
		return wire.Encode(p.fresh), nil
	}
	proto, err := s2.Decode(nil, p.data)
	if err != nil {
		return ptrace.Traces{}, err
	}
	return (&ptrace.ProtoUnmarshaler{}).UnmarshalTraces(proto)
}
