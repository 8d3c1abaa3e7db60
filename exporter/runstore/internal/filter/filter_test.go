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
	query, err := Query("verdict=failed,+Unknown&verdict=failed&reason=&agent=a&service=s&conversation=c&tool=t&since=2h&until=2026-03-02T08:30:00Z", Parameters...)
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

func TestSinceTakesDaysAndWeeks(t *testing.T) {
	for text, hours := range map[string]time.Duration{"7d": 168, "1.5d": 36, "1d12h": 36, "2w": 336, "2026-03-02T09:00:00 02:00": 2} {
		f, err := Parse(url.Values{"since": {text}}, now)
		require.NoError(t, err)
		assert.Equal(t, hours*time.Hour, now.Sub(f.Since), text)
	}
}

func TestNoFilterIsSilentlyDropped(t *testing.T) {
	for raw, message := range map[string]string{
		"verdcit=failed":    `unknown parameter "verdcit"`,
		"attr.=a":           `unknown parameter "attr."`,
		"agent=a&agent=b":   "agent is given more than once",
		"attr.a=1&attr.a=2": "attr.a is given more than once",
		"silent=maybe":      "neither true nor false",
		"reply=lies":        "reply",
		"since=7":           "since",
	} {
		query, err := Query(raw, Parameters...)
		if err == nil {
			_, err = Parse(query, now)
		}
		assert.ErrorContains(t, err, message, raw)
	}
}
