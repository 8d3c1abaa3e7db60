package store

import (
	"context"
	"encoding/json"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.uber.org/zap"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/wire"
)

// checkpointKey starts with a byte that no run id from the processor has. A clash would only wake a wait early.
func checkpointKey(owner tenant.ID, id string) key { return keyOf(owner, "\x00"+id) }

func (s *Store) decodeCheckpoints(traces ptrace.Traces) (checkpoints []report.Checkpoint) {
	for _, span := range wire.CheckpointSpans(traces) {
		c, err := wire.DecodeCheckpoint(span)
		if err == nil {
			_, err = json.Marshal(c) // one that cannot be stored must not fail its batch
		}
		if err != nil {
			s.Logger.Warn("Skipped a checkpoint span that cannot be read.", zap.Stringer("trace_id", span.TraceID()), zap.Error(err))
			continue
		}
		s.checkTenant(tenant.ID(c.Tenant))
		checkpoints = append(checkpoints, c)
	}
	return checkpoints
}

// AwaitCheckpoint returns the answer with this id once it is stored, or nil when the wait is over.
func (s *Store) AwaitCheckpoint(ctx context.Context, owner tenant.ID, id string, wait time.Duration) (*report.Checkpoint, error) {
	watch := s.watchers.open(s.Clock, wait)
	defer watch.close()
	watch.add(checkpointKey(owner, id))
	for {
		c, err := s.DB.Checkpoint(ctx, owner, id)
		if err != nil || c != nil || watch.over {
			return c, err
		}
		if err := watch.sleep(ctx); err != nil {
			return nil, err
		}
	}
}
