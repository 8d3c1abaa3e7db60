package filter

import (
	"fmt"
	"strconv"
	"strings"
)

// Cursor is a position in the list of runs. The zero value is its start.
type Cursor struct {
	At, Seq int64
}

const cursorBase = 36

// String is empty for the zero value.
func (c Cursor) String() string {
	if c == (Cursor{}) {
		return ""
	}
	return strconv.FormatInt(c.At, cursorBase) + "." + strconv.FormatInt(c.Seq, cursorBase)
}

// ParseCursor is the inverse of Cursor.String.
func ParseCursor(text string) (Cursor, error) {
	if text == "" {
		return Cursor{}, nil
	}
	first, second, _ := strings.Cut(text, ".")
	at, errAt := strconv.ParseInt(first, cursorBase, 64)
	seq, errSeq := strconv.ParseInt(second, cursorBase, 64)
	if errAt != nil || errSeq != nil {
		return Cursor{}, fmt.Errorf("cursor: %.64q did not come from an earlier answer", text)
	}
	return Cursor{At: at, Seq: seq}, nil
}
