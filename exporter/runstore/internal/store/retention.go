package store

import (
	"context"
	"time"

	"go.uber.org/zap"
)

const sweepInterval = time.Minute

// Retain forgets each run some time after it was stored, until ctx ends.
func (s *Store) Retain(ctx context.Context, retention time.Duration) {
	for {
		if err := s.DB.Expire(ctx, s.Clock.Now().Add(-retention)); err != nil && ctx.Err() == nil {
			s.Logger.Warn("Cannot remove the runs that are past their retention.", zap.Error(err))
		}
		select {
		case <-s.Clock.After(sweepInterval):
		case <-ctx.Done():
			return
		}
	}
}
