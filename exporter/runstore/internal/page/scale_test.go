package page

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// BenchmarkScale reports how much slower each page is with 1,000,000 runs than
// with 100,000. It asks the two stores in turn, so that other load hits both alike.
func BenchmarkScale(b *testing.B) {
	const few, many = 100_000, 1_000_000
	small, large := fill(b, few), fill(b, many)
	file, err := os.Stat(large.Path)
	require.NoError(b, err)
	fixed := func(link string) func() string { return func() string { return link } }
	for _, page := range []struct {
		name string
		link func() string
	}{
		{"run", func() string { return runLink(runID(rand.IntN(few))) }},
		{"list", fixed(listPath)},
		{"list_failed", fixed("?verdict=failed")},
		{"list_24h", fixed("?since=24h")},
		{"list_agent_and_tool", fixed("?agent=agent-3&tool=tool-3")},
		{"list_no_match", fixed("?agent=agent-3&service=service-0")},
		{"list_attribute", fixed("?attr.customer=7")},
		{"tools", fixed(toolsPath)},
		{"problems", fixed(problemsPath)},
		{"problems_24h", fixed(problemsPath + "?since=24h")},
		{"problem", fixed(place{}.Problem(failedRun("", 3, 3).Problems[0]).With())},
	} {
		b.Run(page.name, func(b *testing.B) {
			var smallTimes, largeTimes []float64
			for b.Loop() {
				smallTimes = append(smallTimes, small.milliseconds(page.link()))
				largeTimes = append(largeTimes, large.milliseconds(page.link()))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(smallTimes), "ms/100k")
			b.ReportMetric(median(largeTimes), "ms/1M")
			b.ReportMetric(median(largeTimes)/median(smallTimes), "ratio")
			b.ReportMetric(float64(file.Size())/many, "disk-B/run")
		})
	}
}

func (s site) milliseconds(link string) float64 {
	start := time.Now()
	s.source(200, link)
	return time.Since(start).Seconds() * 1000
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func runID(i int) string { return sample.Trace(fmt.Sprint(i)).String() }

// fill spreads runs evenly over the last seven days, with a version a day and 100 runs a customer.
func fill(b *testing.B, runs int) site {
	b.Helper()
	const week, batch = 7 * 24 * time.Hour, 20_000
	s, random := serve(b), rand.New(rand.NewPCG(1, 2))
	entries := make([]database.Entry, batch)
	for i := range runs {
		r := randomRun(random, runID(i))
		r.Run.Start = sample.Now.Add(-time.Minute - week/time.Duration(runs)*time.Duration(runs-i))
		r.Run.Version, r.Attributes = fmt.Sprint(7*i/runs), map[string]string{"customer": fmt.Sprint(i % (runs / 100))}
		var err error
		entries[i%batch], err = database.NewEntry(r)
		require.NoError(b, err)
		if i%batch == batch-1 {
			_, err = s.DB.Put(b.Context(), sample.Now, entries)
			require.NoError(b, err)
		}
	}
	return s
}

// randomRun is of one of 20 agents, which have 4 tools each.
func randomRun(random *rand.Rand, id string) report.Report {
	agent := random.IntN(20)
	r := failedRun(id, agent, agent+random.IntN(4))
	percent := random.IntN(100)
	if percent < 8 {
		return r
	}
	other := sample.Clean(id)
	other.Run = r.Run
	switch {
	case percent < 20:
		other.Verdict, other.Reason, other.Evidence, other.Failures.Tools = vocab.VerdictRecovered, vocab.ReasonRedone, r.Evidence, r.Failures.Tools
	case percent < 25:
		other.Verdict, other.Reason = vocab.VerdictUnknown, vocab.ReasonNeverEnded
	}
	return other
}

func failedRun(id string, agent, tool int) report.Report {
	r := sample.Failed(id, fmt.Sprint("tool-", tool))
	r.Run.Agent, r.Run.Service = fmt.Sprint("agent-", agent), fmt.Sprint("service-", agent%5)
	r.Problems, r.ProblemDetails = nil, nil
	problem.Infer(&r)
	return r
}
