package result

import (
	"bytes"
	"strings"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxReplyEnd is how much of either end of a reply is read. That is where a model says how things went.
const maxReplyEnd = 600

// IsStepLimit reports whether an answer is a framework's text for a loop that was cut off. It may be in JSON quotes.
func IsStepLimit(text string) bool { return stepLimits.prefixOf(strings.TrimPrefix(text, `"`)) > 0 }

// ReadReply says what a model's reply comes to. It may be in JSON quotes.
func (r *Reader) ReadReply(text string) record.Said {
	if literal.IsEmpty(text) {
		return record.SaidNothing
	}
	said := record.SaidNothing
	body, quoted := text, literal.IsString(text)
	if quoted {
		body = text[1 : len(text)-1]
	}
	ends := [2]string{body}
	if len(body) > 2*maxReplyEnd {
		ends = [2]string{body[:maxReplyEnd], body[len(body)-maxReplyEnd:]}
	}
	for _, end := range ends {
		if quoted && strings.Contains(end, `\`) {
			end = r.arena.Text(literal.Value{Kind: literal.KindString, Raw: r.arena.Join(`"`, end), Cut: true})
		}
		for rest := r.lower(end); len(rest) > 0 && said != record.SaidFailure; {
			var sentence []byte
			sentence, rest = cutSentence(rest)
			said = max(said, readSentence(unquoted(sentence)))
		}
	}
	return said
}

func cutSentence(text []byte) (sentence, rest []byte) {
	for i, c := range text {
		if c == '\n' || (c == '.' || c == '!' || c == '?') && i+1 < len(text) && text[i+1] == ' ' {
			return text[:i+1], text[i+1:]
		}
	}
	return text, nil
}

func readSentence(sentence []byte) record.Said {
	sentence = bytes.TrimSpace(sentence)
	if len(sentence) == 0 {
		return record.SaidNothing
	}
	asides.blank(sentence)
	if at := admissions.index(sentence); at >= 0 {
		// In "I fixed one, but the other fails", only the last clause counts.
		clause := sentence[max(0, bytes.LastIndex(sentence[:at], []byte(" but "))):]
		if !retractions.in(clause) {
			return record.SaidFailure
		}
	}
	if sentence[len(sentence)-1] != '?' && claims.in(sentence) && !hedges.in(sentence) {
		return record.SaidSuccess
	}
	return record.SaidSomething
}
