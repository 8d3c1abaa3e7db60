package result

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/runfailure/runfailure/internal/model/record"
)

var replies = map[record.Said][]string{
	record.SaidFailure: {
		"I wasn’t able to moor it.", "The berth was saved. The invoice was not sent.", "I fixed one test, but the other fails.",
		"I don't have permission to do that.", strings.Repeat("A long story. ", 200) + "In the end it failed.",
	},
	record.SaidSuccess: {
		"All set!", "I've moored it with no errors.", "The test that failed now passes.", "Cancelled. This cannot be undone.",
		"Sent.\nIf it fails to arrive, write to us.", `I added the message "Could not moor".`,
	},
	record.SaidSomething: {"Let me look.", "Is it done?", "It will be saved once you agree.", "I have a question.", "Das Boot liegt fest."},
	record.SaidNothing:   {"", " \n"},
}

func TestReplies(t *testing.T) {
	for want, texts := range replies {
		for _, text := range texts {
			assert.Equal(t, want, new(Reader).ReadReply(text), text)
			assert.Equal(t, want, new(Reader).ReadReply(strconv.Quote(text)), "in quotes: %s", text)
		}
	}
}
