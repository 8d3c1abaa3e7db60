package record

// Question is a span that asks for a checkpoint.
type Question struct {
	ID string
	// Span is the one that asks, as a plain record.
	Span Record
	// ToolCalls is how many the agent says that it has made, counted from Since if that is set.
	ToolCalls int
	Since     Time
	// Partitioned is set when traces are shared out among collectors, so that a later run may be with another.
	Partitioned bool
}
