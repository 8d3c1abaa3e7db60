package report

import "github.com/runfailure/runfailure/internal/model/vocab"

// Tally is what one revision adds to a series. A negative count takes back
// what an earlier revision added. A tally of run.duration asks for one
// observation of the report's Run.Duration.
type Tally struct {
	Series Series
	Origin Origin
	Count  int64
}

// Series is a metric with its own labels. Those that it lacks are zero.
type Series struct {
	// Name is the tool, the model or the service's version.
	Name       string
	Metric     vocab.Metric
	Verdict    vocab.Verdict
	Reason     vocab.Reason
	Outcome    vocab.Outcome
	Cause      vocab.Cause
	Category   vocab.Category
	Reply      vocab.Reply
	Resolution vocab.Resolution
	TokenType  vocab.TokenType
	State      vocab.Interaction
	Silent     bool
	Certain    bool
}

// Origin holds the labels that all metrics share. They can change between
// revisions, and a count is taken back under those it was added with.
type Origin struct {
	Service, Agent string
	// Copied holds the attributes named by copy_attributes.
	Copied vocab.Packed
}
