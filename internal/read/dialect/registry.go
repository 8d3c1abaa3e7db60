package dialect

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// dialect is what one producer's file registers.
type dialect struct {
	// name is shown as run.dialect.
	name       string
	precedence precedence

	// read is called for a span that has one of the markers, comes from one of
	// the scopes, or has a name with one of the prefixes.
	markers      []key
	scopes       []string
	namePrefixes []string
	read         func(*span)
}

// precedence orders the dialects of a span that speaks several. They all read
// it, lowest first, and the first to state a fact decides it.
type precedence uint8

const (
	// precedenceFramework is for a framework's own attributes.
	precedenceFramework precedence = iota
	// precedenceInstrumentation is for libraries that trace many frameworks.
	precedenceInstrumentation
	// precedenceBackend is for attributes that a tracing backend adds.
	precedenceBackend
	// precedenceStandard is for OpenTelemetry's conventions, which fill in the rest.
	precedenceStandard
)

// meaning is an outcome that a producer states in so many words.
type meaning struct {
	outcome vocab.Outcome
	cause   vocab.Cause
}

var (
	meansWaiting      = meaning{outcome: vocab.OutcomeWaiting}
	meansDenied       = meaning{outcome: vocab.OutcomeDenied}
	meansCancelled    = meaning{outcome: vocab.OutcomeCancelled}
	meansFailedResult = meaning{vocab.OutcomeError, vocab.CauseResult}
	meansBadArguments = meaning{vocab.OutcomeError, vocab.CauseInvalidArguments}
)

// dialectSet has a bit for each index of dialects.
type dialectSet uint64

type trigger struct {
	text    string
	dialect dialectSet
}

// The registry is written during package initialisation only.
var (
	dialects     []dialect
	markedBy     [maxKeys]dialectSet
	scopes       []trigger
	namePrefixes []trigger
)

// register adds a dialect. Each producer's file calls it from init.
func register(d dialect) {
	dialects = append(dialects, d)
	slices.SortFunc(dialects, func(a, b dialect) int {
		return cmp.Or(cmp.Compare(a.precedence, b.precedence), cmp.Compare(a.name, b.name))
	})
	markedBy, scopes, namePrefixes = [maxKeys]dialectSet{}, nil, nil
	for i := range dialects {
		bit := dialectSet(1) << i
		for _, k := range dialects[i].markers {
			markedBy[k] |= bit
		}
		for _, name := range dialects[i].scopes {
			scopes = append(scopes, trigger{name, bit})
		}
		for _, prefix := range dialects[i].namePrefixes {
			namePrefixes = append(namePrefixes, trigger{prefix, bit})
		}
	}
}

// dialectsInScope returns the dialects that a scope calls for.
func dialectsInScope(scope string) (set dialectSet) {
	for i := range scopes {
		if scopes[i].text == scope {
			set |= scopes[i].dialect
		}
	}
	return set
}

// dialectsNamed returns the dialects that a span's name calls for.
func dialectsNamed(name string) (set dialectSet) {
	for i := range namePrefixes {
		if prefix := namePrefixes[i].text; name != "" && name[0] == prefix[0] && strings.HasPrefix(name, prefix) {
			set |= namePrefixes[i].dialect
		}
	}
	return set
}
