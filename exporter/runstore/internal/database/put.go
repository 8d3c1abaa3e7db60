package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/runfailure/runfailure/internal/model/report"
)

// Entry is a report that is ready to be stored.
type Entry struct {
	Report           report.Report
	head, trajectory []byte
}

// NewEntry fails for a report that has no JSON form.
func NewEntry(r report.Report) (Entry, error) {
	entry := Entry{Report: r}
	var errHead, errTrajectory error
	entry.trajectory, errTrajectory = json.Marshal(r.Trajectory)
	r.Trajectory = report.Trajectory{}
	entry.head, errHead = json.Marshal(r)
	return entry, errors.Join(errHead, errTrajectory)
}

// Put stores the entries that are news, all or none, and returns how many
// older runs it dropped to stay within the size limit.
func (db *DB) Put(ctx context.Context, now time.Time, entries []Entry) (dropped int64, err error) {
	err = transact(ctx, db.writer, func(tx *sql.Tx) error {
		b := batch{tx: tx, now: now}
		if err := b.prepare(ctx); err != nil {
			return err
		}
		for i := range entries {
			if err := b.put(&entries[i]); err != nil {
				return err
			}
		}
		if b.written > 0 {
			dropped, err = db.fit(ctx, tx, b.written)
		}
		return err
	})
	return dropped, err
}

// version orders the reports that claim one id.
type version struct {
	revision, started, ended int64
}

// replaces lets time decide before revision does, because an id that is used
// again after the processor forgot it starts over at revision 1.
func (v version) replaces(stored version) bool {
	switch {
	case v.started > stored.ended:
		return true
	case v.ended < stored.started:
		return false
	case v.revision != stored.revision:
		return v.revision > stored.revision
	}
	// A resend, or two parts of a run that a restart judged apart.
	return v.ended > stored.ended
}

// The scopes of a series.
const (
	scopeRun        = "run"
	scopeFailed     = "failed"
	scopeUnresolved = "unresolved"
)

// batch is one transaction of Put. Its statements close with it.
type batch struct {
	tx      *sql.Tx
	now     time.Time
	written int64

	findRun, deleteRun, insertRun, insertSuperseded, findSeries, insertSeries, insertMember *sql.Stmt
}

func (b *batch) prepare(ctx context.Context) (err error) {
	for statement, text := range map[**sql.Stmt]string{
		&b.findRun:   `SELECT seq, revision, started, ended FROM runs WHERE tenant = ? AND id = ?`,
		&b.deleteRun: `DELETE FROM runs WHERE seq = ?`,
		&b.insertRun: `INSERT INTO runs (tenant, id, revision, started, ended, stored_at, trace_id, conversation, report, trajectory)
			VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?)`,
		&b.insertSuperseded: `INSERT INTO runs (tenant, id, revision, started, ended, stored_at, successor) VALUES (?, ?, ?, ?, ?, ?, ?)`,
		&b.findSeries: `SELECT id FROM series
			WHERE tenant = ? AND scope = ? AND tool = ? AND verdict = ? AND reason = ? AND service = ? AND agent = ?`,
		&b.insertSeries: `INSERT INTO series (tenant, scope, tool, verdict, reason, service, agent) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		&b.insertMember: `INSERT INTO members (series, at, run) VALUES (?, ?, ?)`,
	} {
		if *statement, err = b.tx.PrepareContext(ctx, text); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) put(entry *Entry) error {
	r := &entry.Report
	v := version{revision: r.Revision, started: r.Run.Start.UnixNano(), ended: r.Run.End().UnixNano()}
	// Even a report that is itself out of date retires the ids that it lists.
	for _, id := range r.Supersedes {
		if id == r.Run.ID {
			continue
		}
		won, err := b.claim(r.Tenant, id, v)
		if won {
			_, err = b.insertSuperseded.Exec(r.Tenant, id, v.revision, v.started, v.ended, b.now.UnixMilli(), r.Run.ID)
		}
		if err != nil {
			return err
		}
	}
	if won, err := b.claim(r.Tenant, r.Run.ID, v); !won {
		return err
	}
	result, err := b.insertRun.Exec(r.Tenant, r.Run.ID, v.revision, v.started, v.ended, b.now.UnixMilli(),
		r.Run.TraceID[:], r.Run.ConversationID, entry.head, entry.trajectory)
	if err != nil {
		return err
	}
	seq, err := result.LastInsertId()
	if err != nil {
		return err
	}
	return b.index(r, seq)
}

// claim frees an id for v, unless what is stored under it is to stay.
func (b *batch) claim(tenant, id string, v version) (bool, error) {
	var seq int64
	var stored version
	switch err := b.findRun.QueryRow(tenant, id).Scan(&seq, &stored.revision, &stored.started, &stored.ended); {
	case errors.Is(err, sql.ErrNoRows):
	case err != nil || !v.replaces(stored):
		return false, err
	default:
		if _, err := b.deleteRun.Exec(seq); err != nil {
			return false, err
		}
	}
	b.written++
	return true, nil
}

func (b *batch) index(r *report.Report, seq int64) error {
	if err := b.join(r, seq, scopeRun, ""); err != nil {
		return err
	}
	tools := slices.Concat(r.Failures.Tools, r.Failures.UnresolvedTools)
	slices.Sort(tools)
	for _, tool := range slices.Compact(tools) {
		scope := scopeFailed
		if slices.Contains(r.Failures.UnresolvedTools, tool) {
			scope = scopeUnresolved
		}
		if err := b.join(r, seq, scope, tool); err != nil {
			return err
		}
	}
	return nil
}

// join makes a run a member of one series.
func (b *batch) join(r *report.Report, seq int64, scope, tool string) error {
	key := []any{r.Tenant, scope, tool, r.Verdict.String(), r.Reason.String(), r.Run.Service, r.Run.Agent}
	var series int64
	err := b.findSeries.QueryRow(key...).Scan(&series)
	if errors.Is(err, sql.ErrNoRows) {
		err = b.insertSeries.QueryRow(key...).Scan(&series)
	}
	if err != nil {
		return err
	}
	// A producer whose clock is ahead must not hold the top of the list.
	at := max(0, min(r.Run.End().UnixMilli(), b.now.UnixMilli()))
	_, err = b.insertMember.Exec(series, at, seq)
	return err
}
