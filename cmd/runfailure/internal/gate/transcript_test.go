package gate

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadTurn(t *testing.T) {
	const ran = `{"promptId":"new","message":{"content":[{"type":"tool_result","tool_use_id":"2","content":"Exit code 1"},{"type":"tool_result","tool_use_id":"3","content":[]}]}}`
	got, err := readTurn(strings.NewReader(strings.Join([]string{
		`{"promptId":"old","timestamp":"2026-01-01T00:00:00Z","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"new"}]}}`,
		`{"promptId":"new","timestamp":"2026-01-02T00:00:00.5Z","message":{"content":"Fix it"}}`,
		`not JSON, new`,
		ran,
		ran,
		`{"promptId":"new","isSidechain":true,"message":{"content":[{"type":"tool_result","tool_use_id":"4"}]}}`,
		`{"promptId":"new","message":{"content":[{"type":"text"},{"type":"tool_result","tool_use_id":"5","content":"<tool_use_error>No such file"}]}}`,
		`{"promptId":"new","mess`,
	}, "\n")), "new")
	require.NoError(t, err)
	assert.Equal(t, turn{start: time.Date(2026, 1, 2, 0, 0, 0, 5e8, time.UTC), ran: 2, refused: 1}, got)
}
