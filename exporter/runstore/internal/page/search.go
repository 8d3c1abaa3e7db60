package page

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/exporter/runstore/internal/store"
)

const maxSuggestions = 20

// noReport says where a run without a verdict stands.
func noReport(r request, id string, answer store.Answer) screen {
	if answer.State == store.StateAmbiguous {
		m := message{Heading: "This trace holds several runs", ID: id, Text: "Each has its own verdict.", Here: r.here}
		for _, candidate := range answer.Candidates {
			m.Runs = append(m.Runs, store.Similar{ID: candidate})
		}
		return m.screen(http.StatusConflict)
	}
	s := message{
		Heading: "No verdict yet", ID: id,
		Text: "Spans of this run have arrived. It is judged once it has ended or gone quiet. This page reloads by itself.",
	}.screen(http.StatusAccepted)
	s.Refresh = true
	return s
}

// search looks for what a visitor may have meant by a text that is no id as it stands.
func (p *pages) search(r request, text string) (screen, error) {
	similar, more, err := p.store.Search(r.Context(), r.owner, text, maxSuggestions)
	if err != nil {
		return screen{}, err
	}
	// Stray spaces and the case of letters are forgiven, as long as one run fits.
	meant := []string{text}
	if alike := slices.DeleteFunc(slices.Clone(similar), func(s store.Similar) bool { return !strings.EqualFold(s.ID, text) }); len(alike) == 1 {
		meant = append(meant, alike[0].ID)
	}
	for _, id := range meant {
		answer, err := p.store.Lookup(r.Context(), r.owner, id)
		if err != nil {
			return screen{}, err
		}
		if answer.State != store.StateUnseen {
			return p.show(r, id, answer)
		}
	}
	m := message{Heading: "Runs whose id starts like this", ID: text, Text: "No run has exactly this id.", Here: r.here, Runs: similar}
	key, value, isPair := strings.Cut(text, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch {
	case more:
		m.Text += fmt.Sprintf(" More than %d match, and the rest are not shown: type more of the id.", maxSuggestions)
	case len(similar) > 0:
	case isPair && key != "" && value != "":
		return screen{redirect: r.here.List().WithAttribute(key, value)}, nil
	default:
		m.Heading, m.Text = "No run with this id", "None of its spans has been seen here, or it is no longer kept."
	}
	return m.screen(http.StatusNotFound), nil
}
