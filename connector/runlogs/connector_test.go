package runlogs

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/connector/connectortest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/connector/runlogs/internal/metadata"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

var now = time.Unix(1_800_000_000, 0).UTC()

// delivery is a log record that the next component accepted.
type delivery struct {
	plog.LogRecord
	resource pcommon.Resource
	tenant   []string
}

type fixture struct {
	*logsConnector
	t        *testing.T
	accepted []delivery
	// refusals are the next component's answers, by the value of x-tenant.
	refusals map[string]error
}

func newFixture(t *testing.T, verdicts ...string) *fixture {
	t.Helper()
	f := &fixture{t: t}
	next, err := consumer.NewLogs(f.accept)
	require.NoError(t, err)
	f.logsConnector, err = newConnector(connectortest.NewNopSettings(metadata.Type), &Config{Verdicts: verdicts}, next, clockwork.NewFakeClockAt(now))
	require.NoError(t, err)
	return f
}

func (f *fixture) accept(ctx context.Context, logs plog.Logs) error {
	tenant := client.FromContext(ctx).Metadata.Get("x-tenant")
	if len(tenant) > 0 && f.refusals[tenant[0]] != nil {
		return f.refusals[tenant[0]]
	}
	assert.Positive(f.t, logs.LogRecordCount(), "an empty request")
	for _, resource := range logs.ResourceLogs().All() {
		for _, record := range resource.ScopeLogs().At(0).LogRecords().All() {
			f.accepted = append(f.accepted, delivery{record, resource.Resource(), tenant})
		}
	}
	return nil
}

func (f *fixture) send(verdicts ...wire.Verdict) error {
	traces := wire.Encode(verdicts)
	traces.MarkReadOnly()
	return f.ConsumeTraces(f.t.Context(), traces)
}

func (f *fixture) bodies() (bodies []string) {
	for _, record := range f.accepted {
		bodies = append(bodies, record.Body().Str())
	}
	return bodies
}

// verdict is the first verdict of run number n. Its summary is its verdict.
func verdict(n uint64, word vocab.Verdict) wire.Verdict {
	v := wire.Verdict{ID: agenttest.SpanID(1)}
	v.Report = report.Report{Verdict: word, Revision: 1, Summary: word.String()}
	v.Report.Run.TraceID = agenttest.TraceID(n)
	v.Report.Run.ID = v.Report.Run.TraceID.String()
	return v
}

// revise gives the run another verdict, and takes back the one before.
func revise(earlier wire.Verdict, word vocab.Verdict) wire.Verdict {
	v := earlier
	v.Report.Verdict, v.Report.Reason, v.Report.Summary = word, "", word.String()
	v.Report.Revision++
	v.ID = agenttest.SpanID(uint64(v.Report.Revision))
	v.Tallies = []report.Tally{
		{Series: report.Series{Metric: vocab.MetricRuns, Verdict: earlier.Report.Verdict, Reason: earlier.Report.Reason}, Count: -1},
		{Series: report.Series{Metric: vocab.MetricRuns, Verdict: word}, Count: 1},
	}
	return v
}

func ofTenant(name string, v wire.Verdict) wire.Verdict {
	v.Report.Tenant = "x-tenant=" + name
	return v
}

func TestRecord(t *testing.T) {
	f, v := newFixture(t), verdict(1, vocab.VerdictFailed)
	v.Report.Summary, v.Report.Attributes = "pay failed", map[string]string{"customer.id": "c-7"}
	resource := pcommon.NewMap()
	resource.PutStr("service.name", "shop")
	v.Parent.Resource, v.Parent.Flags = wire.Pack(resource), 0x101
	require.NoError(t, f.send(v))

	require.Len(t, f.accepted, 1)
	record := f.accepted[0]
	assert.Equal(t, "runfailure.verdict", record.EventName())
	assert.Equal(t, "pay failed", record.Body().Str())
	assert.EqualValues(t, agenttest.TraceID(1), record.TraceID())
	assert.EqualValues(t, v.ID, record.SpanID())
	assert.EqualValues(t, 1, record.Flags())
	assert.Equal(t, now, record.Timestamp().AsTime())
	assert.Equal(t, resource.AsRaw(), record.resource.Attributes().AsRaw())
	assert.Subset(t, record.Attributes().AsRaw(), map[string]any{
		"runfailure.verdict": "failed", "runfailure.run.id": v.Report.Run.ID, "runfailure.revision": int64(1), "customer.id": "c-7",
	})
}

func TestSeverity(t *testing.T) {
	for word, want := range map[vocab.Verdict]plog.SeverityNumber{
		vocab.VerdictFailed:    plog.SeverityNumberError,
		vocab.VerdictUnknown:   plog.SeverityNumberWarn,
		vocab.VerdictDegraded:  plog.SeverityNumberWarn,
		"from_a_newer_release": plog.SeverityNumberWarn,
		vocab.VerdictRecovered: plog.SeverityNumberInfo,
		vocab.VerdictClean:     plog.SeverityNumberInfo,
	} {
		f := newFixture(t)
		require.NoError(t, f.send(verdict(1, word)))
		assert.Equal(t, want, f.accepted[0].SeverityNumber(), word)
	}
}

func TestOnlyListedVerdictsAndTheirRevisionsAreSent(t *testing.T) {
	failed := verdict(1, vocab.VerdictFailed)
	failed.Report.Reason = vocab.ReasonUnresolvedAction
	recovered := revise(failed, vocab.VerdictRecovered)
	waiting := verdict(2, vocab.VerdictWaiting)
	for _, listed := range []string{"failed", "unresolved_action"} {
		f := newFixture(t, listed)
		require.NoError(t, f.send(failed, waiting, revise(waiting, vocab.VerdictClean)))
		require.NoError(t, f.send(recovered))
		require.NoError(t, f.send(revise(recovered, vocab.VerdictDegraded)))
		assert.Equal(t, []string{"failed", "recovered"}, f.bodies(), listed)
	}

	restarted := newFixture(t, "failed")
	require.NoError(t, restarted.send(recovered))
	assert.Equal(t, []string{"recovered"}, restarted.bodies())
}

func TestOtherSpansAreIgnored(t *testing.T) {
	f := newFixture(t)
	spans := agenttest.Run(agenttest.FailedWrite("a"), agenttest.Plain("verdict failed")).Spans(1, agenttest.Past)
	require.NoError(t, f.ConsumeTraces(t.Context(), agenttest.Batch(spans...)))
	assert.Empty(t, f.accepted)
}

func TestAnUnreadableVerdictIsSent(t *testing.T) {
	f, span := newFixture(t, "failed"), ptrace.NewSpan()
	span.SetName("verdict failed")
	span.Attributes().PutInt(wire.AttrVerdict, 3)
	require.NoError(t, f.ConsumeTraces(t.Context(), agenttest.Batch(span)))
	require.Len(t, f.accepted, 1)
	assert.Equal(t, plog.SeverityNumberWarn, f.accepted[0].SeverityNumber())
}

func TestEachTenantGetsEachVerdictOnceThroughARefusal(t *testing.T) {
	f := newFixture(t)
	acme, globex := ofTenant("acme", verdict(1, vocab.VerdictFailed)), ofTenant("globex", verdict(1, vocab.VerdictClean))
	f.refusals = map[string]error{"globex": errors.New("the queue is full")}
	require.ErrorContains(t, f.send(acme, globex, acme), "the queue is full")
	f.refusals = nil
	require.NoError(t, f.send(acme, globex))
	require.NoError(t, f.send(acme, globex))

	require.Equal(t, []string{"failed", "clean"}, f.bodies())
	assert.Equal(t, []string{"acme"}, f.accepted[0].tenant)
	assert.Equal(t, []string{"globex"}, f.accepted[1].tenant)
}

func TestAFinalRefusalDoesNotEndOtherRetries(t *testing.T) {
	f := newFixture(t)
	f.refusals = map[string]error{"acme": consumererror.NewPermanent(errors.New("bad request")), "globex": errors.New("the queue is full")}
	err := f.send(ofTenant("acme", verdict(1, vocab.VerdictFailed)), ofTenant("globex", verdict(2, vocab.VerdictFailed)))
	require.Error(t, err)
	assert.False(t, consumererror.IsPermanent(err))
}

func TestAMisspeltVerdictIsRefused(t *testing.T) {
	require.NoError(t, (&Config{Verdicts: []string{"failed", "llm_error"}}).Validate())
	require.ErrorContains(t, (&Config{Verdicts: []string{"faild"}}).Validate(), `verdicts: "faild" is neither`)
}
