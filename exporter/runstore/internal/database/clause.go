package database

import (
	"fmt"
	"strings"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// clause is a piece of SQL with the values of its placeholders.
type clause struct {
	text string
	args []any
}

func newClause(text string, args ...any) clause { return clause{text, args} }

func (c *clause) add(text string, args ...any) {
	c.text += text
	c.args = append(c.args, args...)
}

func (c *clause) addClause(other clause) { c.add(other.text, other.args...) }

// seriesOf is the condition on the series s that hold the filter's runs, each run once.
func seriesOf(owner tenant.ID, f *filter.Filter) clause {
	c := labelsOf(owner, f)
	switch {
	case f.UnresolvedTool != "":
		c.add(` AND s.scope = ? AND s.tool = ?`, scopeUnresolved, f.UnresolvedTool)
	case f.Tool != "":
		c.add(` AND s.scope IN (?, ?) AND s.tool = ?`, scopeFailed, scopeUnresolved, f.Tool)
	default:
		c.add(` AND s.scope = ? AND s.tool = ''`, scopeRun)
	}
	return c
}

func labelsOf(owner tenant.ID, f *filter.Filter) clause {
	c := newClause(`s.tenant = ?`, string(owner))
	oneOf(&c, "s.verdict", f.Verdicts)
	oneOf(&c, "s.reason", f.Reasons)
	if f.Service != "" {
		c.add(` AND s.service = ?`, f.Service)
	}
	if f.Agent != "" {
		c.add(` AND s.agent = ?`, f.Agent)
	}
	return c
}

func oneOf[E fmt.Stringer](c *clause, column string, values []E) {
	if len(values) == 0 {
		return
	}
	c.add(` AND ` + column + ` IN (?` + strings.Repeat(`, ?`, len(values)-1) + `)`)
	for _, value := range values {
		c.args = append(c.args, value.String())
	}
}

// inConversation joins the runs r of a conversation to their members m and series s.
func inConversation(owner tenant.ID, conversation string, series clause, within interval) clause {
	c := newClause(` FROM runs r CROSS JOIN members m ON m.run = r.seq CROSS JOIN series s ON s.id = m.series
		WHERE r.tenant = ? AND r.conversation = ? AND m.at >= ? AND m.at < ? AND `, string(owner), conversation, within.from, within.to)
	c.addClause(series)
	return c
}

// interval is from (included) and to (excluded), in Unix milliseconds.
type interval struct{ from, to int64 }

// endOfTime is a multiple of every grain, so an open interval has no ragged edge.
var endOfTime = time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli()

func intervalOf(f *filter.Filter) interval {
	within := interval{from: max(0, f.Since.UnixMilli()), to: endOfTime}
	if !f.Until.IsZero() {
		within.to = f.Until.UnixMilli()
	}
	return within
}
