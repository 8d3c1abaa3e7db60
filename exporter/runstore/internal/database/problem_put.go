package database

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// One service that invents tool names must leave room for the problems of the others.
const (
	maxProblemsOfService = 500
	maxProblemsOfTenant  = 2000
)

// OverflowID is the problem that takes the runs of all those for which there is no room.
const OverflowID = "overflow"

var overflow = problem.Problem{ID: OverflowID, Title: "Overflow: too many different problems to list each one", Category: vocab.CategoryOther}

// replayLag is the age on arrival from which runs are taken to be replayed, and not just late.
const replayLag = 24 * time.Hour

// sawProblem notes that a run has a problem, and returns the id under which the run counts.
func (b *batch) sawProblem(row *stored, p *problem.Problem) (string, error) {
	r := &row.Report
	var state filter.State
	var stateAt, lastSeen, storedAt int64
	found, err := b.scan(newClause(`SELECT state, state_at, last_seen, stored_at FROM problems WHERE tenant = ? AND id = ?`, r.Tenant, p.ID),
		&state, &stateAt, &lastSeen, &storedAt)
	if err != nil {
		return "", err
	}
	if !found {
		return b.admit(row, p)
	}
	if err := b.exec(`UPDATE problems SET first_version = iif(?3 < first_seen, ?4, first_version), first_seen = min(first_seen, ?3),
		last_seen = max(last_seen, ?3), stored_at = max(stored_at, ?5) WHERE tenant = ?1 AND id = ?2`,
		r.Tenant, p.ID, row.at, r.Run.Version, b.now.UnixMilli()); err != nil {
		return "", err
	}
	// Replayed runs all ended before anyone resolved anything, so they are compared with each other.
	if storedAt-lastSeen > replayLag.Milliseconds() && storedAt <= stateAt {
		stateAt = lastSeen
	}
	if state != filter.StateResolved || row.at < stateAt || slices.Contains(row.known, p.ID) {
		return p.ID, nil
	}
	// The time stays that of the resolution, which holds again if a revision clears this run.
	if err := b.exec(`UPDATE problems SET state = ?, state_at = ? WHERE tenant = ? AND id = ?`,
		filter.StateRegressed, stateAt, r.Tenant, p.ID); err != nil {
		return "", err
	}
	return p.ID, b.announce(row, p.ID, EventRegressed)
}

// reconsider takes back the regressions of a run's earlier revision that no run bears out any more.
func (b *batch) reconsider(row *stored) error {
	for _, id := range row.known {
		undone, err := b.scan(newClause(`UPDATE problems AS p SET state = ? WHERE tenant = ? AND id = ? AND state = ? AND NOT EXISTS (
			SELECT 1 FROM series s CROSS JOIN members m ON m.series = s.id AND m.at >= p.state_at WHERE `+ofProblem+`) RETURNING 1`,
			filter.StateResolved, row.Report.Tenant, id, filter.StateRegressed), new(int))
		if undone {
			err = b.exec(`DELETE FROM notices WHERE tenant = ? AND problem = ? AND event = ?`, row.Report.Tenant, id, EventRegressed)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) admit(row *stored, p *problem.Problem) (string, error) {
	r := &row.Report
	if p.ID != OverflowID {
		if room, err := b.makeRoom(r.Tenant, p.Service); err != nil {
			return "", err
		} else if !room {
			return b.sawProblem(row, &overflow)
		}
	}
	description, err := json.Marshal(p)
	if err != nil {
		return "", err
	}
	if err := b.exec(`INSERT INTO problems VALUES (?1, ?2, ?3, ?4, ?5, NULL, ?6, ?6, ?5, ?7, ?8)`,
		r.Tenant, p.ID, p.Service, filter.StateOpen, b.now.UnixMilli(), row.at, r.Run.Version, description); err != nil {
		return "", err
	}
	return p.ID, b.announce(row, p.ID, EventNew)
}

// These are conditions on a problem p, and the first also on a series s.
const (
	ofProblem = `s.tenant = p.tenant AND s.scope = '` + scopeProblem + `' AND s.tool = p.id`
	hasRuns   = `EXISTS (SELECT 1 FROM series s WHERE ` + ofProblem + `)`
)

// makeRoom lets go of a problem that has no runs left, if a limit has been reached.
func (b *batch) makeRoom(tenant, service string) (bool, error) {
	if b.full[[2]string{tenant, service}] {
		return false, nil
	}
	for _, limit := range []struct {
		among clause
		most  int
	}{
		{newClause(`tenant = ? AND service = ?`, tenant, service), maxProblemsOfService},
		{newClause(`tenant = ?`, tenant), maxProblemsOfTenant},
	} {
		var count int
		if _, err := b.scan(newClause(`SELECT count(*) FROM problems WHERE `+limit.among.text, limit.among.args...), &count); err != nil {
			return false, err
		}
		if count < limit.most {
			continue
		}
		evict := `DELETE FROM problems WHERE rowid = (SELECT rowid FROM problems p WHERE ` + limit.among.text + ` AND NOT ` + hasRuns +
			` ORDER BY max(stored_at, state_at) LIMIT 1) RETURNING 1`
		if evicted, err := b.scan(newClause(evict, limit.among.args...), &count); !evicted {
			b.full[[2]string{tenant, service}] = true
			return false, err
		}
	}
	return true, nil
}
