package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
)

// Entry is a report that is ready to be stored.
type Entry struct {
	Report           report.Report
	head, trajectory []byte
	// inferred is set for a report that came without its problems. Those never notify.
	inferred bool
}

// NewEntry fails for a report that has no JSON form.
func NewEntry(r report.Report) (Entry, error) {
	inferred := problem.Infer(&r)
	entry := Entry{Report: r, inferred: inferred}
	var errHead, errTrajectory error
	entry.trajectory, errTrajectory = json.Marshal(r.Trajectory)
	r.Trajectory = report.Trajectory{}
	entry.head, errHead = json.Marshal(r)
	return entry, errors.Join(errHead, errTrajectory)
}

// Put stores the entries and checkpoints that are news, all or none, and returns how many
// older ones it dropped to stay within the size limit.
func (db *DB) Put(ctx context.Context, now time.Time, entries []Entry, checkpoints ...report.Checkpoint) (dropped int64, err error) {
	var b *batch
	err = transact(ctx, db.writer, func(tx *sql.Tx) (err error) {
		if b, err = newBatch(ctx, tx, now); err != nil {
			return err
		}
		b.announces = db.notices != nil
		before := b.seq
		for i := range entries {
			if err := b.put(&entries[i]); err != nil {
				return err
			}
		}
		for i := range checkpoints {
			if err := b.putCheckpoint(checkpoints[i]); err != nil {
				return err
			}
		}
		if b.seq == before {
			return nil
		}
		if err := b.exec(`UPDATE clock SET seq = ?`, b.seq); err != nil {
			return err
		}
		if dropped, err = db.fit(ctx, tx, before); err != nil || dropped == 0 {
			return err
		}
		return b.exec(forgetProblems)
	})
	if err == nil && b.noticed {
		select {
		case db.notices <- struct{}{}:
		default:
		}
	}
	return dropped, err
}

func (b *batch) put(entry *Entry) error {
	r := &entry.Report
	const insert = `INSERT INTO runs (seq, tenant, id, revision, started, ended, stored_at, successor, verdict, trace_id, conversation, report, trajectory)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?)`
	claim, started, ended := r.Standing(), r.Run.Start.UnixNano(), r.Run.End().UnixNano()
	var known []string
	// Even a report that is itself out of date retires the ids that it lists.
	for _, id := range r.Supersedes {
		if id == r.Run.ID {
			continue
		}
		won, problems, err := b.claim(r.Tenant, id, claim.OverSuperseded())
		if won {
			known = append(known, problems...)
			err = b.exec(insert, b.nextSeq(), r.Tenant, id, r.Revision, started, ended, b.now.UnixMilli(), r.Run.ID, r.Verdict.String(), nil, "", nil, nil)
		}
		if err != nil {
			return err
		}
	}
	won, problems, err := b.claim(r.Tenant, r.Run.ID, claim)
	if !won {
		return err
	}
	// A producer whose clock is ahead must not hold the top of the list.
	row := stored{Entry: entry, seq: b.nextSeq(), at: max(0, min(r.Run.End().UnixMilli(), b.now.UnixMilli())), known: append(known, problems...)}
	if err := b.exec(insert, row.seq, r.Tenant, r.Run.ID, r.Revision, started, ended, b.now.UnixMilli(), nil, nil,
		r.Run.TraceID[:], r.Run.ConversationID, entry.head, entry.trajectory); err != nil {
		return err
	}
	if err := b.index(&row); err != nil {
		return err
	}
	return b.reconsider(&row)
}

// claim frees an id, unless what is stored under it holds. It also returns the
// problems that an earlier report on the same stretch of time had.
func (b *batch) claim(tenant, id string, claim report.Standing) (won bool, problems []string, err error) {
	var seq, started, ended int64
	var head []byte
	var held report.Standing
	found, err := b.scan(newClause(`SELECT seq, revision, started, ended, coalesce(verdict, ''), report FROM runs WHERE tenant = ? AND id = ?`, tenant, id),
		&seq, &held.Revision, &started, &ended, &held.Verdict, &head)
	if !found {
		return err == nil, nil, err
	}
	held.Start, held.End, held.Superseded = time.Unix(0, started), time.Unix(0, ended), true
	if head != nil {
		var earlier report.Report
		if err := json.Unmarshal(head, &earlier); err != nil {
			return false, nil, err
		}
		if held = earlier.Standing(); !claim.Start.After(held.End) {
			problems = earlier.Problems
		}
	}
	if !claim.Replaces(held) {
		return false, nil, nil
	}
	if err = b.exec(`INSERT INTO replaced SELECT seq, tenant, id, stored_at, report FROM runs WHERE seq = ? AND report NOT NULL`, seq); err == nil {
		err = b.exec(`DELETE FROM runs WHERE seq = ?`, seq)
	}
	return err == nil, problems, err
}
