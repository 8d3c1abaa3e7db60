package page

import (
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
)

// minTrendHeight, in hundredths, shows a single run in a chart that is one line of text high.
const minTrendHeight = 8.0

// trend draws a problem's counts, each against its own peak.
type trend struct {
	Bars           []trendBar
	From, To, Step string
	Peak           int64
}

type trendBar struct {
	// Since and Until are as a filter takes them.
	Title, Since, Until string
	Y, Height           float64
}

func newTrend(counts []database.Count) (t trend) {
	if len(counts) < 2 {
		return t
	}
	step := counts[1].Start.Sub(counts[0].Start)
	t.From, t.To, t.Step = minute(counts[0].Start), minute(counts[len(counts)-1].Start.Add(step))+" UTC", grainName(step)
	for _, count := range counts {
		t.Peak = max(t.Peak, count.Runs)
	}
	t.Bars = make([]trendBar, len(counts))
	for i, count := range counts {
		if count.Runs > 0 {
			height := max(minTrendHeight, 100*float64(count.Runs)/float64(t.Peak))
			t.Bars[i] = trendBar{
				Title: minute(count.Start) + " UTC: " + plural(count.Runs, "run"), Y: 100 - height, Height: height,
				Since: count.Start.Format(time.RFC3339), Until: count.Start.Add(step).Format(time.RFC3339),
			}
		}
	}
	return t
}
