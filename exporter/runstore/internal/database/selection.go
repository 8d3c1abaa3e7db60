package database

import (
	"maps"
	"slices"
	"time"

	"github.com/runfailure/runfailure/exporter/runstore/internal/filter"
	"github.com/runfailure/runfailure/internal/model/tenant"
)

// selection is a filter in SQL. It picks members m of series s.
type selection struct {
	series clause
	within interval
	// lead is a table of runs l to start from, with its condition. Without one, the series lead.
	lead, leadWhere clause
	// order is the alias whose at and run an index has in order.
	order string
	// rest has to be tested on each member, so the running totals are of no use.
	rest clause
}

// member names series by what their runs have in common. With no names it names all of its scopes.
type member struct {
	scopes, names []string
}

// membersOf are the series that each of the filter's runs is in, one of each.
func membersOf(f *filter.Filter) (members []member) {
	if f.Problem != "" {
		members = append(members, member{[]string{scopeProblem}, []string{f.Problem}})
	}
	if f.UnresolvedTool != "" {
		members = append(members, member{[]string{scopeUnresolved}, []string{f.UnresolvedTool}})
	} else if f.Tool != "" {
		members = append(members, member{[]string{scopeFailed, scopeUnresolved}, []string{f.Tool}})
	}
	return members
}

// runsOf selects each of the filter's runs once.
func runsOf(owner tenant.ID, f *filter.Filter) selection {
	if members := membersOf(f); len(members) > 0 {
		return newSelection(owner, f, members[0], members[1:])
	}
	return newSelection(owner, f, member{[]string{scopeRun}, []string{""}}, nil)
}

func newSelection(owner tenant.ID, f *filter.Filter, main member, others []member) selection {
	s := selection{series: labelsOf(owner, f), within: intervalOf(f), order: "m"}
	oneOf(&s.series, "s.scope", main.scopes)
	oneOf(&s.series, "s.tool", main.names)
	for _, other := range others {
		s.rest.add(` AND EXISTS (SELECT 1 FROM members om CROSS JOIN series os ON os.id = om.series WHERE om.run = m.run`)
		oneOf(&s.rest, "os.scope", other.scopes)
		oneOf(&s.rest, "os.tool", other.names)
		s.rest.add(`)`)
	}
	if f.Conversation != "" {
		s.lead = newClause(`runs l CROSS JOIN members m ON m.run = l.seq`)
		s.leadWhere = newClause(` AND l.tenant = ? AND l.conversation = ?`, string(owner), f.Conversation)
	}
	for _, key := range slices.Sorted(maps.Keys(f.Attributes)) {
		pair := pairOf(string(owner), key, f.Attributes[key])
		if s.lead.text == "" {
			s.lead, s.order = newClause(`attributes l CROSS JOIN members m ON m.run = l.run`), "l"
			s.leadWhere = newClause(` AND l.pair = ?`, pair)
		} else {
			s.rest.add(` AND EXISTS (SELECT 1 FROM attributes a WHERE a.pair = ? AND a.at = m.at AND a.run = m.run)`, pair)
		}
	}
	return s
}

func labelsOf(owner tenant.ID, f *filter.Filter) clause {
	c := newClause(`s.tenant = ?`, string(owner))
	oneOf(&c, "s.verdict", f.Verdicts)
	oneOf(&c, "s.reason", f.Reasons)
	oneOf(&c, "s.reply", f.Replies)
	for _, label := range [][2]string{{"s.service", f.Service}, {"s.agent", f.Agent}, {"s.version", f.Version}} {
		if label[1] != "" {
			c.add(` AND `+label[0]+` = ?`, label[1])
		}
	}
	if f.Silent != nil {
		c.add(` AND s.silent = ?`, *f.Silent)
	}
	return c
}

// members is a FROM and a WHERE that visit the selected members one by one.
func (s selection) members() clause {
	c := newClause(` FROM series s CROSS JOIN members m ON m.series = s.id`)
	if s.lead.text != "" {
		c = newClause(` FROM ` + s.lead.text + ` CROSS JOIN series s ON s.id = m.series`)
	}
	c.add(` WHERE `+s.order+`.at >= ? AND `+s.order+`.at < ? AND `, s.within.from, s.within.to)
	c.addClause(s.series)
	c.addClause(s.leadWhere)
	c.addClause(s.rest)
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
