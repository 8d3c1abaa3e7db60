package result

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

func TestCategories(t *testing.T) {
	for want, messages := range map[vocab.Category][]string{
		vocab.CategoryAuth:        {"401 Unauthorized", "Invalid API key", "invalid_auth", "ExpiredTokenException: no"},
		vocab.CategoryPermission:  {"403", "PermissionError: no", "EACCES: open 'a'", "insufficient privileges"},
		vocab.CategoryNotFound:    {"NoSuchKey", "berth_not_found", "Traceback (most recent call last):\n  in auth\nFileNotFoundError: a"},
		vocab.CategoryConflict:    {"HTTP 409", "duplicate key"},
		vocab.CategoryInvalid:     {"status code 422", "nights must be positive"},
		vocab.CategoryRateLimit:   {"Error 429", "quota exceeded"},
		vocab.CategoryTimeout:     {"HTTP 504"},
		vocab.CategoryUnavailable: {"HTTP 521", "getaddrinfo ENOTFOUND a"},
		vocab.CategoryOther:       {"", "cannot moor 500 boats", "the author is away", "src/auth/a.go is too long", "exit code 404"},
	} {
		for _, message := range messages {
			assert.Equal(t, want, new(Reader).Sort(vocab.CauseStatus, 0, "", message).Category, message)
		}
	}
}

func TestAKindHasNoWordsOfTheMessage(t *testing.T) {
	for _, tt := range []struct {
		errorType, message string
		want               Kind
	}{
		{"harbour.errors.TideError", "low", Kind{Category: vocab.CategoryOther, ErrorType: "TideError"}},
		{"", "HTTPError: 503 Server Error", Kind{vocab.CategoryUnavailable, 503, "HTTPError"}},
		{"404", "", Kind{Category: vocab.CategoryNotFound, HTTPStatus: 404}},
		{"", "order 404 not found", Kind{Category: vocab.CategoryNotFound}},
		{"", "550 mailbox is full", Kind{Category: vocab.CategoryOther}},
		{"Error", "Ada: sunk", Kind{Category: vocab.CategoryOther}},
		{"Ada has sunk", "", Kind{Category: vocab.CategoryOther}},
	} {
		assert.Equal(t, tt.want, new(Reader).Sort(vocab.CauseStatus, 0, tt.errorType, tt.message), "%+v", tt)
	}
}
