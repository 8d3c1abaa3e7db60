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

	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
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

// sighting sums up the spans seen under one id. Its span times are 0 until one is evidence.
type sighting struct {
	lastStart, lastEnd pcommon.Timestamp
	seenAt             time.Time
	// name is the id, for the search.
	name name
}

// name is a run id or, if that is empty, a trace id.
type name struct {
	run   string
	trace vocab.TraceID
}

// maxName is the longest id that the processor gives a run.
const maxName = 256

func (n name) String() string {
	if n.run == "" {
		return n.trace.String()
	}
	return n.run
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
	tenantHash := keyOf(owner, "").tenant
	var others []mark
	for _, resource := range traces.ResourceSpans().All() {
		for _, scope := range resource.ScopeSpans().All() {
			for _, span := range scope.Spans().All() {
				switch m, ok := markOf(tenantHash, span); {
				case ok && m.evidence:
					s.add(m.run, sighting{span.StartTimestamp(), m.end, now, m.name})
					s.addTrace(m, now)
				case ok:
					others = append(others, m)
				}
			}
		}
	}
	// Such a span may be an agent's, which lends its id to the calls in its trace.
	// It may as well be one that the processor ignores, which no verdict will ever
	// cover. So it counts only as far as its trace has calls that await a verdict.
	for _, m := range others {
		calls, _ := s.get(m.trace, now)
		s.add(m.run, sighting{lastEnd: min(m.end, calls.lastEnd), seenAt: now, name: m.name})
		s.addTrace(m, now)
	}
}

// addTrace lets a run that has its own id be asked for by its trace. Only the id can outdate a verdict.
func (s *sightings) addTrace(m mark, now time.Time) {
	if m.run != m.trace {
		s.add(m.trace, sighting{seenAt: now, name: name{trace: m.name.trace}})
	}
}

// mark is what a span's runfailure attributes say about it.
type mark struct {
	// run is trace for a span without a run id.
	run, trace key
	end        pcommon.Timestamp
	name       name
	// evidence is set for a call or an interaction, which a verdict is sure to cover.
	evidence bool
}

func markOf(tenantHash uint64, span ptrace.Span) (m mark, ok bool) {
	if wire.IsVerdict(span) {
		return m, false
	}
	var runID string
	var asks bool
	for attribute, value := range span.Attributes().All() {
		// A checkpoint and its answer are no part of a run, and may be in a trace of their own.
		if strings.HasPrefix(attribute, wire.AttrCheckpoint) {
			asks = true
		}
		ok = ok || strings.HasPrefix(attribute, wire.Prefix)
		switch attribute {
		case wire.AttrRunID:
			runID = value.AsString()
		case wire.AttrCallKind, wire.AttrInteractionID:
			m.evidence = true
		}
	}
	if !ok || asks && !m.evidence {
		return m, false
	}
	trace := span.TraceID()
	var text [2 * len(trace)]byte
	hex.Encode(text[:], trace[:])
	m.trace = key{tenantHash, maphash.Bytes(seed, text[:])}
	m.run, m.end, m.name = m.trace, span.EndTimestamp(), name{runID[:min(len(runID), maxName)], vocab.TraceID(trace)}
	if runID != "" {
		m.run.id = maphash.String(seed, runID)
	}
	return m, true
}

func (s *sightings) add(k key, next sighting) {
	s.mu.Lock()
	defer s.mu.Unlock()
	seen, ok := s.recent.Get(k)
	if !ok {
		seen = &sighting{name: name{strings.Clone(next.name.run), next.name.trace}}
		s.recent.Add(k, seen)
	}
	seen.lastStart, seen.lastEnd, seen.seenAt = max(seen.lastStart, next.lastStart), max(seen.lastEnd, next.lastEnd), next.seenAt
}

func (s *sightings) get(k key, now time.Time) (sighting, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if seen, ok := s.recent.Peek(k); ok && now.Sub(seen.seenAt) < sightingLife {
		return *seen, true
	}
	return sighting{}, false
}

// withPrefix returns up to limit ids that start with a text, in any case.
func (s *sightings) withPrefix(owner tenant.ID, prefix string, now time.Time, limit int) (ids []string) {
	s.mu.Lock()
	keys, all := s.recent.Keys(), s.recent.Values()
	s.mu.Unlock()
	tenantHash := keyOf(owner, "").tenant
	for i := len(keys) - 1; i >= 0 && len(ids) < limit; i-- {
		if keys[i].tenant != tenantHash {
			continue
		}
		// A name is never changed, so it can be read without the lock.
		if id := all[i].name.String(); strings.EqualFold(id[:min(len(id), len(prefix))], prefix) {
			if _, alive := s.get(keys[i], now); alive {
				ids = append(ids, id)
			}
		}
	}
	return ids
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
