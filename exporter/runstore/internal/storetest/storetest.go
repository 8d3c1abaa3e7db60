// Package storetest gives tests a real store with a fake clock.
package storetest

import (
	"path/filepath"
	"testing"

	"github.com/jonboulle/clockwork"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/sample"
	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
	"github.com/runfailure/runfailure/internal/model/report"
)

// Store lives until its test ends. Its clock starts at sample.Now.
type Store struct {
	*store.Store
	Path string
	Time *clockwork.FakeClock
	Logs *observer.ObservedLogs

	tb testing.TB
}

// New returns an empty store.
func New(tb testing.TB, metadataKeys ...string) *Store {
	tb.Helper()
	path := filepath.Join(tb.TempDir(), "runs.db")
	db, err := database.Open(tb.Context(), path, 0)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, db.Close()) })
	clock := clockwork.NewFakeClockAt(sample.Now)
	core, logs := observer.New(zap.InfoLevel)
	return &Store{store.New(store.Settings{DB: db, MetadataKeys: metadataKeys, Clock: clock, Logger: zap.New(core)}), path, clock, logs, tb}
}

// Send requires that a batch is acknowledged.
func (s *Store) Send(traces ptrace.Traces) {
	s.tb.Helper()
	require.NoError(s.tb, s.Consume(s.tb.Context(), traces))
}

// Judge sends the reports as verdict spans.
func (s *Store) Judge(reports ...report.Report) {
	s.tb.Helper()
	s.Send(sample.Verdicts(reports...))
}
