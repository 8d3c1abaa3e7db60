package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
)

func TestChangesGoOnFromTheCursor(t *testing.T) {
	s, redone := serve(t), sample.Clean("a")
	redone.Revision = 2
	start := s.ask(200, "GET /changes")
	assert.Equal(t, "[]", start.Get("runs").Raw)
	s.Judge(sample.Failed("a", "deploy"), redone)

	cursor := start.Get("cursor").Str
	for _, want := range []string{`["failed"]`, `["clean"]`, `[]`, `[]`} {
		page := s.ask(200, "GET /changes?limit=1&after="+cursor)
		assert.Equal(t, want, page.Get("runs.#.verdict").Raw)
		cursor = page.Get("cursor").Str
	}
	assert.Contains(t, s.ask(400, "GET /changes?after=yesterday").Get("message").Str, "not the cursor")
	assert.Contains(t, s.ask(400, "GET /changes?after=99").Get("message").Str, "another database")
}
