package render

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Color says whether text is coloured.
type Color bool

// ColorFor colours what goes to a terminal, unless the user has opted out.
func ColorFor(out *os.File) Color {
	return Color(term.IsTerminal(int(out.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

var ansiStyles = map[vocab.Verdict]string{
	vocab.VerdictFailed:    "1;31",
	vocab.VerdictUnknown:   "1;35",
	vocab.VerdictDegraded:  "1;33",
	vocab.VerdictWaiting:   "34",
	vocab.VerdictCancelled: "2",
	vocab.VerdictRecovered: "36",
	vocab.VerdictClean:     "32",
}

func (c Color) paint(verdict vocab.Verdict, words string) string {
	if !c {
		return words
	}
	return "\x1b[" + ansiStyles[verdict] + "m" + words + "\x1b[0m"
}

// label is the word that opens a paragraph.
func (c Color) label(verdict vocab.Verdict, word string) string {
	return c.paint(verdict, fmt.Sprintf("%-8s", strings.ToUpper(word)))
}

// totals is empty if there is no run.
func (c Color) totals(verdicts map[vocab.Verdict]int64) string {
	var runs int64
	var parts []string
	for _, verdict := range vocab.Verdicts() {
		if n := verdicts[verdict]; n > 0 {
			runs += n
			parts = append(parts, c.paint(verdict, fmt.Sprintf("%d %s", n, verdict)))
		}
	}
	if runs == 0 {
		return ""
	}
	return vocab.Count(runs, "run") + ": " + strings.Join(parts, ", ")
}
