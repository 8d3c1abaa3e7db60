package engine_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
)

func (r *rig) consume(partition, offset int, spans ...ptrace.Span) {
	r.t.Helper()
	info := client.Info{Metadata: client.NewMetadata(map[string][]string{
		"kafka.topic": {"spans"}, "kafka.partition": {strconv.Itoa(partition)}, "kafka.offset": {strconv.Itoa(offset)},
	})}
	require.NoError(r.t, r.ConsumeTraces(client.NewContext(r.t.Context(), info), agenttest.Batch(spans...)))
}

const (
	cleared  = "clean/clean root 1"
	distrust = "unknown/evidence_lost root 1"
)

func TestOffsetsShowWhetherARunWasReadWhole(t *testing.T) {
	for name, tc := range map[string]struct {
		offsets []int
		want    string
	}{
		"from the start":        {[]int{0, 1, 2}, cleared},
		"delivered again":       {[]int{0, 1, 2, 1, 2}, cleared},
		"taken over":            {[]int{7}, distrust},
		"given away and back":   {[]int{0, 1, 5}, distrust},
		"read on after the gap": {[]int{0, 5, 6, 7}, distrust},
	} {
		t.Run(name, func(t *testing.T) {
			r := startRig(t)
			last := len(tc.offsets) - 1
			for _, offset := range tc.offsets[:last] {
				r.consume(0, offset)
			}
			r.consume(0, tc.offsets[last], spansOf(1, silentFailure)[2:]...)
			r.expect(grace, tc.want)
		})
	}
}

func TestRebalanceSparesOtherPartitionsLaterRunsAndFailures(t *testing.T) {
	r := startRig(t)
	r.consume(0, 7, spansOf(1, silentFailure)[2:]...)
	r.expect(grace, distrust)
	assert.Contains(t, r.last().Hint, "group_instance_id")

	r.consume(1, 0, spansOf(2, agenttest.Run())...)
	r.consume(0, 8, agenttest.Run().Spans(3, r.clock.Now())...)
	r.consume(0, 9, spansOf(4, silentFailure)...)
	r.expect(grace, cleared, cleared, "failed/unresolved_action root 1")
}

func TestOffsetsOutlastACrashAndACompaction(t *testing.T) {
	d := startDurable(t)
	d.consume(0, 0, spansOf(1, agenttest.Plain("GET /"))...)
	d.consume(1, 7, spansOf(2, silentFailure)[2:]...)
	d.crash()
	d.consume(0, 1, spansOf(3, agenttest.Run())...)
	d.expect(grace, cleared, distrust)

	d.disk.full = true
	d.consume(0, 2)
	d.disk.full = false
	d.after(time.Minute) // compacts, to make up for the failed write
	d.crash()
	d.consume(0, 3, spansOf(4, agenttest.Run())...)
	d.consume(1, 8, spansOf(5, silentFailure)[2:]...)
	d.expect(grace, cleared, distrust)
}
