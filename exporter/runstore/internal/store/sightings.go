package store

import (
	"encoding/hex"
	"hash/maphash"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/runfailure/runfailure/internal/tenant"
	"github.com/runfailure/runfailure/internal/wire"
)

const (
	maxSightings = 100_000
	// sightingLife is well past the processor's default idle_timeout. After it,
	// the verdict has been lost or has come under an id that cannot be traced.
	sightingLife = time.Hour
	// rounding allows for a report's duration being a float.
	rounding = time.Microsecond
)

// key stands for a tenant and an id in a fixed size, however long they are.
type key struct{ tenant, id uint64 }

var seed = maphash.MakeSeed()

func keyOf(owner tenant.ID, id string) key {
	return key{maphash.String(seed, string(owner)), maphash.String(seed, id)}
}

// sighting sums up the spans seen under one id.
type sighting struct {
	lastStart, lastEnd pcommon.Timestamp
	seenAt             time.Time
}

// outlasts reports whether a span ended after a run did. A resent span never has.
func (s sighting) outlasts(end time.Time) bool {
	return s.lastEnd != 0 && s.lastEnd.AsTime().After(end.Add(rounding))
}

// sightings remembers the ids whose spans have passed since their last verdict.
type sightings struct {
	mu     sync.Mutex
	recent *simplelru.LRU[key, *sighting]
}

func newSightings(limit int) *sightings {
	recent, _ := simplelru.NewLRU[key, *sighting](limit, nil) // fails only for a limit below 1
	return &sightings{recent: recent}
}

func (s *sightings) note(owner tenant.ID, traces ptrace.Traces, now time.Time) {
	k := keyOf(owner, "")
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				var ofRun bool
				if k.id, ofRun = runOf(span); ofRun {
					s.add(k, span, now)
				}
			}
		}
	}
}

// runOf hashes the run id or else the trace id of a span that the processor
// marked as a call, or that carries one of its inputs.
func runOf(span ptrace.Span) (id uint64, ofRun bool) {
	if wire.IsVerdict(span) {
		return 0, false
	}
	for name, value := range span.Attributes().All() {
		if !strings.HasPrefix(name, wire.Prefix) {
			continue
		}
		if name == wire.AttrRunID && value.AsString() != "" {
			return maphash.String(seed, value.AsString()), true
		}
		ofRun = true
	}
	if !ofRun {
		return 0, false
	}
	trace := span.TraceID()
	var text [2 * len(trace)]byte
	hex.Encode(text[:], trace[:])
	return maphash.Bytes(seed, text[:]), true
}

func (s *sightings) add(k key, span ptrace.Span, now time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen, ok := s.recent.Get(k)
	if !ok {
		seen = &sighting{}
		s.recent.Add(k, seen)
	}
	*seen = sighting{max(seen.lastStart, span.StartTimestamp()), max(seen.lastEnd, span.EndTimestamp()), now}
}

func (s *sightings) get(k key, now time.Time) (sighting, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seen, ok := s.recent.Peek(k); ok && now.Sub(seen.seenAt) < sightingLife {
		return *seen, true
	}
	return sighting{}, false
}

// settle takes the spans seen so far as covered by a verdict, unless one of
// them began after the run's end and so has overtaken the verdict on its way here.
func (s *sightings) settle(k key, end time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seen, ok := s.recent.Peek(k); ok && !seen.lastStart.AsTime().After(end.Add(rounding)) {
		s.recent.Remove(k)
	}
}

func (s *sightings) forget(k key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.recent.Remove(k)
}
