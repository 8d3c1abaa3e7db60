package filter

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// State is what people have made of a problem. It changes no verdict.
type State string

// The values of State.
const (
	StateOpen      State = "open"
	StateRegressed State = "regressed"
	StateMuted     State = "muted"
	StateResolved  State = "resolved"
)

// Values implements vocab.Enum.
func (State) Values() []State { return []State{StateOpen, StateRegressed, StateMuted, StateResolved} }

func (s State) String() string { return string(s) }

// Change is a state that someone asks for.
type Change struct {
	State State
	// Until is set only for a mute that ends by itself.
	Until time.Time
}

// ParseChange takes until as a time, or a duration from now.
func ParseChange(state, until string, now time.Time) (change Change, err error) {
	change.State = State(state)
	if !slices.Contains([]State{StateOpen, StateMuted, StateResolved}, change.State) {
		return change, fmt.Errorf("state: %.64q is not one of open, muted, resolved", state)
	}
	if until == "" {
		return change, nil
	}
	if change.State != StateMuted {
		return change, errors.New("until goes only with the state muted")
	}
	if change.Until, err = instant("until", until, now.Add); err != nil || !change.Until.After(now) {
		return change, cmp.Or(err, fmt.Errorf("until: %.64q is not in the future", until))
	}
	return change, nil
}

// Order is how problems are sorted.
type Order string

// The values of Order. The greatest come first.
const (
	OrderRuns      Order = "runs"
	OrderFirstSeen Order = "first_seen"
)

// Values implements vocab.Enum.
func (Order) Values() []Order { return []Order{OrderRuns, OrderFirstSeen} }

// Ranking picks problems by state and sorts them. The zero value keeps all, most runs first.
type Ranking struct {
	States []State
	Order  Order
}

// RankingParameters are the names that ParseRanking reads.
var RankingParameters = []string{"state", "sort"}

// ParseRanking reads a ranking.
func ParseRanking(query url.Values) (r Ranking, err error) {
	if r.Order, err = vocab.Parse[Order](query.Get("sort")); err != nil {
		return r, fmt.Errorf("sort: %w", err)
	}
	r.States, err = Enums[State](query, "state")
	return r, err
}
