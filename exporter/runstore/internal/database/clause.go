package database

import "strings"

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

// oneOf adds no condition for no values.
func oneOf[E ~string](c *clause, column string, values []E) {
	if len(values) == 0 {
		return
	}
	c.add(` AND ` + column + ` IN (?` + strings.Repeat(`, ?`, len(values)-1) + `)`)
	for _, value := range values {
		c.args = append(c.args, string(value))
	}
}
