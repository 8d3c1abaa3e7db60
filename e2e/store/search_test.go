package store_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/testutil/agenttest"
	"github.com/runfailure/runfailure/internal/wire"
)

func TestSearchFindsARunInProgress(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	trace := s.send(1, agenttest.Unsent(agenttest.LLM().With(wire.AttrRunID, "Nightly-7")))
	b.open(s.URL)
	for _, text := range []string{"Nightly-7", " nightly-7 ", trace} {
		assert.Equal(t, 202, b.search(text), text)
	}
	b.search("night")
	assert.Equal(t, "Nightly-7 no verdict yet", b.text(".message li"))
}

func TestSearchForgivesSpacesAndCapitalsAndSaysWhenItCuts(t *testing.T) {
	s, b := startStore(t), startBrowser(t)
	var scripts []agenttest.Step
	for i := range 25 {
		scripts = append(scripts, fine.With(wire.AttrRunID, fmt.Sprintf("job-%02d", i)))
	}
	s.judge(versioned("1", 0xab, agenttest.Past, scripts...))
	b.open(s.URL)
	for _, text := range []string{" job-00 ", "JOB-00", strings.ToUpper(agenttest.TraceID(0xab).String()) + " "} {
		require.Equal(t, 200, b.search(text), text)
		assert.Equal(t, "job-00", b.all(".ids .id")[0])
	}
	b.search("Job-")
	assert.Len(t, b.all(".message li"), 20)
	assert.Contains(t, b.text(".message"), "More than 20 match")
	b.search("job-2")
	assert.NotContains(t, b.text(".message"), "More than")
}

func TestARunOfSeveralTracesIsFoundAndLinkedByEach(t *testing.T) {
	s, b := startStore(t, "processors::run_failure::max_trajectory: 1"), startBrowser(t)
	var traces []string
	all := agenttest.Batch()
	for i, step := range []agenttest.Step{lookUp, agenttest.FailedWrite("a.txt"), agenttest.Write("a.txt"), agenttest.FailedWrite("b.txt"), lookUp} {
		spans := agenttest.Run(step).With(wire.AttrRunID, "job").Spans(uint64(i+1), agenttest.Past.Add(time.Duration(i)*time.Minute))
		agenttest.Batch(spans...).ResourceSpans().MoveAndAppendTo(all.ResourceSpans())
		traces = append(traces, agenttest.TraceID(uint64(i+1)).String())
	}
	s.sender.Send(all)
	s.verdict("job")

	b.open(s.URL)
	for _, trace := range traces {
		require.Equal(t, 200, b.search(trace))
		assert.Equal(t, "job", b.all(".ids .id")[0])
	}
	in := func(trace int) string {
		return "http://127.0.0.1:1/trace/" + traces[trace] + "?uiFind=" + agenttest.SpanID(3).String()
	}
	assert.Equal(t, in(3), evaluate[string](b, `trace.href`))
	assert.Equal(t, []string{in(3), in(1), in(2)}, evaluate[[]string](b, `[...failures.querySelectorAll(".span a")].map(a => a.href)`))
	assert.Contains(t, b.text("#failures"), "redone by write_file at 2 min 1 s", "the redo is past max_trajectory")
	assert.Equal(t, "at 3 min 1 s | at 1 min 1 s", b.text("#failures time"))
}
