package store

import (
	"cmp"
	"context"
	"time"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// State is where a run stands.
type State uint8

// The values of State.
const (
	StateUnseen    State = iota
	StatePending         // spans have passed that no verdict covers yet
	StateJudged          // the latest verdict covers every span seen
	StateAmbiguous       // the id is that of a trace with several runs
)

// Answer is what is known under an id.
type Answer struct {
	State State
	// Report is set when judged. When pending it is the earlier verdict, if there is one.
	Report *report.Report
	// Candidates are the ids of the runs, when ambiguous.
	Candidates []string
}

// Settled reports whether waiting for a verdict is over.
func (a *Answer) Settled() bool { return a.State == StateJudged || a.State == StateAmbiguous }

// Lookup answers at once.
func (s *Store) Lookup(ctx context.Context, owner tenant.ID, id string) (Answer, error) {
	// A verdict is stored before its sighting is settled, so in this order one of the two is found.
	now := s.Clock.Now()
	asked, seen := s.sightings.get(keyOf(owner, id), now)
	match, err := s.DB.Find(ctx, owner, id)
	switch {
	case err != nil:
		return Answer{}, err
	case match.Candidates != nil:
		return Answer{State: StateAmbiguous, Candidates: match.Candidates}, nil
	case match.Report == nil && seen:
		return Answer{State: StatePending}, nil
	case match.Report == nil:
		return Answer{State: StateUnseen}, nil
	}
	var own sighting
	if runID := match.Report.Run.ID; runID != id {
		// The same order again for the run's own id: its next verdict may have just settled its sighting.
		own, _ = s.sightings.get(keyOf(owner, runID), now)
		latest, err := s.DB.Find(ctx, owner, runID)
		if err != nil {
			return Answer{}, err
		}
		match.Report = cmp.Or(latest.Report, match.Report)
	}
	if end := match.Report.Run.End(); asked.outlasts(end) || own.outlasts(end) {
		return Answer{State: StatePending, Report: match.Report}, nil
	}
	return Answer{State: StateJudged, Report: match.Report}, nil
}

// Await answers once the run is settled or the wait is over. It also waits for
// an id that it has not seen, whose spans may still be on their way.
func (s *Store) Await(ctx context.Context, owner tenant.ID, id string, wait time.Duration) (Answer, error) {
	watch := s.watchers.open(s.Clock, wait)
	defer watch.close()
	watch.add(keyOf(owner, id))
	for {
		answer, err := s.Lookup(ctx, owner, id)
		if err != nil || answer.Settled() || watch.over {
			return answer, err
		}
		// The next verdict will come under the run's own id, which may not be the one asked for.
		if answer.Report != nil && watch.add(keyOf(owner, answer.Report.Run.ID)) {
			continue
		}
		if err := watch.sleep(ctx); err != nil {
			return Answer{}, err
		}
	}
}
