package record

// Turn places a record of a producer whose runs are not simply its traces.
type Turn struct {
	// ID is the producer's name for the prompt. With the conversation, it leads a note that has no trace id to its span.
	ID   Hash
	Part Part
	// Aside is set at and above a model call that is no part of the agent's work, such as one for a title.
	Aside bool
}

// Part is how a record stands to its turn.
type Part uint8

// The values of Part. The journal stores their numbers.
const (
	PartNone Part = iota
	// PartWhole is the span around a turn, in a trace that may hold many. Inside another turn it is a subagent's.
	PartWhole
	// PartInside only occurs below a PartWhole.
	PartInside
	// PartStep is a step of a turn that no span covers. The model's final reply ends that turn.
	PartStep
	// PartOpening is the prompt that starts a turn of steps.
	PartOpening
	// PartDelegated is a model call of a subagent that may outlast its caller.
	PartDelegated
)
