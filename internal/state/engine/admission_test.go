package engine_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func TestTenantThatGetsItsPlaceLateIsNotClearedOnARemainder(t *testing.T) {
	for name, makeRoom := range map[string]func(durable){
		"another tenant leaves": func(d durable) {
			d.after(lateWindow)
			d.sendAs("second", agenttest.Unsent(agenttest.LLM()).Spans(9, agenttest.Past)...)
			d.after(time.Second)
		},
		"the limit is raised": func(d durable) {
			d.settings.MaxTenants++
			d.crash()
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := startDurable(t, func(s *settings) { s.MaxTenants = 1 })
			d.sendAs("first", spansOf(1, agenttest.Run())...)
			d.expect(grace, cleared)
			cut := spansOf(2, silentFailure)
			d.sendAs("second", cut[:2]...)

			makeRoom(d)
			d.sendAs("second", cut[2:]...)
			d.sendAs("second", agenttest.Run().Spans(3, d.clock.Now())...)
			d.expect(grace, distrust, cleared)
		})
	}
}

func TestLateAdmissionOutlastsACompactionAndACrash(t *testing.T) {
	d := startDurable(t, func(s *settings) { s.MaxTenants = 1 })
	first := spansOf(1, agenttest.Run())
	d.sendAs("first", first...)
	d.expect(grace, cleared)
	cut := spansOf(2, silentFailure)
	d.sendAs("second", cut[:2]...)
	d.settings.MaxTenants++
	d.crash()
	d.sendAs("second", agenttest.Run().Spans(3, d.clock.Now())...)

	for range 10 {
		d.sendAs("first", slices.Repeat(first, 1000)...)
	}
	entries := len(d.contents())
	d.expect(grace, cleared)
	require.Less(t, len(d.contents()), entries, "the resends should have brought on a compaction")

	d.crash()
	d.sendAs("second", cut[2:]...)
	d.expect(grace, distrust)
}
