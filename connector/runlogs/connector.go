package runlogs

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/connector"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"

	"github.com/runfailure/runfailure/connector/internal/seen"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/wire"
)

type logsConnector struct {
	component.StartFunc
	component.ShutdownFunc

	listed  report.Selection
	next    consumer.Logs
	clock   clockwork.Clock
	logger  *zap.Logger
	version string

	// mu guards sent. It is never held during an export.
	mu   sync.Mutex
	sent *seen.Set
}

func newConnector(set connector.Settings, config *Config, next consumer.Logs, clock clockwork.Clock) (*logsConnector, error) {
	listed, err := report.ParseSelection(config.Verdicts)
	if err != nil {
		return nil, err
	}
	return &logsConnector{
		listed: listed, next: next, clock: clock, logger: set.Logger, version: set.BuildInfo.Version,
		sent: seen.NewSet(seen.Remembered),
	}, nil
}

func (*logsConnector) Capabilities() consumer.Capabilities {
	return consumer.Capabilities{MutatesData: false}
}

// ConsumeTraces passes a refusal on, so that the verdicts come again. Those
// that were accepted are not sent twice.
func (c *logsConnector) ConsumeTraces(ctx context.Context, traces ptrace.Traces) error {
	var errs []error
	for id, b := range c.collect(traces) {
		switch err := c.next.ConsumeLogs(id.Context(ctx), b.logs); {
		case consumererror.IsPermanent(err):
			// Passed on, it would also end the retries that the other exporters ask for.
			c.logger.Error("Log records of verdicts were refused for good", zap.Int("records", len(b.verdicts)), zap.Error(err))
		case err != nil:
			errs = append(errs, err)
		default:
			c.markSent(b.verdicts)
		}
	}
	return errors.Join(errs...)
}

// collect makes a batch for each tenant that has something to send.
func (c *logsConnector) collect(traces ptrace.Traces) map[tenant.ID]*batch {
	batches := map[tenant.ID]*batch{}
	for resource, span := range wire.VerdictSpans(traces) {
		r, err := wire.DecodeReport(span)
		if err != nil {
			c.logger.Warn("A verdict span cannot be read, and is sent whatever its verdict; does an earlier processor rewrite runfailure.* attributes?",
				zap.Stringer("trace_id", span.TraceID()), zap.Error(err))
		} else if !c.wants(&r, span) {
			continue
		}
		id := seen.Verdict{Tenant: r.Tenant, Trace: span.TraceID(), Span: span.SpanID()}
		if c.wasSent(id) {
			continue
		}
		b, ok := batches[tenant.ID(r.Tenant)]
		if !ok {
			b = newBatch(c.version)
			batches[tenant.ID(r.Tenant)] = b
		}
		b.add(id, resource, span, &r, c.clock.Now())
	}
	return batches
}

// wants reports whether a verdict is listed, or revises one that was. The span
// says what it takes back, so that needs no memory of the run.
func (c *logsConnector) wants(r *report.Report, span ptrace.Span) bool {
	if c.listed.Empty() || c.listed.Matches(r) {
		return true
	}
	if r.Revision <= 1 {
		return false
	}
	var tallies wire.Tallies
	if tallies.Decode(span) != nil {
		return true
	}
	return slices.ContainsFunc(tallies.Entries, func(e wire.TallyEntry) bool {
		return e.Series.Metric == vocab.MetricRuns && e.Count < 0 &&
			c.listed.Matches(&report.Report{Verdict: e.Series.Verdict, Reason: e.Series.Reason})
	})
}

func (c *logsConnector) wasSent(id seen.Verdict) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.sent.Has(id)
}

func (c *logsConnector) markSent(ids map[seen.Verdict]bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id := range ids {
		c.sent.Add(id)
	}
}
