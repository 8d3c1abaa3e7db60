package page

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

const (
	minBars = 24
	maxBars = 72
	// Heights are in hundredths of the chart. One failure among thousands of runs still has to show.
	fullHeight = 88.0
	minHeight  = 2.0
)

// chart stacks the verdicts over time, with the worst at the bottom.
type chart struct {
	Bars     []bar
	From, To string
	// Grain is the width of a bar, in words.
	Grain string
	Peak  int64
	// Earlier counts the runs before the first bar.
	Earlier int64
}

// bar has no Segments when no run ended in its time.
type bar struct {
	Title, Link string
	Segments    []segment
}

type segment struct {
	Verdict   vocab.Verdict
	Y, Height float64
}

// newChart takes buckets in order of time, and returns nil without any. It
// reaches at least as far as end.
func newChart(here place, buckets []database.Bucket, grain time.Duration, end time.Time) *chart {
	if len(buckets) == 0 {
		return nil
	}
	last := later(buckets[len(buckets)-1].Start, end.UTC().Truncate(grain))
	columns := make([][]database.Bucket, min(max(last.Sub(buckets[0].Start)/grain+1, minBars), maxBars))
	first := last.Add(-time.Duration(len(columns)-1) * grain)
	c := &chart{From: minute(first), To: minute(last.Add(grain)) + " UTC", Grain: grainName(grain), Bars: make([]bar, len(columns))}
	totals := make([]int64, len(columns))
	for _, bucket := range buckets {
		if bucket.Start.Before(first) {
			c.Earlier += bucket.Runs
			continue
		}
		i := bucket.Start.Sub(first) / grain
		columns[i] = append(columns[i], bucket)
		totals[i] += bucket.Runs
	}
	c.Peak = slices.Max(totals)
	for i, column := range columns {
		if len(column) > 0 {
			c.Bars[i] = newBar(here, column, grain, c.Peak)
		}
	}
	return c
}

func newBar(here place, column []database.Bucket, grain time.Duration, peak int64) bar {
	slices.SortFunc(column, func(a, b database.Bucket) int { return vocab.Number(a.Verdict) - vocab.Number(b.Verdict) })
	start := column[0].Start
	b := bar{Link: here.With("since", start.Format(time.RFC3339), "until", start.Add(grain).Format(time.RFC3339))}
	var parts []string
	y := 100.0
	for _, bucket := range column {
		height := max(minHeight, fullHeight*float64(bucket.Runs)/float64(peak))
		y -= height
		b.Segments = append(b.Segments, segment{bucket.Verdict, y, height})
		parts = append(parts, humanize.Comma(bucket.Runs)+" "+bucket.Verdict.String())
	}
	b.Title = minute(start) + " UTC: " + strings.Join(parts, ", ")
	return b
}

func minute(t time.Time) string { return t.Format("Jan 2 15:04") }

func grainName(grain time.Duration) string {
	if grain < time.Hour {
		return fmt.Sprintf("%d min", grain/time.Minute)
	}
	if grain > 24*time.Hour {
		return fmt.Sprintf("%d days", grain/(24*time.Hour))
	}
	return fmt.Sprintf("%d h", grain/time.Hour)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
