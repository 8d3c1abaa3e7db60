package tracker

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/runfailure/runfailure/internal/judge/assemble"
	"github.com/runfailure/runfailure/internal/model/record"
	"github.com/runfailure/runfailure/internal/model/vocab"
)

// link is something that a tenant's parts have in common, and that may make them one run.
type link struct {
	id   [16]byte
	kind linkKind
}

// linkKind is stored in the journal by its number.
type linkKind uint8

const (
	linkRun linkKind = iota
	linkConversation
	// linkPause is a conversation in which this part may be waiting.
	linkPause
	// linkSession is a conversation whose runs are not bounded by their traces.
	linkSession
	// linkAwaited is a conversation together with a call that a pause waits for.
	linkAwaited
	// linkBelow is a trace in which a span may yet come above this filed part, and change its run.
	linkBelow
)

func namedLink(kind linkKind, name string) link { return link{xxh3.HashString128(name).Bytes(), kind} }

func conversationLink(id string) link { return namedLink(linkConversation, id) }

// traceLink is the link of the run that has a trace's id for its own, as runs do by default.
func traceLink(id vocab.TraceID) link { return link{id, linkRun} }

func runLink(runID string) link {
	var id vocab.TraceID
	if len(runID) != 2*len(id) || id.UnmarshalText([]byte(runID)) != nil {
		return namedLink(linkRun, runID)
	}
	return traceLink(id)
}

// paused narrows a conversation's link to its parts that may be waiting.
func (l link) paused() link { return link{l.id, linkPause} }

// awaiting narrows a conversation's link to one thing that is waited for in it.
func (l link) awaiting(what record.Hash) link {
	return link{xxh3.Hash128(binary.LittleEndian.AppendUint64(l.id[:], uint64(what))).Bytes(), linkAwaited}
}

// awaitedLinks are equal for a waiting call and the one that takes it up.
func awaitedLinks(conversation link, call *assemble.Call) (links []link) {
	action := &call.Tool.Action
	if action.Target.Source.Visible() {
		links = append(links, conversation.awaiting(record.Hash(xxh3.Hash(action.Target.Digest[:]))))
	}
	if action.CallID != 0 {
		links = append(links, conversation.awaiting(action.CallID))
	}
	return links
}

// recentLinks bounds the search for a repeat. A link that is listed twice only costs its bytes.
const recentLinks = 64

// link reports whether l is new to the part.
func (p *part) link(l link) bool {
	if slices.Contains(p.links[max(0, len(p.links)-recentLinks):], l) {
		return false
	}
	p.links = append(p.links, l)
	if !p.relinked {
		p.relinked, p.shard.relinked = true, append(p.shard.relinked, p)
	}
	if p.mayPause {
		p.linkPause(l)
	}
	return true
}

func (p *part) linkPause(l link) {
	if l.kind == linkConversation {
		p.link(l.paused())
	}
}
