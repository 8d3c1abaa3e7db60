package harness

import (
	"slices"

	"github.com/stretchr/testify/assert"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"google.golang.org/grpc/metadata"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/wire"
)

// Verdict is one delivery of a verdict span.
type Verdict struct {
	report.Report
	Span ptrace.Span
	// Metadata is the client metadata of the request that brought it.
	Metadata metadata.MD
}

// RunKey names a run. Tenant is empty without metadata_keys.
type RunKey struct{ Tenant, ID string }

// Key names the run that was judged.
func (v *Verdict) Key() RunKey { return RunKey{v.Tenant, v.Run.ID} }

// Traces returns the requests accepted so far. Do not change them.
func (s *Sink) Traces() []ptrace.Traces {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.traces)
}

// Spans returns every span accepted so far that is not a verdict, repeats included.
func (s *Sink) Spans() []ptrace.Span { return SpansOf(s.Traces()...) }

// SpansOf lists the spans of batches, without verdict spans.
func SpansOf(batches ...ptrace.Traces) []ptrace.Span {
	var spans []ptrace.Span
	for _, batch := range batches {
		for _, resource := range batch.ResourceSpans().All() {
			for _, scope := range resource.ScopeSpans().All() {
				for _, span := range scope.Spans().All() {
					if !wire.IsVerdict(span) {
						spans = append(spans, span)
					}
				}
			}
		}
	}
	return spans
}

// Verdicts returns every verdict in order of arrival, repeats and old revisions included.
func (s *Sink) Verdicts() []Verdict {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.verdicts)
}

// Latest returns the highest revision of each run, and of equal revisions the
// last to arrive. It leaves out runs that a later verdict supersedes.
func (s *Sink) Latest() map[RunKey]Verdict {
	verdicts := s.Verdicts()
	latest := map[RunKey]Verdict{}
	for _, verdict := range verdicts {
		if verdict.Revision >= latest[verdict.Key()].Revision {
			latest[verdict.Key()] = verdict
		}
	}
	for _, verdict := range verdicts {
		for _, id := range verdict.Supersedes {
			if old := (RunKey{verdict.Tenant, id}); latest[old].Revision < verdict.Revision {
				delete(latest, old)
			}
		}
	}
	return latest
}

// AwaitRuns waits until exactly count runs have a verdict, and returns Latest.
func (s *Sink) AwaitRuns(count int) map[RunKey]Verdict {
	s.tb.Helper()
	Eventually(s.tb, func(t *assert.CollectT) {
		judged := len(s.Latest())
		assert.Equal(t, count, judged, "runs with a verdict")
	})
	return s.Latest()
}

// AwaitRevision waits until a run's verdict has at least the given revision, and returns it.
func (s *Sink) AwaitRevision(run RunKey, revision int64) Verdict {
	s.tb.Helper()
	Eventually(s.tb, func(t *assert.CollectT) {
		assert.GreaterOrEqual(t, s.Latest()[run].Revision, revision, "revision of run %v", run)
	})
	return s.Latest()[run]
}
