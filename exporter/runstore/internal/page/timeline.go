package page

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// minWidth, in hundredths, keeps an instant call visible.
const minWidth = 0.6

// timeline is the trajectory, with counts that come from the whole run.
type timeline struct {
	Outcomes []choice
	Rows     []timelineRow
	// Recorded calls are in the trajectory, of Total in the run.
	Recorded, Total int64
	// Cut is set when the trajectory ends before the run does.
	Cut bool
	// Beyond counts the calls with the chosen outcome that the trajectory lacks.
	Beyond   int64
	Filtered bool
}

type timelineRow struct {
	report.Call
	// Checkpoint is set on a row that is no call, and then only its Offset is.
	Checkpoint *report.Checkpoint
	Number     int
	X, Width   float64
}

func newTimeline(here place, r *report.Report, chosen []vocab.Outcome, checkpoints []report.Checkpoint) timeline {
	calls := r.Trajectory.Calls
	t := timeline{Recorded: int64(len(calls)), Total: r.LLM.Calls + r.Tool.Calls, Filtered: len(chosen) > 0}
	t.Cut = r.Trajectory.Truncated || t.Recorded < t.Total

	var length float64
	for _, call := range calls {
		length = max(length, call.Offset+call.Duration)
	}
	for i, call := range calls {
		if t.Filtered && !slices.Contains(chosen, call.Outcome) {
			continue
		}
		row := timelineRow{Call: call, Number: i + 1, Width: minWidth}
		if length > 0 {
			row.Width = max(minWidth, 100*call.Duration/length)
			row.X = max(0, min(100*call.Offset/length, 100-row.Width))
		}
		t.Rows = append(t.Rows, row)
	}

	t.Outcomes = []choice{{Label: "all", Link: here.With() + "#timeline", Count: t.Total, Current: !t.Filtered}}
	t.Beyond = -int64(len(t.Rows))
	for _, outcome := range vocab.Outcomes() {
		c := choice{
			Label: outcome.String(), Link: here.With("outcome", outcome.String()) + "#timeline",
			Count: callsWith(r, outcome), Current: slices.Contains(chosen, outcome),
		}
		if c.Current || !t.Filtered {
			t.Beyond += c.Count
		}
		usual := outcome == vocab.OutcomeOK || outcome == vocab.OutcomeWarning || outcome == vocab.OutcomeError
		if usual || c.Count > 0 || c.Current {
			t.Outcomes = append(t.Outcomes, c)
		}
	}
	if !t.Filtered {
		t.Rows = withCheckpoints(t.Rows, r, checkpoints, length)
	}
	return t
}

// withCheckpoints puts each after the calls that had begun when it asked.
func withCheckpoints(rows []timelineRow, r *report.Report, checkpoints []report.Checkpoint, length float64) []timelineRow {
	for i := range checkpoints {
		row := timelineRow{Checkpoint: &checkpoints[i], Width: minWidth}
		if row.Offset = checkpoints[i].AskedAt.Sub(r.Run.Start).Seconds(); length > 0 {
			row.X = min(100*row.Offset/length, 100-row.Width)
		}
		at := slices.IndexFunc(rows, func(other timelineRow) bool { return other.Checkpoint == nil && other.Offset >= row.Offset })
		if at < 0 {
			at = len(rows)
		}
		rows = slices.Insert(rows, at, row)
	}
	return rows
}

func callsWith(r *report.Report, outcome vocab.Outcome) int64 {
	switch outcome {
	case vocab.OutcomeOK:
		return r.LLM.OK + r.Tool.OK
	case vocab.OutcomeWarning:
		return r.LLM.Warning
	case vocab.OutcomeError:
		return r.LLM.Error + r.Tool.Error
	case vocab.OutcomeUncertain:
		return r.Tool.Uncertain
	case vocab.OutcomeWaiting:
		return r.Tool.Waiting
	case vocab.OutcomeDenied:
		return r.Tool.Denied
	case vocab.OutcomeCancelled:
		return r.LLM.Cancelled + r.Tool.Cancelled
	case vocab.OutcomeNone:
	}
	return 0
}
