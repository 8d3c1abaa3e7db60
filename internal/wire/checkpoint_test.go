package wire

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/testutil/filltest"
)

func TestCheckpointSurvivesItsSpanAndIsNoVerdict(t *testing.T) {
	want := filltest.Filled[report.Checkpoint]()
	want.Verdict = vocab.VerdictFailed
	span := encodeOne(Verdict{Report: want.Report, Answer: &want.Answer})
	require.True(t, IsCheckpoint(span))
	assert.False(t, IsVerdict(span))
	assert.Equal(t, "checkpoint failed", span.Name())
	assert.Equal(t, ptrace.StatusCodeUnset, span.Status().Code())
	for key := range span.Attributes().All() {
		assert.Equal(t, strings.HasPrefix(key, Prefix), strings.HasPrefix(key, checkpointPrefix), key)
	}

	got, err := DecodeCheckpoint(span)
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.True(t, IsCheckpoint(span), "decoding leaves the span as it is")
}

// To copy attributes into a pcommon.Map takes time in the square of their number.
func TestDecodingACheckpointCopiesNoAttribute(t *testing.T) {
	c := filltest.Filled[report.Checkpoint]()
	span := encodeOne(Verdict{Report: c.Report, Answer: &c.Answer})
	allocations := func() float64 {
		return testing.AllocsPerRun(5, func() {
			_, err := DecodeCheckpoint(span)
			require.NoError(t, err)
		})
	}
	before := allocations()
	for i := range 1000 {
		span.Attributes().PutInt(fmt.Sprint(checkpointPrefix, "unknown.", i), 1)
	}
	assert.Less(t, allocations(), before+100)
}
