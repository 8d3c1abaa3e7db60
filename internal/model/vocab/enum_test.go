package vocab

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryValueHasARank(t *testing.T) {
	assert.ElementsMatch(t, causeValues, causesByPrecision)
	assert.ElementsMatch(t, resolutionValues, evidenceOrder)
}

func TestACauseWithNoRankOutranksNone(t *testing.T) {
	assert.Equal(t, CauseTimeout, CauseTimeout.Sharpen("newer"))
	assert.Equal(t, CauseTimeout, Cause("newer").Sharpen(CauseTimeout))
	assert.Equal(t, CauseTimeout, CauseStatus.Sharpen(CauseTimeout).Sharpen(CauseResult))
}

func TestParseNamesTheChoices(t *testing.T) {
	_, err := Parse[Effect]("delete")
	assert.EqualError(t, err, `"delete" is not one of read, write, shell`)
}
