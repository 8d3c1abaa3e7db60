package database

import (
	"context"
	"database/sql"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// maxNotices bounds a tenant's backlog. Those past it are only counted.
const maxNotices = 50

// Event is what a notice announces.
type Event string

// The values of Event.
const (
	EventNew       Event = "new"
	EventRegressed Event = "regressed"
	// EventMore stands for the notices that the backlog had no room for.
	EventMore Event = "more"
)

// Notice waits to be sent.
type Notice struct {
	Tenant  tenant.ID
	Event   Event
	Problem string
	// Count is above 1 only for EventMore.
	Count int64

	seq int64
}

// KeepNotices makes Put store a notice with each problem that is new or has regressed, and
// signal the channel once it has. Call it before the first Put.
func (db *DB) KeepNotices() <-chan struct{} {
	db.notices = make(chan struct{}, 1)
	return db.notices
}

func (b *batch) announce(row *stored, id string, event Event) error {
	if !b.announces || row.inferred {
		return nil
	}
	var backlog int
	if _, err := b.scan(newClause(`SELECT count(*) FROM notices WHERE tenant = ?`, row.Report.Tenant), &backlog); err != nil {
		return err
	}
	if backlog >= maxNotices && id != OverflowID {
		id, event = "", EventMore
	}
	b.noticed = true
	return b.exec(`INSERT INTO notices (tenant, problem, event) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + (problem = '')`,
		row.Report.Tenant, id, event)
}

// NextNotice is nil when none waits. Neither a notice that the receiver always refuses
// nor a tenant with a long backlog holds up the others.
func (db *DB) NextNotice(ctx context.Context) (*Notice, error) {
	query := newClause(`SELECT seq, tenant, event, problem, count FROM notices
		ORDER BY attempts, count(*) OVER (PARTITION BY tenant), problem = '', seq LIMIT 1`)
	found, err := collect(ctx, db.reader, query, func(rows *sql.Rows, n *Notice) error {
		return rows.Scan(&n.seq, &n.Tenant, &n.Event, &n.Problem, &n.Count)
	})
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// Postpone notes an attempt that failed.
func (db *DB) Postpone(ctx context.Context, n *Notice) error {
	_, err := db.writer.ExecContext(ctx, `UPDATE notices SET attempts = attempts + 1 WHERE seq = ?`, n.seq)
	return err
}

// Dismiss ends a notice, but for what it has come to count since it was read.
func (db *DB) Dismiss(ctx context.Context, n *Notice) error {
	return transact(ctx, db.writer, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `UPDATE notices SET count = count - ?1 WHERE seq = ?2; DELETE FROM notices WHERE seq = ?2 AND count = 0`, n.Count, n.seq)
		return err
	})
}

// Retract undoes what a notice was for, when the problem has no run left, so that its next run is announced.
func (db *DB) Retract(ctx context.Context, n *Notice) error {
	undo := newClause(`DELETE FROM problems AS p WHERE p.state = ?`, filter.StateOpen)
	if n.Event == EventRegressed {
		undo = newClause(`UPDATE problems AS p SET state = ? WHERE p.state = ?`, filter.StateResolved, filter.StateRegressed)
	}
	undo.add(` AND p.tenant = ? AND p.id = ? AND NOT `+hasRuns, string(n.Tenant), n.Problem)
	return transact(ctx, db.writer, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, undo.text, undo.args...); err != nil {
			return err
		}
		// If a run has come meanwhile, the notice stands.
		_, err := tx.ExecContext(ctx, `DELETE FROM notices WHERE seq = ? AND NOT EXISTS (
			SELECT 1 FROM problems p WHERE p.tenant = notices.tenant AND p.id = notices.problem AND `+hasRuns+`)`, n.seq)
		return err
	})
}
