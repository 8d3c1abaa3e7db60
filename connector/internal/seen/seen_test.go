package seen

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSetIsBoundedAndKeepsWhatIsRetried(t *testing.T) {
	const size = 100
	set := NewSet(size)
	id := func(n int) Verdict { return Verdict{Tenant: strconv.Itoa(n)} }
	retried := id(-1)
	set.Add(retried)
	for n := range 10 * size {
		require.False(t, set.Has(id(n)))
		set.Add(id(n))
		require.LessOrEqual(t, len(set.recent)+len(set.older), 2*size)
		if (n+1)%size == 0 {
			require.True(t, set.Has(retried), "forgotten after %d others", n+1)
		}
	}
	assert.False(t, set.Has(id(0)))
}
