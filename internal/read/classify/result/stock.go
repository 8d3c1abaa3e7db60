package result

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Meaning is what a stock text or an error's type says about a call. Its zero value says nothing.
type Meaning struct {
	Outcome vocab.Outcome
	Cause   vocab.Cause
	// ForEvent is set for a pause that is not for a person.
	ForEvent bool
	// StreamClosed is set for an abort that may only mean that the reader had read enough.
	StreamClosed bool
}

var (
	// harmless is a result that only sounds like an error.
	harmless        = Meaning{Outcome: vocab.OutcomeOK, Cause: vocab.CauseResult}
	timedOut        = Meaning{Outcome: vocab.OutcomeError, Cause: vocab.CauseTimeout}
	controlFlow     = Meaning{Outcome: vocab.OutcomeOK}
	waiting         = Meaning{Outcome: vocab.OutcomeWaiting}
	waitingForEvent = Meaning{Outcome: vocab.OutcomeWaiting, ForEvent: true}
	denied          = Meaning{Outcome: vocab.OutcomeDenied}
	cancelled       = Meaning{Outcome: vocab.OutcomeCancelled}
	streamClosed    = Meaning{Outcome: vocab.OutcomeCancelled, StreamClosed: true}
	failed          = Meaning{Outcome: vocab.OutcomeError, Cause: vocab.CauseResult}
	badArguments    = Meaning{Outcome: vocab.OutcomeError, Cause: vocab.CauseInvalidArguments}
)

// phrase is a row of phrases. A text has to have all the parts that are given.
type phrase struct {
	// of is the program that writes it.
	of string
	// holds is looked for in the first line.
	prefix, holds, suffix string
	means                 Meaning
}

type exception struct {
	of, name string
	means    Meaning
}

type abort struct {
	of, whole, suffix string
	// notFromCalls is set for a word that, from a tool or a model, may mean a crash.
	notFromCalls bool
}

// phrasesByStart has the rows that have no prefix under 0.
var phrasesByStart = func() (index [256][]phrase) {
	for _, p := range phrases {
		start := (p.prefix + "\x00")[0]
		index[start] = append(index[start], p)
	}
	return index
}()

var exceptionsByName = func() map[string]Meaning {
	index := map[string]Meaning{}
	for _, e := range exceptions {
		index[e.name] = e.means
	}
	return index
}()

// stockMeaning returns the meaning of the first row of phrases that text fits.
func stockMeaning(text string) Meaning {
	if text == "" {
		return Meaning{}
	}
	for _, rows := range [...][]phrase{phrasesByStart[text[0]], phrasesByStart[0]} {
		for i := range rows {
			p := &rows[i]
			if strings.HasPrefix(text, p.prefix) && strings.HasSuffix(text, p.suffix) && (p.holds == "" || strings.Contains(headline(text), p.holds)) {
				return p.means
			}
		}
	}
	return Meaning{}
}

// TypeMeaning returns what the type of an error says.
func TypeMeaning(name string) Meaning { return exceptionsByName[shortType(name)] }

func isAbort(text string, fromCall bool) bool {
	text = strings.TrimSuffix(text, ".")
	return text != "" && slices.ContainsFunc(aborts, func(a abort) bool {
		return (text == a.whole || a.suffix != "" && strings.HasSuffix(text, a.suffix)) && (!fromCall || !a.notFromCalls)
	})
}
