package result

import (
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

func FuzzRead(f *testing.F) {
	seeds := slices.Concat([]string{"(exit code 124 (timed out))", "x\n[exit code 1]"}, failures, successes, printed[testsFailed], printed[neverRan])
	for _, kinds := range []map[string]kind{inWords, inShapes} {
		for _, k := range kinds {
			seeds = slices.Concat(seeds, k.fail, k.lookAlikes)
		}
	}
	for _, seed := range seeds {
		f.Add(seed, `{"title":"Failed to moor","code":500}`)
	}
	f.Fuzz(func(t *testing.T, text, arguments string) {
		var used Reader
		for _, call := range []Call{look, write, guessed, command, piped} {
			call = call.with(arguments)
			found := new(Reader).Read(text, call)
			require.Equal(t, found, used.Read(text, call), "a Reader keeps nothing of one result for the next")
			require.True(t, found.ExitCode == 0 && found.HTTPStatus == 0 || found.Cause != vocab.CauseNone)
			require.Equal(t, found.Cause, used.Read(strings.TrimSpace(text)+"\n", call).Cause)
		}
	})
}

func FuzzSort(f *testing.F) {
	f.Add("a.TideError", "HTTPError: 503 Server Error")
	f.Add("429", "Traceback (most recent call last):\nKeyError: 'a'")
	f.Fuzz(func(t *testing.T, errorType, message string) {
		ReadError(errorType, message, true)
		sorted := new(Reader).Sort(Diagnose(errorType, message, 0).Cause, 0, errorType, message)
		require.NotEmpty(t, sorted.Category)
		require.True(t, sorted.HTTPStatus == 0 || isErrorStatus(sorted.HTTPStatus))
		require.Regexp(t, `^\w{0,64}$`, sorted.ErrorType)
	})
}

func FuzzReadReply(f *testing.F) {
	for _, texts := range replies {
		for _, text := range texts {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		var reader Reader
		said := reader.ReadReply(text)
		require.NotZero(t, said)
		require.Equal(t, said, reader.ReadReply(text))
	})
}

func TestADeepNestIsReadOnlyToALimit(t *testing.T) {
	const levels = 100_000
	text := strings.Repeat(`{"error":`, levels) + `{"code":404}` + strings.Repeat("}", levels)
	found := new(Reader).Read(text, write)
	assert.Equal(t, vocab.CauseResult, found.Cause)
	assert.Zero(t, found.HTTPStatus)
}

func TestTablesAreWellFormed(t *testing.T) {
	for _, list := range []*wordlist{
		openings, failureClasses, complaints, refusals, refusalOpenings, placeholders, failedStatuses, statusLines, exitSpellings, headers, footers,
		shellErrors, timeoutRemarks, runningRemarks, admissions, claims, stepLimits, invalidTypes, invalidPhrases, rateLimitWords, timeoutWords,
		lostReplyWords,
	} {
		for _, phrase := range slices.Concat(list.byStart[:]...) {
			assert.Equal(t, strings.ToLower(phrase), phrase, "a phrase with a capital never matches")
		}
	}
	assert.False(t, anyOf(finalTools, func(pattern string) bool {
		_, err := path.Match(pattern, "")
		return err != nil
	}))
}

// BenchmarkRead shows that the time for each byte does not grow with a result's size.
func BenchmarkRead(b *testing.B) {
	for name, repeated := range map[string]string{"output": "2 failed, x\n", "nested": `{"data":`, "batch": `[{"results":`, "error": `{"error":`} {
		for size, bytes := range map[string]int{"64KiB": 64 << 10, "4MiB": 4 << 20} {
			text := strings.Repeat(repeated, bytes/len(repeated))
			b.Run(name+"/"+size, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				var reader Reader
				for b.Loop() {
					reader.Read(text, write)
					reader.Read(text, piped)
					reader.Reset()
				}
			})
		}
	}
}
