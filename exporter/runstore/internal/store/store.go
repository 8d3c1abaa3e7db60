// Package store answers "where does this run stand?" from the verdicts in the
// database and the spans that have passed since.
package store

import (
	"context"
	"fmt"
	"sync"

	"github.com/jonboulle/clockwork"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/wire"
)

// Settings are what a Store needs.
type Settings struct {
	DB *database.DB
	// MetadataKeys name the tenant. Without any there is one tenant.
	MetadataKeys []string
	ReadOnly     bool
	Clock        clockwork.Clock
	Logger       *zap.Logger
}

// Store is safe for concurrent use.
type Store struct {
	Settings
	sightings *sightings
	watchers  watchers

	warnedOfTenant, warnedOfSize sync.Once
}

// New returns a store that has seen no span yet.
func New(settings Settings) *Store {
	return &Store{Settings: settings, sightings: newSightings(maxSightings)}
}

// Consume notes the runs that a batch has spans of, and returns once the
// batch's verdicts and checkpoints are on disk. Only a batch with one can fail.
func (s *Store) Consume(ctx context.Context, traces ptrace.Traces) error {
	now := s.Clock.Now()
	s.sightings.note(tenant.FromContext(ctx, s.MetadataKeys), traces, now)
	entries, checkpoints := s.decode(traces), s.decodeCheckpoints(traces)
	if len(entries)+len(checkpoints) == 0 {
		return nil
	}
	dropped, err := s.DB.Put(ctx, now, entries, checkpoints...)
	if err != nil {
		return fmt.Errorf("cannot store %d verdicts: %w", len(entries)+len(checkpoints), err)
	}
	if dropped > 0 {
		s.warnedOfSize.Do(func() {
			s.Logger.Warn("The database has reached max_size_mib. From now on the oldest runs go before their retention is over.")
		})
	}
	for i := range checkpoints {
		s.watchers.wake(checkpointKey(tenant.ID(checkpoints[i].Tenant), checkpoints[i].ID))
	}
	for i := range entries {
		r := &entries[i].Report
		for _, id := range database.NamesOf(r) {
			k := keyOf(tenant.ID(r.Tenant), id)
			s.sightings.settle(k, r.Run.End())
			s.watchers.wake(k)
		}
	}
	return nil
}

// decode skips a malformed verdict: failing the batch would have its other spans sent again, or dropped.
func (s *Store) decode(traces ptrace.Traces) []database.Entry {
	var entries []database.Entry
	for _, span := range wire.VerdictSpans(traces) {
		r, err := wire.DecodeReport(span)
		var entry database.Entry
		if err == nil {
			entry, err = database.NewEntry(r)
		}
		if err != nil {
			s.Logger.Warn("Skipped a verdict span that cannot be read.", zap.Stringer("trace_id", span.TraceID()), zap.Error(err))
			continue
		}
		s.checkTenant(tenant.ID(r.Tenant))
		entries = append(entries, entry)
	}
	return entries
}

func (s *Store) checkTenant(owner tenant.ID) {
	if s.reachable(owner) {
		return
	}
	s.warnedOfTenant.Do(func() {
		s.Logger.Warn("A verdict's tenant does not fit metadata_keys, so no request can read it. "+
			"Give run_store and run_failure the same metadata_keys, and have every sender set them.",
			zap.String("tenant", string(owner)), zap.Strings("metadata_keys", s.MetadataKeys))
	})
}

// reachable reports whether some request could name this tenant.
func (s *Store) reachable(owner tenant.ID) bool {
	if owner == "" {
		return len(s.MetadataKeys) == 0
	}
	return tenant.FromContext(owner.Context(context.Background()), s.MetadataKeys) == owner
}

// HidesTenants reports whether runs are stored that cannot be read for want of metadata_keys.
func (s *Store) HidesTenants(ctx context.Context) (bool, error) {
	if len(s.MetadataKeys) > 0 {
		return false, nil
	}
	return s.DB.HasTenants(ctx)
}
