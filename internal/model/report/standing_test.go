package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

func TestWhichReportHolds(t *testing.T) {
	const failed, clean, unknown, waiting = vocab.VerdictFailed, vocab.VerdictClean, vocab.VerdictUnknown, vocab.VerdictWaiting
	claim := func(first byte, revision int64, verdict vocab.Verdict, from, to int64) Standing {
		return Standing{vocab.SpanID{first}, revision, time.Unix(60*from, 0), time.Unix(60*to, 0), verdict, to - from, false}
	}
	tail := claim(2, 1, clean, 0, 9)
	tail.Calls = 1
	for name, test := range map[string]struct{ winner, loser Standing }{
		"a revision":                            {claim(1, 2, clean, 0, 2), claim(1, 1, failed, 0, 1)},
		"a revision that starts later":          {claim(1, 2, clean, 1, 2), claim(1, 1, failed, 0, 3)},
		"a later part clears no failure":        {claim(1, 1, failed, 0, 1), claim(2, 1, clean, 5, 6)},
		"nor does its higher revision":          {claim(1, 1, failed, 0, 5), claim(2, 3, clean, 0, 9)},
		"nor does a doubt":                      {claim(1, 1, failed, 0, 1), claim(2, 1, unknown, 5, 6)},
		"nor does a last batch sent again":      {claim(1, 1, failed, 0, 9), tail},
		"a part clears no doubt":                {claim(1, 1, unknown, 0, 1), claim(2, 1, clean, 5, 6)},
		"a late failure with a lower revision":  {claim(2, 1, failed, 2, 4), claim(1, 2, clean, 0, 9)},
		"the same from the first release":       {claim(0, 1, failed, 0, 12), claim(0, 2, clean, 0, 9)},
		"a revision from the first release":     {claim(0, 2, clean, 0, 9), claim(0, 1, failed, 0, 5)},
		"a backfill of the first release's run": {claim(2, 1, clean, 0, 9), claim(0, 1, failed, 0, 9)},
		"a new name for the same spans":         {claim(2, 2, clean, 0, 9).OverSuperseded(), claim(1, 1, failed, 0, 9)},
		"what follows a forgotten pause":        {claim(2, 1, clean, 5, 6), claim(1, 1, waiting, 0, 1)},
		"an id that is used again days later":   {claim(2, 1, clean, 5000, 5001), claim(1, 4, failed, 0, 1)},
	} {
		assert.True(t, test.winner.Replaces(test.loser), name)
		assert.False(t, test.loser.Replaces(test.winner), name)
		assert.False(t, test.winner.Replaces(test.winner), name)
	}
	assert.True(t, claim(2, 1, clean, 0, 9).Replaces(claim(1, 3, failed, 0, 9)), "a backfill under new rules")
}
