package vocab

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCount(t *testing.T) {
	assert.Equal(t, "0 calls", Count(0, "call"))
	assert.Equal(t, "1 call", Count(1, "call"))
	assert.Equal(t, "1200 calls", Count(int64(1200), "call"))
}

func TestShortRun(t *testing.T) {
	assert.Equal(t, "4bf92f35", ShortRun("4bf92f3577b34da6a3ce929d0e0e4736"))
	for _, whole := range []string{"", "job", "nightly-export-2026-01-31", "0000000000000000a3ce929d0e0e4736"} {
		assert.Equal(t, whole, ShortRun(whole))
	}
}

func TestWordsOfANewerReleaseArePassedOn(t *testing.T) {
	assert.Equal(t, "out of fuel", Cause("out_of_fuel").Words(0))
	assert.Equal(t, "is evasive", Reply("evasive").Words())
	assert.Equal(t, []string{"weather"}, Diagnosis("weather", 0, ""))
}
