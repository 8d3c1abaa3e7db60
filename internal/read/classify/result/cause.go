package result

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// maxDiagnosed is how much of an error's message is read.
const maxDiagnosed = 512

// Diagnosis is what the wording of an error adds to the fact that a call failed.
type Diagnosis struct {
	// Cause is zero when the wording says nothing specific.
	Cause vocab.Cause
	// ReplyLost is set when the request may have been carried out all the same.
	ReplyLost bool
}

// Diagnose reads the type and the message of an error. It is only for calls that are known to have failed.
func Diagnose(errorType, message string, status int32) Diagnosis {
	errorType = strings.ToLower(errorType[:min(len(errorType), maxDiagnosed)])
	message, _, _ = strings.Cut(strings.TrimSpace(message), "\n")
	message = strings.ToLower(message[:min(len(message), maxDiagnosed)])
	status = cmp.Or(status, statusIn([]byte(message)))
	switch {
	case timeoutTypes.inside(errorType) || errorType == "408" || errorType == "504":
		return Diagnosis{Cause: vocab.CauseTimeout, ReplyLost: true}
	case invalidTypes.inside(errorType) || invalidPhrases.inside(message):
		return Diagnosis{Cause: vocab.CauseInvalidArguments}
	case rateLimitWords.inside(errorType) || rateLimitWords.inside(message) || errorType == "429" || status == 429:
		return Diagnosis{Cause: vocab.CauseRateLimit}
	case timeoutWords.inside(message) || isCalledTimeout(message) || status == 504:
		return Diagnosis{Cause: vocab.CauseTimeout, ReplyLost: true}
	default:
		return Diagnosis{ReplyLost: lostReplyWords.inside(errorType) || lostReplyWords.inside(message) || endsEarly(message)}
	}
}

// endsEarly reports whether a stream gave out. Parsers say the same of their input, and then nothing was done.
func endsEarly(message string) bool {
	return strings.Contains(message, "unexpected eof") && !containsAny(message, []string{"syntax", "pars", "looking for"})
}

func isCalledTimeout(message string) bool {
	message = strings.Trim(strings.TrimPrefix(message, "error:"), " .!")
	if strings.HasSuffix(message, " timeout") {
		return !containsAny(message, []string{"argument", "invalid", "missing", "parameter", "unknown"})
	}
	return message == "timeout" || strings.HasPrefix(message, "timeout:") || strings.HasPrefix(message, "timeout error")
}

// saysTimeout reports whether either end of what came with an exit code speaks of a timeout.
func saysTimeout(text string) bool {
	if len(text) > 2*maxDiagnosed {
		return saysTimeout(text[:maxDiagnosed]) || saysTimeout(text[len(text)-maxDiagnosed:])
	}
	text = strings.ToLower(text)
	return timeoutWords.inside(text) || strings.Trim(text, ` "(:,`) == "timeout"
}

// namesTimeout reports whether a short line near either end of text has the plain word, as in "killed: timeout".
func namesTimeout(text string) bool {
	const maxLine, endLines = 60, 2
	head, tail := strings.TrimSpace(text), strings.TrimSpace(text)
	for range endLines {
		var first string
		first, head, _ = strings.Cut(head, "\n")
		at := strings.LastIndexByte(tail, '\n')
		for _, line := range [...]string{first, tail[at+1:]} {
			if len(line) <= maxLine && hasTimeoutWord(strings.ToLower(line)) {
				return true
			}
		}
		tail = tail[:max(at, 0)]
	}
	return false
}

// hasTimeoutWord leaves out a file, a flag and a setting: timeout.md, --timeout, timeout = 5.
func hasTimeoutWord(line string) bool {
	before, after, ok := strings.Cut(strings.TrimRight(line, ".!\r"), "timeout")
	if !ok || before != "" && !strings.ContainsAny(before[len(before)-1:], " ([<:") || after != "" && !strings.ContainsAny(after[:1], " )]>:,") {
		return false
	}
	after = strings.TrimLeft(after, " :")
	return after == "" || after[0] != '=' && !isDigit(after[0])
}

func containsAny(text string, phrases []string) bool {
	return text != "" && slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
