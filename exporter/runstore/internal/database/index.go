package database

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/runfailure/runfailure/internal/model/problem"
	"github.com/runfailure/runfailure/internal/model/report"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// The scopes of a series.
const (
	scopeRun        = "run"
	scopeFailed     = "failed"
	scopeUnresolved = "unresolved"
	scopeProblem    = "problem"
)

// maxAttributes bounds how many of a run's attributes can be filtered by.
const maxAttributes = 64

// stored is an entry that has its row in runs.
type stored struct {
	*Entry
	seq int64
	// at is its place in time.
	at int64
	// known are the problems that the run's earlier revision had.
	known []string
}

// index makes a run findable by everything but its id.
func (b *batch) index(row *stored) error {
	if err := b.indexSeries(row); err != nil {
		return err
	}
	r := &row.Report
	keys := slices.Sorted(maps.Keys(r.Attributes))
	for _, key := range keys[:min(len(keys), maxAttributes)] {
		if err := b.exec(`INSERT INTO attributes VALUES (?, ?, ?)`, pairOf(r.Tenant, key, r.Attributes[key]), row.at, row.seq); err != nil {
			return err
		}
	}
	for _, trace := range otherTraces(r) {
		if err := b.exec(`INSERT OR IGNORE INTO traces VALUES (?, ?, ?)`, r.Tenant, trace[:], row.seq); err != nil {
			return err
		}
	}
	return nil
}

func (b *batch) indexSeries(row *stored) error {
	r := &row.Report
	members := map[[2]string]bool{{scopeRun, ""}: true}
	for _, tool := range slices.Concat(r.Failures.Tools, r.Failures.UnresolvedTools) {
		scope := scopeFailed
		if slices.Contains(r.Failures.UnresolvedTools, tool) {
			scope = scopeUnresolved
		}
		members[[2]string{scope, tool}] = true
	}
	// Each is joined before the next is admitted, which could else take it for one with no runs.
	joined := map[string]bool{}
	for _, p := range problem.Of(r) {
		id, err := b.sawProblem(row, &p)
		if err == nil && !joined[id] {
			joined[id], err = true, b.join(row, scopeProblem, id)
		}
		if err != nil {
			return err
		}
	}
	for member := range members {
		if err := b.join(row, member[0], member[1]); err != nil {
			return err
		}
	}
	return nil
}

// join makes a run a member of one series.
func (b *batch) join(row *stored, scope, name string) error {
	r := &row.Report
	const labels = `(tenant, scope, tool, verdict, reason, service, agent, version, reply, silent)`
	const values = `(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	key := []any{r.Tenant, scope, name, r.Verdict.String(), r.Reason.String(), r.Run.Service, r.Run.Agent, r.Run.Version, r.Reply.String(), r.Silent}
	var series int64
	found, err := b.scan(newClause(`SELECT id FROM series WHERE `+labels+` = `+values, key...), &series)
	if err == nil && !found {
		_, err = b.scan(newClause(`INSERT INTO series `+labels+` VALUES `+values+` RETURNING id`, key...), &series)
	}
	if err != nil {
		return err
	}
	return b.exec(`INSERT INTO members (series, at, run) VALUES (?, ?, ?)`, series, row.at, row.seq)
}

func pairOf(tenant, key, value string) []byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%d:%s%d:%s%s", len(tenant), tenant, len(key), key, value))
	return sum[:16]
}

// otherTraces also reads the evidence, where alone the first release named them.
func otherTraces(r *report.Report) (traces []vocab.TraceID) {
	for _, text := range r.Run.OtherTraces {
		var trace vocab.TraceID
		if trace.UnmarshalText([]byte(text)) == nil {
			traces = append(traces, trace)
		}
	}
	for i := range r.Evidence {
		if trace := r.Evidence[i].TraceID; !trace.IsZero() {
			traces = append(traces, trace)
		}
	}
	return traces
}
