package record

import "github.com/runfailure/runfailure/internal/model/vocab"

// Limits that keep a record small whatever the size of the payload.
const (
	MaxArguments = 16
	MaxChecks    = 8
	MaxFiles     = 16
	MaxOperands  = 8
	MaxEnclosing = 8
	MaxRequests  = 512
	MaxAnswers   = 64
)

// Digest stands for a target. Equal digests decide that a failure was redone,
// hence the 128 bits.
type Digest [16]byte

// Hash stands for a text that is only ever compared. Zero means absent.
type Hash uint64

// FileGroup is the group of all tools that write files.
const FileGroup Hash = 0x1a6cd5275bfedc50

// Tool is the part of a record that only tool spans have.
type Tool struct {
	Action Action
	// Replay is runfailure.call.replay.
	Replay bool
	// Tolerated is set when a tolerate_when condition held.
	Tolerated bool
	// Unfinished is set for a command that is still running. It redoes nothing.
	Unfinished bool
	Sight      Sight
	// ResultSwitch names the setting that records results, if this one is missing and its producer never marks a failure.
	ResultSwitch string
	// AwaitsLog is set when a log record should follow with what the span lacks.
	AwaitsLog bool
	// Job is equal for an unfinished command and the calls that collect its outcome.
	Job Hash
	// Nested is the number of tool calls that a workflow's result reports.
	Nested uint32
}

// Action is what a call set out to do. It depends on the tool's name and
// arguments alone, so a span without arguments can borrow its request's.
type Action struct {
	// Called is the name that the model used, and Tool the one inside a generic
	// wrapper, else the same. Both are empty when the span names no tool.
	Called, Tool string
	CallID       Hash
	Effect       vocab.Effect
	// Group is equal for tools whose calls can redo each other.
	Group  Hash
	Target Target
	// Files are the targets of an edit's files, if it has several, or of those that a command line writes.
	Files []Digest
	// Identity is equal for calls with the same arguments, and zero when they are hidden.
	Identity  Hash
	Arguments []Argument
	// Rehearsal is set for a dry run, --help or --version. It redoes nothing.
	Rehearsal bool
	// Explores is set for a shell command whose failure need not be redone.
	Explores bool
	// Final is set for a call that ends a run by design.
	Final bool
	// Checks are the commands in a command line that test, build or deliver.
	Checks []Check

	// Rule is the glob of the user's rule that matched, if any.
	Rule string
	// EffectByRule is set when that rule, not a guess, gave the effect.
	EffectByRule bool
	// EffectAssumed is set for a write that nothing showed to be one: no rule, argument or verb.
	EffectAssumed bool
	Once          bool
	// Rules are those under which Group, Target and Checks were hashed.
	Rules Rules
}

// Rules stands for a version of the built-in rules together with the user's. Under
// different ones, equal hashes still show the same target, but unequal ones show nothing.
type Rules uint32

// Target is what a call acts on.
type Target struct {
	Source vocab.TargetSource
	// Digest covers values and not the names of the arguments that hold a path
	// or id, so that tools in one group agree. It is zero when hidden.
	Digest Digest
	// Excerpt is empty unless excerpts are on.
	Excerpt string
}

// Argument is one top-level argument. Those that name the target come first,
// so that MaxArguments never drops them.
type Argument struct {
	Name string
	// Value is a hash, whose lowest SpellingBits tell 7 from "7" and from [7].
	Value uint32
	// Gist is equal for statements that do the same to the same table with the same values. Other arguments have none.
	Gist uint32
	// NamesTarget is set when the argument is part of a target of source rule,
	// identifier, title, command or arguments.
	NamesTarget bool
	// Qualifies is set when it is not, but a call with another value may do something else to that target.
	Qualifies bool
	// Handle is set when it stands for an element of a web page, which a later call may know by another.
	Handle bool
	// Batch is set when it lists several calls for a wrapper to make.
	Batch bool
	// Refused is set when the call failed because its tool has no such argument, or does not take its value.
	Refused bool
}

// SpellingBits is the number of bits in an Argument's Value that say how it was written.
const SpellingBits = 2

// SameValue reports whether two arguments mean the same, however they were written.
func (a *Argument) SameValue(other *Argument) bool {
	return a.Value>>SpellingBits == other.Value>>SpellingBits
}

// Goal is what a check is for.
type Goal uint8

// The values of Goal. The journal stores their numbers.
const (
	// GoalAny is a check that may both build and test, such as make or tox.
	GoalAny Goal = iota
	GoalTest
	// GoalBuild also covers linters and type checkers.
	GoalBuild
	GoalDeploy
	// GoalPublish sends a package or an image to a registry.
	GoalPublish
	// GoalShare pushes commits, or opens or merges a pull request.
	GoalShare
)

// Check is a command that tests, builds or delivers.
type Check struct {
	// Name covers the program with its subcommands or make target.
	Name     Hash
	Operands []Hash
	// Enclosing lists single operands that take in all of these, such as their folder.
	Enclosing []Hash
	// Narrowing lists the flags that leave out a part of the check.
	Narrowing []Hash
	// DefaultOperands is set when the operands, if any, are those that the check takes by itself.
	DefaultOperands bool
	// Masked is set when the line can exit 0 although this command failed.
	Masked bool
	// Blameless is set when a failure of the line cannot be this command's.
	Blameless bool
	Goal      Goal
}

// SetRules says by which rules the record's actions were read.
func (r *Record) SetRules(rules Rules) {
	r.Tool.Action.Rules = rules
	for i := range r.LLM.Requests {
		r.LLM.Requests[i].Action.Rules = rules
	}
}
