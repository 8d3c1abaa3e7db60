package store

import (
	"context"
	"errors"

	"go.opentelemetry.io/collector/client"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// ErrReadOnly is the answer to every change under read_only.
var ErrReadOnly = errors.New("this store has read_only set, so nothing can be changed or deleted")

// Forget removes what Lookup finds under an id, and returns what that was. It
// leaves an ambiguous id alone.
func (s *Store) Forget(ctx context.Context, owner tenant.ID, id string) (Answer, error) {
	if s.ReadOnly {
		return Answer{}, ErrReadOnly
	}
	answer, err := s.Lookup(ctx, owner, id)
	if err != nil || answer.State == StateAmbiguous || answer.State == StateUnseen {
		return answer, err
	}
	runID := id
	if r := answer.Report; r != nil {
		runID = r.Run.ID
		if err := s.DB.Delete(ctx, owner, runID); err != nil {
			return answer, err
		}
		for _, name := range database.NamesOf(r) {
			s.sightings.forget(keyOf(owner, name))
		}
	}
	s.sightings.forget(keyOf(owner, id))
	s.audit(ctx, owner, "Deleted a run.", zap.String("run", runID))
	return answer, nil
}

// SetState reports whether there is such a problem.
func (s *Store) SetState(ctx context.Context, owner tenant.ID, id string, change filter.Change) (bool, error) {
	if s.ReadOnly {
		return false, ErrReadOnly
	}
	found, err := s.DB.SetState(ctx, owner, id, change, s.Clock.Now())
	if found {
		fields := []zap.Field{zap.String("problem", id), zap.Stringer("state", change.State)}
		if !change.Until.IsZero() {
			fields = append(fields, zap.Time("until", change.Until))
		}
		s.audit(ctx, owner, "Changed the state of a problem.", fields...)
	}
	return found, err
}

// audit logs a change with what is known of who asked for it.
func (s *Store) audit(ctx context.Context, owner tenant.ID, message string, fields ...zap.Field) {
	if owner != "" {
		fields = append(fields, zap.String("tenant", string(owner)))
	}
	caller := client.FromContext(ctx)
	if caller.Addr != nil {
		fields = append(fields, zap.Stringer("address", caller.Addr))
	}
	if caller.Auth != nil {
		// The names that the basic and the OIDC authenticators use.
		for _, attribute := range []string{"username", "subject"} {
			if user, _ := caller.Auth.GetAttribute(attribute).(string); user != "" {
				fields = append(fields, zap.String(attribute, user))
			}
		}
	}
	s.Logger.WithOptions(everyLine).Info(message, fields...)
}

// everyLine gets past the collector's log sampling, which keeps few lines of one message.
var everyLine = zap.WrapCore(func(core zapcore.Core) zapcore.Core { return unsampled{core} })

type unsampled struct{ zapcore.Core }

func (u unsampled) Check(entry zapcore.Entry, checked *zapcore.CheckedEntry) *zapcore.CheckedEntry {
	if !u.Enabled(entry.Level) {
		return checked
	}
	return checked.AddCore(entry, u.Core)
}
