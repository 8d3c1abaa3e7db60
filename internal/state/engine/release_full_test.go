package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/classify"
	"github.com/runfailure/runfailure/internal/read/intake"
	"github.com/runfailure/runfailure/internal/state/tracker"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// The "full" fixtures have every operation, and every optional field of a trace's state.
// Package codec has a fixture with every field of a record.
var (
	afterDamage = rigStart.Add(time.Minute)
	refund      = Tool("refund", `{"order":"o1","note":"n"}`, "")

	fullSuspect = silentFailure.Spans(1, Past)
	fullEvicted = chat(Agent(chat(LLM()), FailedWrite("a"), PausedWrite("b"))).Spans(2, afterDamage)
	fullOpen    = Run(
		Tool("apply_patch", `{"input":"*** Begin Patch\n*** Update File: a.go\n@@\n*** Update File: b.go\n@@"}`, "").Failed("no match"),
		Tool("bash", `{"command":"pytest -k fast tests/a.py"}`, "Exit code: 1"), refund,
		Write("a.go"), Write("b.go"), Tool("bash", `{"command":"pytest tests"}`, "Exit code: 0"), refund,
	).With("runfailure.run.id", "job").With("team", "billing").Spans(3, afterDamage)
	fullOverLimit = Run(slices.Repeat([]Step{Write("a")}, 70)...).Spans(4, afterDamage)
	fullInherited = Run(Write("a")).Spans(5, afterDamage)
	fullUnread    = silentFailure.Spans(6, afterDamage)
)

func fullRig(t *testing.T) durable {
	t.Helper()
	d := durable{newRig(t, func(s *settings) { s.MaxCallsPerRun, s.MaxTenants = 20, 2 }), newDisk(t)}
	d.reading = intake.Settings{CopyAttributes: []string{"team"}, Classify: classify.Settings{
		Excerpts: true, Tools: []classify.Rule{{Name: "refund", Once: true, Target: []string{"order"}, Group: "money", Effect: vocab.EffectWrite}},
	}}
	return d
}

func writeFullJournal(t *testing.T) durable {
	t.Helper()
	d := fullRig(t)
	d.settings.MaxTenants = 1
	d.crash()
	d.send(fullSuspect[:1]...)
	d.send(fullSuspect[1:2]...)
	require.NoError(t, d.disk.Batch(t.Context(), storage.DeleteOperation("entry/0000000000000001")))
	d.crash()
	d.after(time.Hour)

	d.send(fullEvicted...)
	d.after(grace)
	d.settings.MaxMemory = 64 << 10
	d.crash()
	d.after(0)
	for trace := uint64(10); d.evictions[tracker.EvictionWaiting] == 0; trace++ {
		require.Less(t, trace, uint64(100))
		d.send(Unsent(LLM()).Spans(trace, afterDamage)...)
	}
	d.sendAs("late", fullUnread[:2]...)
	d.settings.MaxMemory, d.settings.MaxTenants = 1<<20, 2
	d.crash()
	d.sendAs("late", Unsent(LLM()).Spans(7, d.clock.Now())...)
	d.send(fullOverLimit[:70]...)
	d.consume(0, 7, fullInherited[:1]...)
	d.after(idleTimeout)

	// A failed write brings on a compaction.
	d.disk.full = true
	d.send(fullOpen[:4]...)
	d.disk.full = false
	d.after(time.Minute)
	require.Zero(t, d.journalErrors)

	d.send(Run().Spans(8, afterDamage)...)
	d.after(grace)
	d.after(lateWindow)
	d.downstream = refuse
	require.ErrorIs(t, d.ConsumeTraces(t.Context(), Batch(Run().Spans(9, afterDamage)...)), errBusy)
	d.after(time.Minute)
	return d
}

func continueFullJournal(t *testing.T, d durable) {
	t.Helper()
	assert.Equal(t, []string{"clean/clean root 1"}, d.after(0), "the verdict that was refused")
	d.expect(grace)

	d.send(fullOpen[4:]...)
	d.expect(grace, "failed/duplicate_write root 1")
	assert.Equal(t, int64(2), d.last().Failures.Redone)
	assert.Equal(t, "no match", d.last().Evidence[1].Message)

	lost := func(revision string, send func(...ptrace.Span), rest []ptrace.Span) {
		t.Helper()
		send(rest...)
		d.expect(grace, "unknown/evidence_lost root "+revision)
	}
	// Version 2 has this run only among the forgotten, without its revision.
	d.send(fullSuspect[2:]...)
	require.Len(t, d.after(grace), 1)
	assert.Equal(t, vocab.ReasonEvidenceLost, d.last().Reason)
	lost("2", d.send, fullOverLimit[70:])
	lost("2", d.send, fullInherited[1:])
	lost("1", func(spans ...ptrace.Span) { d.sendAs("late", spans...) }, fullUnread[2:])
	d.send(chat(Agent(Write("b"), LLM())).Spans(100, d.clock.Now())...)
	require.Len(t, d.after(grace), 1)
	assert.Equal(t, vocab.ReasonEvidenceLost, d.last().Reason, "the resume of the evicted pause")

	d.consume(0, 8, Run().Spans(101, d.clock.Now().Add(-time.Minute))...)
	d.expect(grace, cleared)
}
