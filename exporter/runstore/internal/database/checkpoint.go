package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// Past either limit the oldest go, so that an agent that asks always gets its answer.
const (
	maxCheckpointsOfRun = 100
	maxCheckpoints      = 100_000
)

// putCheckpoint keeps the first answer for an id.
func (b *batch) putCheckpoint(c report.Checkpoint) error {
	c.Trajectory = report.Trajectory{}
	answer, err := json.Marshal(c)
	if err != nil {
		return err
	}
	var number int64
	added, err := b.scan(newClause(`INSERT INTO checkpoints (seq, tenant, id, run, stored_at, answer) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT DO NOTHING RETURNING number`, b.seq+1, c.Tenant, c.ID, c.Run.ID, b.now.UnixMilli(), answer), &number)
	if !added {
		return err
	}
	b.nextSeq()
	return b.exec(`DELETE FROM checkpoints WHERE number IN (SELECT number FROM checkpoints WHERE number <= ? UNION ALL
		SELECT * FROM (SELECT number FROM checkpoints WHERE tenant = ? AND run = ? ORDER BY number DESC LIMIT -1 OFFSET ?))`,
		number-maxCheckpoints, c.Tenant, c.Run.ID, maxCheckpointsOfRun)
}

// Checkpoint is nil if no answer with this id is stored.
func (db *DB) Checkpoint(ctx context.Context, owner tenant.ID, id string) (*report.Checkpoint, error) {
	found, err := collect(ctx, db.reader, newClause(`SELECT answer FROM checkpoints WHERE tenant = ? AND id = ?`, string(owner), id), scanCheckpoint)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// CheckpointsOf returns a run's checkpoints in the order in which it asked.
func (db *DB) CheckpointsOf(ctx context.Context, owner tenant.ID, r *report.Report) ([]report.Checkpoint, error) {
	query := newClause(`SELECT answer FROM checkpoints WHERE tenant = ?`, string(owner))
	oneOf(&query, "run", NamesOf(r))
	query.add(` ORDER BY number DESC LIMIT ?`, maxCheckpointsOfRun)
	found, err := collect(ctx, db.reader, query, scanCheckpoint)
	found = slices.DeleteFunc(found, func(c report.Checkpoint) bool { return !askedIn(&c, r) })
	slices.SortStableFunc(found, func(a, b report.Checkpoint) int { return a.AskedAt.Compare(b.AskedAt) })
	return found, err
}

// NamesOf lists the ids that a run may have gone by. Until the span with its own id ends, that is its trace's.
func NamesOf(r *report.Report) []string {
	return slices.Concat([]string{r.Run.ID, r.Run.TraceID.String()}, r.Run.OtherTraces, r.Supersedes)
}

// askedIn tells a run's checkpoints from those of another run in its trace, or under its id.
func askedIn(c *report.Checkpoint, r *report.Report) bool {
	return !c.AskedAt.Before(r.Run.Start) && !c.Run.Start.After(r.Run.End())
}

func scanCheckpoint(rows *sql.Rows, c *report.Checkpoint) error {
	var answer []byte
	if err := rows.Scan(&answer); err != nil {
		return err
	}
	return json.Unmarshal(answer, c)
}
