package report

import "time"

// Checkpoint is the answer to an agent that asks how its run stands so far. It is no
// revision of the run's report, and nothing counts it as a run.
type Checkpoint struct {
	Report
	Answer
}

// Answer is what a checkpoint has besides its report.
type Answer struct {
	ID string `json:"id"`
	// AskedAt is when the span that asked ended, on the producer's clock.
	AskedAt time.Time `json:"asked_at"`
	// Provisional is always set. It tells a checkpoint's JSON from a report's.
	Provisional bool `json:"provisional"`
	// Advice is a few sentences for the model.
	Advice string `json:"advice"`
}

// Checkpoints counts the times that a run asked, and those that it was told `failed`.
type Checkpoints struct {
	Total  int64 `json:"total"`
	Failed int64 `json:"failed"`
}
