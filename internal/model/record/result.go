package record

import (
	"cmp"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Output is what a command's output says, whatever its exit code.
type Output uint8

// The values of Output. The journal stores their numbers.
const (
	OutputNone Output = iota
	OutputTestsPassed
	OutputTestsFailed
	// OutputBuildPassed and OutputBuildFailed also stand for linters and deliveries.
	OutputBuildPassed
	OutputBuildFailed
	// OutputNeverRan is a check whose runner, file or test is not there.
	OutputNeverRan
	// OutputRefused is a delivery that the other side did not take.
	OutputRefused
)

// Passed reports whether the output has a runner's passing summary.
func (o Output) Passed() bool { return o == OutputTestsPassed || o == OutputBuildPassed }

// Failed reports whether the output has a runner's failing summary.
func (o Output) Failed() bool {
	return o == OutputTestsFailed || o == OutputBuildFailed || o == OutputRefused
}

// SpeaksOf reports whether the output can be that of a check with this goal, in a line that has several.
func (o Output) SpeaksOf(goal Goal) bool {
	switch o {
	case OutputTestsPassed, OutputTestsFailed:
		return goal == GoalTest || goal == GoalAny
	case OutputBuildPassed, OutputBuildFailed:
		return goal != GoalTest
	case OutputRefused:
		return goal != GoalTest && goal != GoalBuild
	default:
		return o == OutputNeverRan
	}
}

// Sight is how much of a tool's result could be read. When several records tell of one call, the lowest holds.
type Sight uint8

// The values of Sight. The journal stores their numbers.
const (
	SightRead Sight = iota
	// SightCut is a result that was cut before its outcome.
	SightCut
	// SightUnserialised is a placeholder for a result that the producer could not encode.
	SightUnserialised
	SightMissing
)

// Said is what the text of a model's reply comes to.
type Said uint8

// The values of Said. The journal stores their numbers.
const (
	SaidUnrecorded Said = iota
	SaidNothing
	SaidSomething
	SaidSuccess
	SaidFailure
)

// CheckCategory is the category of a failure that is a check's, whose output may speak of any kind of error.
// A refused delivery keeps that of its refusal.
func (r *Result) CheckCategory() vocab.Category {
	switch {
	case r.Cause == vocab.CauseTimeout:
		return vocab.CategoryTimeout
	case r.Output == OutputNeverRan:
		return vocab.CategoryNotFound
	case r.Output == OutputRefused:
		return cmp.Or(r.Category, vocab.CategoryOther)
	default:
		return vocab.CategoryCheckFailed
	}
}
