package result

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

var (
	write   = Call{Effect: vocab.EffectWrite}
	guessed = Call{Effect: vocab.EffectWrite, Assumed: true}
	look    = Call{Effect: vocab.EffectRead}
	command = Call{Effect: vocab.EffectShell}
)

func (c Call) with(arguments string) Call {
	c.Arguments = arguments
	return c
}

// kind is a sort of result: some that mean a failure from a call, and some that only look as if they did.
type kind struct {
	call             Call
	fail, lookAlikes []string
}

func checkKinds(t *testing.T, kinds map[string]kind) {
	t.Helper()
	for name, k := range kinds {
		t.Run(name, func(t *testing.T) {
			for _, text := range k.fail {
				assert.NotZero(t, new(Reader).Read(text, k.call).Cause, text)
			}
			for _, text := range k.lookAlikes {
				assert.Zero(t, new(Reader).Read(text, k.call), text)
			}
		})
	}
}

var inWords = map[string]kind{
	"error first": {guessed, []string{
		"Error mooring the boat", "error while creating the berth", "Error fetching saved berths", "ERROR - berth taken", "Error 403: no",
		"Error occurred after 3 boats were saved", "Error handling request", "Exception raised: no", "Failure mooring Ada: tide", "FAILURE",
		"**Error**: tide", "⚠️ Error: tide", "## Error mooring\n\ntide", "[ERROR] tide", "<error>tide</error>", "\x1b[31mError: tide\x1b[0m",
	}, []string{
		"Error tracking enabled", "Error monitoring started for the pier", "Error reporting turned off", "Error rate is 2%", "Error 500 page created",
		"Error code E4 added to the list", "Error: none", "Errors: 0", "error.log rotated", "Exception approved for Ada", "Failure mode list saved",
	}},
	"a label, then error or failed": {guessed, []string{
		"Harbour API error (402): card", "Mooring failed: tide", "The request failed with a 500.", "Failed mooring Ada: tide", "Failed.",
	}, []string{
		"Cleared error: E4", "Standard error: 0.3", "Failed: 0, moored: 2", "3 moored, 0 failed", "Retried 3 failed moorings",
		"Failed billing report created", "Failed pending jobs: 0", "Subject: Mooring failed", "Note 'Mooring failed' created",
	}},
	"stock openings": {guessed, []string{
		"Failed to moor", "Unable to moor\nTry later", "Oops! An error occurred.", "Sorry, I couldn’t moor it", "ORA-00001: twice",
		"panic: nil map", "❌ No berth",
	}, []string{"I can't praise it enough", "Unable-to-pay flag set", "Moored.\nFailed to ring the bell", "✅ Failed to moor: ticket closed", "❌ reaction added"}},
	"the class of an error": {guessed, []string{
		"KeyError('berth')", "harbour.errors.TideError: low\nmore", "java.lang.NullPointerException", `<HttpError 403 when mooring>`,
		"(sqlite3.OperationalError) locked\n[SQL: …]", "(psycopg.errors.UniqueViolation) twice\nDETAIL: x", "psycopg.errors.UniqueViolation: twice\nDETAIL: x",
		"Err(NoBerth)", "Failure(reason='tide')",
	}, []string{"ValueError handler registered", "ErrorBoundary.tsx written", "ErrorReport(id=3, count=2)"}},
	"one short line": {guessed, []string{
		"Berth 7 not found", "No such boat: 'Ada'", "Access denied.", "slots.map is not a function", "write log: no space left on device",
	}, []string{
		"Berth not found, so one was created", "Folder not found, creating it", "Moored Ada\nBerth 7 not found", "No berths found",
		"Invalid entries are shown in red", "That name is not available", "Berths not found: 0", "Long " + strings.Repeat("story ", 40) + "not found",
	}},
	"one short line from a sure write": {write, []string{
		"Berth already exists", "Invalid berth", "Unknown boat Ada", "No boat with id 3", "No berth provided", "Invoice not created: no address",
		"Insufficient balance", "The harbour returned status 500", "Request returned 403: no", "Token expired", "Sorry, I can't moor there",
		"Mooring of Ada failed because of the tide", "Ada's card has insufficient funds", "Warning: could not moor Ada", "⚠️ WARNING: failed to save",
	}, []string{
		"Directory already exists", "Invalid rows removed: 3", "Missing fields filled in", "Unknown fields ignored", "Invitation declined",
		"Berth deleted. This cannot be undone.", "Ada returned 450 ropes", "No changes needed", "Token expired and was deleted",
		"Warning: could not ring the bell. Berth saved.", "Warning: cannot read the tide, using default", "Warning: the berth is narrow",
	}},
	"a list of errors from a sure write": {write, []string{
		"Errors:\n- no berth\n- no boat", "Validation errors:\r\n\r\n1. name", "**Errors:**\n* tide", "Errors: name is too long",
	}, []string{
		"Errors:\n- none", "Errors:\n\nMoored: 2", "Errors:", "Errors: 0\nMoored: 2", "Cleared errors:\n- E4", "No errors:\n- Ada",
		"Moored Ada\nErrors:\n- bell", "Errors: 0 found", "Errors: none so far", "Errors: []", "0 errors:\n- Ada",
	}},
	"a list of errors from an editor, which is its linter's": {Call{Effect: vocab.EffectWrite, EditsFile: true}, nil, []string{"Errors:\n- a.py:3 unused"}},
	"words that echo an argument": {write.with(`{"note":{"title":"Failed to moor at night"}}`), []string{
		"Failed to save the note", "Error saving Failed to moor at night",
	}, []string{"Failed to moor at night (#4) is open", `{"message":"Failed to moor at night"}`}},
	"a read": {look, []string{
		"Error reading berths.csv", "Failed to fetch the tides", "Error: no\n    at open (fs.js:1)\n    at main (a.js:2)",
	}, []string{
		"Failed to start\nretrying\nstarted", "ValueError: low\nhandled\nstopped", "Build 12 failed", "# Error\n\nThe class of all errors.\nMore.",
	}},
	"a command": {command, []string{"Error running command: no shell", "Error: Empty command."}, []string{
		"Failed to load a source map", "ERROR: 3\nINFO: 5", "ValueError: as expected", "berth not found", "Error: printed by the script",
	}},
}

func TestFailuresInWords(t *testing.T) { checkKinds(t, inWords) }

func TestAResultThatWasSavedElsewhereIsNoFailure(t *testing.T) {
	assert.Zero(t, new(Reader).Read("Error: result (70,000 characters) exceeds maximum allowed tokens. Output has been saved to a.txt", look))
}

func TestARefusalByPolicyIsADenial(t *testing.T) {
	assert.Equal(t, Finding{Denied: true}, new(Reader).Read("Tool execution denied by policy.", write))
	assert.False(t, new(Reader).Read("Error: the bucket's policy denied access", write).Denied)
}
