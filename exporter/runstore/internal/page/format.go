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
	"cause":   vocab.Cause.Words,
	"seconds": seconds,
	"cost":    func(cost *float64) string { return strconv.FormatFloat(significant(*cost), 'f', -1, 64) },
	"percent": func(share *float64) string { return fmt.Sprintf("%.0f%%", math.Floor(*share*100+1e-9)) },
	"utc":     func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
	"ago":     ago,
	"short":   vocab.ShortRun,
	"join":    func(names []string) string { return strings.Join(names, ", ") },
	"clip":    clip,
	"share":   share,
	"why":     why,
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

// maxHeadline is about two lines. What is cut from a summary stands in full among the run's failures.
const maxHeadline = 180

func clip(text string) string {
	letters := []rune(text)
	if len(letters) <= maxHeadline {
		return text
	}
	return strings.TrimRight(string(letters[:maxHeadline-1]), " ,:(…") + "…"
}

// share never rounds to none or to all.
func share(part float64) string {
	switch {
	case part > 0 && part < 0.001:
		return "< 0.1%"
	case part > 0.999 && part < 1:
		return "> 99.9%"
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", 100*part), ".0") + "%"
}

func why(category vocab.Category, httpStatus int64, errorType string) []string {
	return vocab.Diagnosis(vocab.Category(words(category.String())), httpStatus, errorType)
}

func capitalized(text string) string { return strings.ToUpper(text[:1]) + text[1:] }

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
