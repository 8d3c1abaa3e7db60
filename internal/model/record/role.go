package record

// Role is what a producer's way of laying out spans says about one, beyond its kind.
type Role uint8

// The values of Role. The journal stores their numbers.
const (
	RoleNone Role = iota
	// RoleRelay is a runner's span that may be OK although the last such span below it threw.
	RoleRelay
	// RoleStepped is an agent that asks its model outside a step only to plan, or to sum up at its step limit.
	RoleStepped
	// RoleUnreturned is a tool or agent span that lacks what its producer writes on any return or error.
	RoleUnreturned
	// RoleOutput is a tool span that only hands over the run's structured output.
	RoleOutput
	// RoleFailedStep is a part that stands for a call which never reached its tool, unless a tool below it failed.
	RoleFailedStep
	// RoleProgram is a reply with a program in it. Its requests are the calls in that, which need not be reached.
	RoleProgram
	// RoleTaskResult is a part that fetches the outcome of a task which an earlier call started.
	RoleTaskResult
	// RoleSpeaker is an agent span that has the usage and the last reply of model calls which leave no spans.
	RoleSpeaker
	// RoleWitness is a model call whose prompt proves a success too, as its producer drops only the spans of tools that returned.
	RoleWitness
	// RoleResultless is a tool span with arguments and no result: it returned nothing, or is held for approval.
	RoleResultless
	// RoleDirect is an agent that returned its last tool's result as its answer.
	RoleDirect
	// RoleWordless is an agent, or its step that runs tools, whose error has no type or text, as a cancellation has under its producer.
	RoleWordless
)
