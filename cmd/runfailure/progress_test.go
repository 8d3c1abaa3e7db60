package main

import (
	"strings"
	"testing"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/assert"
)

func TestProgressShowsOnlyForLongWork(t *testing.T) {
	var out strings.Builder
	clock := clockwork.NewFakeClock()
	p := progress{out: &out, clock: clock, verb: "Reading", unit: megabytes, total: 8e6}
	p.add(1e6)
	p.clear()
	assert.Empty(t, out.String())

	clock.Advance(progressDelay)
	p.add(1e6)
	p.add(1e6)
	p.clear()
	assert.Equal(t, eraseLine+"Reading 2.0 MB of 8.0 MB (25%)"+eraseLine, out.String())
}
