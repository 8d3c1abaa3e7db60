// Package wire is how the components talk: it writes verdict spans, reads them
// back, and holds every attribute name of the public contract.
package wire

// Prefix starts every attribute, event and metric name.
const Prefix = "runfailure."

// Attributes that a producer may set on its spans.
const (
	AttrRunID             = Prefix + "run.id"
	AttrCallDeclared      = Prefix + "call.declared"
	AttrCallTarget        = Prefix + "call.target"
	AttrCallReplay        = Prefix + "call.replay"
	AttrInteractionID     = Prefix + "interaction.id"
	AttrInteractionState  = Prefix + "interaction.state"
	AttrInteractionFields = Prefix + "interaction.modified_fields"
	AttrStepsCompleted    = Prefix + "steps.completed"
	AttrStepsTotal        = Prefix + "steps.total"
)

// Attributes that the processor adds to call spans.
const (
	AttrCallKind    = Prefix + "call.kind"
	AttrCallOutcome = Prefix + "call.outcome"
	AttrCallCause   = Prefix + "call.cause"
	AttrCallEffect  = Prefix + "call.effect"
)

// AttrVerdict marks a verdict span. The others are listed in fields.go.
const AttrVerdict = Prefix + "verdict"

// ScopeName is the instrumentation scope of verdict spans.
const ScopeName = "github.com/runfailure/runfailure/processor/runfailure"

const (
	spanNamePrefix = "verdict "

	eventFailure = Prefix + "failure"
	eventCall    = Prefix + "trajectory.call"
	eventProblem = Prefix + "problem"
	eventTally   = Prefix + "tally"

	attrTallyCounts = eventTally + ".counts"
	// A tally event has these only when its origin is not that of its verdict span.
	attrTallyService = eventTally + ".service"
	attrTallyAgent   = eventTally + ".agent"
	attrTallyCopied  = eventTally + ".attributes"
)
