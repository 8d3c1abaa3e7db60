package resilience

import (
	"fmt"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/e2e/harness"
	"github.com/runfailure/runfailure/e2e/workload"
)

const sdkBatchSize = 512

// The runtime prints the live heap after each collection. A low GOGC makes those
// frequent, and stopping the world keeps new garbage out of the figure.
var traceHeap = map[string]string{"GODEBUG": "gctrace=1,gcstoptheworld=1", "GOGC": "30"}

var heapSizes = regexp.MustCompile(`\d+->\d+->(\d+) MB`)

func (r rig) peakLiveHeapMiB(t *testing.T) (peak int) {
	t.Helper()
	collections := heapSizes.FindAllStringSubmatch(r.collector.Log(), -1)
	require.Greater(t, len(collections), 10, "too few collections to show a peak")
	for _, sizes := range collections {
		live, err := strconv.Atoi(sizes[1])
		require.NoError(t, err)
		peak = max(peak, live)
	}
	return peak
}

// overload opens runs until there are ten times as many as the processor has held at once.
func (r rig) overload(t *testing.T, step int) (runs []workload.Run, held int) {
	t.Helper()
	for len(runs) == 0 || len(runs) < 10*held {
		require.Less(t, len(runs), 200*step, "the limit never bites: %d runs are open", held)
		more := workload.Runs(seed, uint64(1+len(runs)), step)
		r.Send(workload.Batches(workload.Heads(more), sdkBatchSize)...)
		runs, held = append(runs, more...), max(held, int(r.selfMetric(t, "open_runs")))
	}
	require.Positive(t, held)
	return runs, held
}

func (r rig) awaitAllJudged(t *testing.T) {
	t.Helper()
	harness.Eventually(t, func(t *assert.CollectT) {
		assert.Zero(t, r.selfMetric(t, "open_runs"))
		assert.Zero(t, r.selfMetric(t, "outbox_verdicts"))
	})
}

func TestTenTimesMoreOpenRunsThanFit(t *testing.T) {
	const limitMiB = 8
	for name, storage := range map[string][]string{"in memory": nil, "with storage": withStorage} {
		t.Run(name, func(t *testing.T) {
			r := startWithEnv(t, traceHeap, storage, with(fmt.Sprint("memory_limit_mib: ", limitMiB)))
			runs, held := r.overload(t, 500)
			r.Send(workload.Batches(workload.Tails(runs), sdkBatchSize)...)
			r.awaitAllJudged(t)
			lost := workload.RequireRightOrLost(t, runs, r.sink.Latest())
			peak := r.peakLiveHeapMiB(t)

			assert.Zero(t, workload.MissingSpans(runs, r.sink))
			assert.Empty(t, workload.FalseAllClears(runs, r.sink.Verdicts()))
			assert.Positive(t, r.selfMetric(t, "evictions"))

			bare := startWithEnv(t, traceHeap, []string{"service::pipelines::traces::processors: []"})
			bare.Send(workload.Batches(workload.Whole(runs[:2*held]), sdkBatchSize)...)
			baseline := bare.peakLiveHeapMiB(t)
			t.Logf("%d runs, %d held at once, %d evidence_lost; peak live heap %d MiB, %d MiB without the processor",
				len(runs), held, lost, peak, baseline)
			assert.LessOrEqual(t, float64(peak-baseline), 1.25*limitMiB)
			assert.Greater(t, float64(peak-baseline), 0.5*limitMiB, "most of the limit goes unused")
		})
	}
}
