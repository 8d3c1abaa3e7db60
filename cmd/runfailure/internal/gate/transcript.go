package gate

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// turn is what Claude Code's transcript says of the work on one prompt.
type turn struct {
	// start is zero if the transcript does not have the prompt.
	start time.Time
	// ran counts the tool calls that get a span, and refused those that failed their tool's own checks, which get none.
	ran, refused int64
}

// readTurn passes over lines that it does not know, since the format is not documented.
func readTurn(transcript io.Reader, promptID string) (t turn, err error) {
	lines, seen := bufio.NewReader(transcript), map[string]bool{}
	for err == nil {
		var line string
		line, err = lines.ReadString('\n')
		row := gjson.Parse(line)
		if !strings.Contains(line, promptID) || row.Get("promptId").Str != promptID || row.Get("isSidechain").Bool() {
			continue
		}
		if t.start.IsZero() {
			t.start = row.Get("timestamp").Time()
		}
		for _, result := range row.Get(`message.content.#(type=="tool_result")#`).Array() {
			id := result.Get("tool_use_id").Str
			switch {
			case seen[id]:
			case strings.HasPrefix(result.Get("content").Str, "<tool_use_error>"):
				t.refused++
			default:
				t.ran++
			}
			seen[id] = true
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return t, err
}
