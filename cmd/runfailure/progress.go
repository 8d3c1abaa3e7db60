package main

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/jonboulle/clockwork"
	"golang.org/x/term"
)

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// progress keeps one line on a terminal up to date, once the work has turned out to be long.
type progress struct {
	out   io.Writer
	clock clockwork.Clock
	verb  string
	unit  func(int64) string
	// total is 0 when it is not known.
	total, done int64

	next  time.Time
	shown bool
}

func newProgress(verb string, total int64, unit func(int64) string) *progress {
	out := io.Discard
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		out = os.Stderr
	}
	return &progress{out: out, clock: clockwork.NewRealClock(), verb: verb, unit: unit, total: total}
}

func (p *progress) add(amount int) {
	p.done += int64(amount)
	now := p.clock.Now()
	if p.next.IsZero() {
		p.next = now.Add(progressDelay)
	}
	if now.Before(p.next) {
		return
	}
	p.next, p.shown = now.Add(progressInterval), true
	line := p.verb + " " + p.unit(p.done)
	if p.total > 0 {
		line += fmt.Sprintf(" of %s (%d%%)", p.unit(p.total), min(100, 100*p.done/p.total))
	}
	fmt.Fprint(p.out, eraseLine+line)
}

func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.out, eraseLine)
	}
}

func megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/1e6) }
