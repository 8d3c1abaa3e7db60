package filter

import (
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

var now = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func TestParse(t *testing.T) {
	query, err := Query("verdict=failed,unknown&verdict=failed&reason=&agent=a&service=s&conversation=c&tool=t&since=2h&until=2026-03-02T08:30:00Z", Parameters...)
	require.NoError(t, err)
	f, err := Parse(query, now)
	require.NoError(t, err)
	assert.Equal(t, Filter{
		Verdicts: []vocab.Verdict{vocab.VerdictFailed, vocab.VerdictUnknown},
		Agent:    "a", Service: "s", Conversation: "c", Tool: "t",
		Since: now.Add(-2 * time.Hour), Until: now.Add(-30 * time.Minute),
	}, f)
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"", "verdict=failed,,clean&reason=loop", "since=24h&until=2026-01-31T09:00:00%2B01:00", "tool=a&unresolved_tool=b", "%zz;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		query, err := Query(raw, Parameters...)
		if err != nil {
			query, _ = url.ParseQuery(raw)
		}
		if parsed, err := Parse(query, now); err == nil {
			assert.NotContains(t, parsed.Verdicts, vocab.VerdictNone)
			assert.LessOrEqual(t, len(parsed.Reasons), len(vocab.Reasons()))
			assert.True(t, parsed.Tool == "" || parsed.UnresolvedTool == "")
		}
	})
}

func FuzzCursor(f *testing.F) {
	for _, seed := range []string{"", "mm8y3k00.2s", "0.0", "-1.+Z", "."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if cursor, err := ParseCursor(text); err == nil {
			again, err := ParseCursor(cursor.String())
			require.NoError(t, err)
			assert.Equal(t, cursor, again)
		}
	})
}
