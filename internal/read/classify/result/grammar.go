package result

// These are the English words by which sentence.go tells "Error saving the note" from "Error reporting is on".

var (
	errorNouns = wordsOf("error|exception|failure")
	// afterError are the words that go on to say where an error happened.
	afterError = wordsOf("in|on|from|with|at|for|code|status|response")
	// happenings do so whatever follows them.
	happenings = wordsOf("while|when|during|occurred|occured|encountered|raised|thrown") //nolint:misspell // as tools spell it
	// topics make the name of a feature out of "Error".
	topics = wordsOf("alerting|checking|grouping|handling|logging|monitoring|reporting|sampling|tracing|tracking")
	// afterFailed are the words that go on to say why or how a thing failed.
	afterFailed = wordsOf("to|with|because|due to|for|after|while|during|on|at")
	// notLabels show that the "error" or "failed" after them is not this call's.
	notLabels = wordsOf("no|not|never|none|nothing|zero|without|0|last|previous|previously|as|if|on|standard|mean|squared|absolute|" +
		"margin|found|that|which|why|set|of|and")
	// interjections may come before an opening.
	interjections = wordsOf("oops|sorry|i'm sorry|unfortunately|apologies")
	verbs         = wordsOf("is|are|was|were|has|have|will|now|can|should")
	negations     = wordsOf("not|never|no|couldn't|can't|cannot|wasn't|isn't|hasn't|nothing was|must be")
	nils          = wordsOf("0|none|null|nil|false|no errors|no error|n/a|[]")
	folders       = wordsOf("directory|folder")
)
