package page

import (
	"fmt"
	"html/template"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

var formats = template.FuncMap{
	"count":   humanize.Comma,
	"plural":  plural,
	"words":   func(value fmt.Stringer) string { return words(value.String()) },
	"cause":   cause,
	"seconds": seconds,
	"cost":    func(cost *float64) string { return strconv.FormatFloat(significant(*cost), 'f', -1, 64) },
	"percent": func(share *float64) string { return fmt.Sprintf("%.0f%%", math.Floor(*share*100+1e-9)) },
	"utc":     func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
	"ago":     ago,
	"short":   vocab.ShortRun,
	"join":    func(names []string) string { return strings.Join(names, ", ") },
	"runLink": runLink,
}

func plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return humanize.Comma(n) + " " + noun
}

func words(name string) string {
	return strings.NewReplacer("_", " ", "llm", "LLM").Replace(name)
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

func cause(c vocab.Cause, exitCode int64) string {
	switch {
	case c == vocab.CauseExitCode && exitCode != 0:
		return fmt.Sprint("exit code ", exitCode)
	case c == vocab.CauseStatus:
		return "error status"
	case c == vocab.CauseResult:
		return "error in its result"
	}
	return words(c.String())
}

func seconds(s float64) string {
	switch {
	case math.Abs(s) < 0.9995:
		return fmt.Sprintf("%.0f ms", s*1000)
	case s < 59.95:
		return fmt.Sprintf("%.1f s", s)
	}
	whole := int64(math.Round(s))
	if whole < 3600 {
		return fmt.Sprintf("%d min %d s", whole/60, whole%60)
	}
	return fmt.Sprintf("%d h %d min", whole/3600, whole/60%60)
}

// significant drops the noise of summed floats, but never rounds a cost to zero.
func significant(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 6, 64), 64)
	return rounded
}

func ago(t, now time.Time) string {
	switch age := now.Sub(t); {
	case age < -time.Minute:
		return "in the future"
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%d min ago", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%d h ago", age/time.Hour)
	default:
		return fmt.Sprintf("%d days ago", age/(24*time.Hour))
	}
}
