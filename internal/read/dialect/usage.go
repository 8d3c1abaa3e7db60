package dialect

// tokens is a model call's usage as its producer counts it.
type tokens struct {
	input, output, cacheRead, cacheWrite, total int64
	// excludesCache is set when input is known to leave out both cache classes.
	excludesCache bool
}

// setTokens states the usage. Providers disagree on whether input includes
// cached tokens and many producers pass their counts through, so the counts
// themselves are also asked.
func (s *span) setTokens(t tokens) {
	if s.Usage.UsedTokens() {
		return
	}
	cached := t.cacheRead + t.cacheWrite
	if t.excludesCache || cached > t.input || t.total == t.input+t.output+cached {
		t.input += cached
	}
	s.Usage.Input, s.Usage.Output, s.Usage.CacheRead, s.Usage.CacheWrite = t.input, t.output, t.cacheRead, t.cacheWrite
}

// setCost states the cost, if it is known.
func (s *span) setCost(cost float64, known bool) {
	if known && !s.Usage.HasCost {
		s.Usage.Cost, s.Usage.HasCost = cost, true
	}
}
