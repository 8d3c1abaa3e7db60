package notify

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/runfailure/runfailure/exporter/runstore/internal/database"
	"github.com/runfailure/runfailure/internal/model/tenant"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// Format is the shape of a notice's body.
type Format string

// The values of Format.
const (
	FormatJSON  Format = "json"
	FormatSlack Format = "slack"
)

type message struct {
	Event   database.Event    `json:"event"`
	Problem *database.Problem `json:"problem,omitempty"`
	// Count is set in place of Problem, for the event "more".
	Count  int64     `json:"count,omitempty"`
	Tenant tenant.ID `json:"tenant,omitempty"`
	URL    string    `json:"url"`
}

func newMessage(notice *database.Notice, p *database.Problem, pageURL string) message {
	m := message{Event: notice.Event, Problem: p, Tenant: notice.Tenant, URL: strings.TrimSuffix(pageURL, "/")}
	if p == nil {
		m.Count, m.URL = notice.Count, m.URL+"/problems?sort=first_seen"
	} else {
		m.URL += "/problem?id=" + url.QueryEscape(p.ID)
	}
	return m
}

func (f Format) body(m message) any {
	if f == FormatSlack {
		return forSlack(m)
	}
	return m
}

type slackMessage struct {
	// Text is what a push notification shows.
	Text   string       `json:"text"`
	Markup bool         `json:"mrkdwn"`
	Blocks []slackBlock `json:"blocks"`
}

type slackBlock struct {
	Type string    `json:"type"`
	Text slackText `json:"text"`
}

type slackText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

var slackEscape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

// forSlack has markup only in its link. The precisions keep it within the 3,000 characters of a block.
func forSlack(m message) slackMessage {
	text := vocab.Count(m.Count, "more problem") + " appeared or came back, too many to announce one by one"
	var facts []string
	if p := m.Problem; p != nil {
		text = fmt.Sprintf("New problem: %.280s", p.Title)
		if m.Event == database.EventRegressed {
			text = fmt.Sprintf("Resolved problem is back: %.280s", p.Title)
		}
		for _, fact := range [][2]string{{"service", p.Service}, {"agent", p.Agent}, {"first seen in version", p.FirstVersion}} {
			if fact[1] != "" {
				facts = append(facts, fmt.Sprintf("%s %.64s", fact[0], fact[1]))
			}
		}
		facts = append(facts, vocab.Count(p.Runs, "run"))
	}
	if m.Tenant != "" {
		facts = append(facts, fmt.Sprintf("tenant %.64s", m.Tenant))
	}
	text = slackEscape(strings.TrimSpace(text + "\n" + strings.Join(facts, " · ")))
	return slackMessage{Text: text + "\n" + slackEscape(m.URL), Blocks: []slackBlock{
		{"section", slackText{"plain_text", text}},
		{"section", slackText{"mrkdwn", "<" + slackEscape(m.URL) + "|Open in runfailure>"}},
	}}
}
