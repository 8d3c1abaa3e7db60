package engine_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/vocab"
	. "github.com/runfailure/runfailure/internal/testutil/agenttest"
)

// Each sender has a worker's trace, which upkeep repacks and answers for while its spans come.
func TestSpansThatComeDuringUpkeepAreJudgedAndStoredOnce(t *testing.T) {
	const senders, jobs = 4, 60
	d := startDurable(t, longMemory)
	var sending sync.WaitGroup
	for sender := range uint64(senders) {
		all := make([]Step, jobs)
		for i := range all {
			name := fmt.Sprint(sender, "-", i)
			all[i] = named(name, chat(Run(FailedWrite("a"), checkpoint(name))))
		}
		spans, random := spansOf(sender, Unsent(all...)), rand.New(rand.NewPCG(sender, 3))
		sending.Go(func() {
			for i, span := range spans {
				assert.NoError(t, d.ConsumeTraces(t.Context(), Batch(span, spans[random.IntN(i+1)])))
			}
		})
	}
	sent := make(chan struct{})
	go func() { sending.Wait(); close(sent) }()
	for done := false; !done; {
		select {
		case <-sent:
			done = true
		default:
			d.after(2 * time.Second)
		}
	}
	d.crash()
	d.after(idleTimeout)

	stored := d.stored()
	for sender := range senders {
		for i := range jobs {
			require.Equal(t, vocab.VerdictFailed, stored[fmt.Sprint(sender, "-", i)])
		}
	}
	var runs, calls int64
	for series, count := range d.totals() {
		switch series.Metric {
		case vocab.MetricRuns:
			runs += count
		case vocab.MetricToolCalls:
			calls += count
		default:
		}
	}
	assert.EqualValues(t, senders*jobs, runs)
	assert.EqualValues(t, senders*jobs, calls)
}
