package tracker

import (
	"slices"

	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/state/codec"
)

// repack carries out each run's fate.
func (r *review) repack() {
	gone := map[*record.Record]bool{}
	existing := r.views
	for _, run := range r.runs {
		if run.fate == fateStay {
			continue
		}
		moved := r.takeOut(run, gone)
		switch run.fate {
		case fateFile:
			r.file(run, moved, run.Frame())
		case fateRemnant:
			r.file(run, run.remnant, run.Frame())
		default:
			delete(r.ledgers, run.ID)
		}
	}
	for _, v := range existing {
		if v.own && v.isMain() && v.hasFilings {
			// Resends of filed spans would outlive their run, and make another.
			v.rewritten = v.rewritten || len(v.records) < v.log.Len()
			for _, rec := range r.prunable(v) {
				gone[rec], v.rewritten = true, true
			}
		}
	}
	for _, v := range existing {
		if v.rewritten {
			r.rewrite(v, gone)
		}
	}
}

// takeOut takes a run out of the parts that it leaves, and returns its records there if they are to be filed.
func (r *review) takeOut(run *trackedRun, gone map[*record.Record]bool) (moved []record.Record) {
	leaves := map[vocab.TraceID]bool{}
	for _, v := range run.views {
		if run.fate != fateFile || run.needsFiling(v) {
			leaves[v.part.key.Trace] = true
		}
	}
	for _, rec := range run.Records {
		if leaves[rec.Trace] {
			if gone[rec] = true; run.fate == fateFile {
				moved = append(moved, *rec)
			}
		}
	}
	run.views = slices.DeleteFunc(run.views, func(v *view) bool {
		v.rewritten = v.rewritten || leaves[v.part.key.Trace]
		v.hasFilings = v.hasFilings || leaves[v.part.key.Trace] && run.fate == fateFile
		return leaves[v.part.key.Trace]
	})
	return moved
}

// file gives a run a filed part in each trace of the records.
func (r *review) file(run *trackedRun, records []record.Record, frame []*record.Record) {
	for _, own := range byTrace(records) {
		key := Key{r.owner, own[0].Trace}
		above := packFrame(frame, key.Trace)
		s := r.shardOf(key.Trace)
		s.mu.Lock()
		p := s.create(Ref{key, r.nextLife()}, filedPart, r.now)
		p.frame = above
		r.fill(p, own)
		if main := s.mains[key.slot()]; main != nil {
			main.shared = true
		}
		s.mu.Unlock()
		v := r.view(p)
		v.own, v.rewritten, v.runs = true, true, []*trackedRun{run}
		r.views, run.views = append(r.views, v), append(run.views, v)
	}
}

// packFrame encodes those of some spans that are in a trace, each once.
func packFrame(spans []*record.Record, trace vocab.TraceID) codec.Snapshot {
	var frame codec.Log
	for _, rec := range spans {
		if rec.Trace == trace && !frame.Has(rec) {
			frame.Add(rec)
		}
	}
	return frame.Snapshot().Clone()
}

// fill needs the part's shard locked.
func (t *Tracker) fill(p *part, records []record.Record) {
	for i := range records {
		if p.kind == filedPart {
			t.index.addSpan(p, records[i].ID)
		}
		p.put(&records[i])
	}
}

// rewrite gives a part a new life with the records that stay and those that have come since the view.
func (r *review) rewrite(v *view, gone map[*record.Record]bool) {
	v.runs = slices.DeleteFunc(v.runs, func(run *trackedRun) bool { return !slices.Contains(run.views, v) })
	var kept []record.Record
	for i := range v.records {
		if !gone[&v.records[i]] {
			kept = append(kept, v.records[i])
		}
	}
	var above []*record.Record
	for _, run := range v.runs {
		above = append(above, slices.DeleteFunc(run.Frame(), func(rec *record.Record) bool { return r.holder(rec) == v && !gone[rec] })...)
	}
	frame := packFrame(above, v.part.key.Trace)
	// The spans around a run serve the next only in a trace that has shown it may have more.
	useful := len(v.runs) > 0 || v.isMain() && v.hasFilings && len(kept) > 0 || hasEvidence(kept)
	v.locked(func(p *part, stale bool) {
		if !useful && !stale {
			r.remove(v)
			return
		}
		if stale {
			kept = append(kept, p.log.Snapshot().AppendTo(nil, p.key.Trace)[v.log.Len():]...)
		}
		r.changes.Forgotten = append(r.changes.Forgotten, p.ref())
		r.index.drop(p)
		p.life, p.frame, p.contents = r.nextLife(), frame, contents{shared: p.shared}
		r.fill(p, kept)
	})
}

func hasEvidence(records []record.Record) bool {
	return slices.ContainsFunc(records, func(rec record.Record) bool { return isEvidence(&rec) })
}

// remove needs the part's shard locked.
func (r *review) remove(v *view) {
	v.gone = true
	r.forget(v.part, r.changes)
}

// forget needs the part's shard locked.
func (t *Tracker) forget(p *part, changes *Changes) {
	changes.Forgotten = append(changes.Forgotten, p.ref())
	t.index.drop(p)
	p.remove()
}
