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

var (
	invalidTypes   = []string{"invalidargument", "invalid_argument", "invalidtoolinput", "invalidtoolarguments", "zoderror"}
	invalidPhrases = []string{
		"-32602", "input validation", "invalid args for", "invalid arguments", "invalid input for tool", "invalid json input",
		"invalid tool input", "parsing tool arguments", "did not match expected schema",
	}
	rateLimitWords = []string{
		"rate limit", "rate-limit", "rate_limit", "ratelimit", "resource_exhausted", "resourceexhausted", "throttl", "too many requests",
	}
	timeoutTypes = []string{"timeout", "timedout", "timed_out", "deadline"}
	// A bare "timeout" is as likely to be the name of an argument or a file.
	timeoutWords = []string{
		"timed out", "etimedout", "timeouterror", "timeoutexception", "timeoutexpired", "deadline exceeded", "deadline_exceeded",
		"deadlineexceeded", "timeout after", "timeout exceeded", "timeout expired", "timeout of ", "timeout while", "timeout waiting",
		"ms exceeded", "command timeout", "connection timeout", "gateway timeout", "gateway time-out", "i/o timeout", "read timeout",
		"readtimeout", "request timeout", "socket timeout", "due to timeout", "upstream timeout",
		"timeout calling", "timeout connecting", "timeout during", "timeout reached", "timeout occurred",
	}
	lostReplyWords = []string{
		"econnreset", "connection reset", "connectionreset", "connection closed", "connection lost", "connection aborted",
		"socket hang up", "server disconnected", "remotedisconnected", "remote end closed", "other side closed",
		"broken pipe", "brokenpipe", "write epipe", "empty reply from server", "no response received", "no response from", "no reply received",
		"no reply from", "reply lost", "response lost",
	}
)

// Diagnose reads the type and the message of an error. It is only for calls that are known to have failed.
func Diagnose(errorType, message string, status int32) Diagnosis {
	errorType = strings.ToLower(errorType[:min(len(errorType), maxDiagnosed)])
	message, _, _ = strings.Cut(strings.TrimSpace(message), "\n")
	message = strings.ToLower(message[:min(len(message), maxDiagnosed)])
	status = cmp.Or(status, statusIn([]byte(message)))
	switch {
	case containsAny(errorType, timeoutTypes) || errorType == "408" || errorType == "504":
		return Diagnosis{Cause: vocab.CauseTimeout, ReplyLost: true}
	case containsAny(errorType, invalidTypes) || containsAny(message, invalidPhrases):
		return Diagnosis{Cause: vocab.CauseInvalidArguments}
	case containsAny(errorType, rateLimitWords) || containsAny(message, rateLimitWords) || errorType == "429" || status == 429:
		return Diagnosis{Cause: vocab.CauseRateLimit}
	case containsAny(message, timeoutWords) || isCalledTimeout(message) || status == 504:
		return Diagnosis{Cause: vocab.CauseTimeout, ReplyLost: true}
	default:
		return Diagnosis{ReplyLost: containsAny(errorType, lostReplyWords) || containsAny(message, lostReplyWords) || endsEarly(message)}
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
	return containsAny(text, timeoutWords) || strings.Trim(text, ` "(:,`) == "timeout"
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
