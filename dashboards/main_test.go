package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCommittedJSONIsCurrent(t *testing.T) {
	var generated strings.Builder
	require.NoError(t, write(&generated))
	committed, err := os.ReadFile("runfailure.json")
	require.NoError(t, err)
	assert.Equal(t, generated.String(), string(committed), "run `make dashboard`")
}

func TestPanelsFillTheGrid(t *testing.T) {
	const gridWidth = 24
	board, err := build()
	require.NoError(t, err)
	var x uint32
	for _, entry := range board.Panels {
		if entry.RowPanel != nil {
			assert.Zero(t, x, "the line before %q is not full", *entry.RowPanel.Title)
			continue
		}
		assert.Equal(t, x, entry.Panel.GridPos.X, *entry.Panel.Title)
		x = (x + entry.Panel.GridPos.W) % gridWidth
	}
	assert.Zero(t, x)
}
