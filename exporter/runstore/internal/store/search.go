package store

import (
	"context"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/tenant"
)

// Similar is a run that a search may have meant.
type Similar struct {
	ID string
	// Pending is set when it has no verdict yet.
	Pending bool
}

// Search returns up to limit runs whose id or trace id starts with a text, in any case, and whether there are more.
func (s *Store) Search(ctx context.Context, owner tenant.ID, text string, limit int) (found []Similar, more bool, err error) {
	// In the order of Lookup, and for its reason.
	pending := s.sightings.withPrefix(owner, text, s.Clock.Now(), limit+1)
	ids, err := s.DB.WithPrefix(ctx, owner, text, limit+1)
	if err != nil {
		return nil, false, err
	}
	for _, id := range ids {
		found = append(found, Similar{ID: id})
	}
	for _, id := range pending {
		match, err := s.DB.Find(ctx, owner, id)
		if err != nil {
			return nil, false, err
		}
		if match.Report == nil && match.Candidates == nil {
			found = append(found, Similar{ID: id, Pending: true})
		}
	}
	slices.SortFunc(found, func(a, b Similar) int { return strings.Compare(a.ID, b.ID) })
	return found[:min(len(found), limit)], len(found) > limit, nil
}
