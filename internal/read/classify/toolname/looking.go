package toolname

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/read/classify/words"
)

// inertNames are whole names, without separators, of tools that change nothing outside the agent.
var inertNames = words.SetOf(
	// Final answers and structured output: smolagents, Pydantic AI, Claude Code, OpenHands, Cline, Google ADK, Browser Use.
	`finalanswer finalresult finaloutput structuredoutput structuredresponse finish attemptcompletion setmodelresponse done
	submitanswer submitfinalanswer taskcomplete ` +
		// An agent's own notes: Claude Code, Deep Agents, MCP's sequential thinking.
		`todowrite writetodos sequentialthinking ` +
		// Reads that no verb gives away: MCP's git, memory and time servers, Chrome DevTools, Context7, Firecrawl,
		// smolagents, and search engines as LangChain names them.
		`converttime firecrawlmap gotodefinition opennodes selectpage testconnection
		gitlog gitblame resolvelibraryid sleep visitpage visitwebpage arxiv duckduckgo pubmed serpapi tavily wikipedia wolframalpha`)

var (
	// viewNouns end the name of a tool that has no verb and shows what it names: git_status, directory_tree.
	viewNouns = words.SetOf(`
		analysis balance details docs forecast health history info leaderboard logs metrics output overview rankings results
		schema statistics stats status summary time tree usage weather whoami pwd
		diagnostics directions price prices ps replies branches healthcheck remotes uptime`)
	// The things that are no verbs before one of aboutNouns: order_status is a read, though post_status is not.
	things     = words.SetOf(`book build call commit issue order refund release`)
	aboutNouns = words.SetOf(`details history info status`)
	// pageWords show that a tool works on a web page, and so does one of pageVerbs as a whole name.
	pageWords = words.SetOf(`accessibility aria browser chrome devtools dom playwright puppeteer selenium`)
	pageVerbs = words.SetOf(`click dblclick drag fill hover tap type`)
	// pageViews only look at a page, or move to another: browser_snapshot, new_page.
	pageViews = words.SetOf(`back close console forward goto hover messages open page pages requests resize scroll snapshot tab tabs`)
	// pageFillers are all else that the name of such a tool may have.
	pageFillers = words.SetOf(`capture down go network new select switch take up url`)
	// lightVerbs add nothing to a screenshot.
	lightVerbs = words.SetOf(`capture take`)
	// archiveWords make a write of extract.
	archiveWords = words.SetOf(`archive file files tar tarball to zip`)
	// agentWords name a tool that may do anything that it is asked.
	agentWords = words.SetOf(`agent assistant bot expert specialist subagent worker`)
)

// looks reports whether a name with no reading verb is that of a read all the same.
func looks(own []string, inBrowser bool) bool {
	joined := strings.Join(own, "")
	switch {
	case inertNames[joined], strings.HasPrefix(joined, "finalresult"), len(own) > 1 && own[0] == "is":
		return true
	case slices.Contains(own, "extract"):
		return !archiveWords.Any(own) && !writeVerbs.Any(own) && !slices.Contains(own, "and")
	case len(own) == 2 && lightVerbs[own[0]] && own[1] == "screenshot":
		return true
	default:
		return inBrowser && pageViews.Any(own) &&
			!slices.ContainsFunc(own, func(w string) bool { return !pageViews[w] && !pageFillers[w] && !pageWords[w] && w != "mcp" })
	}
}

// viewOf returns the noun that a tool with no verb is named for, if it is one that tools show.
func viewOf(own []string) string {
	if joined := strings.Join(own, ""); joined == "snapshot" || joined == "takesnapshot" {
		return Snapshot
	}
	last := len(own) - 1
	if last < 0 || !viewNouns[own[last]] {
		return ""
	}
	rest := own
	if last > 0 && things[own[last-1]] && aboutNouns[own[last]] {
		rest = own[:last-1]
	}
	if slices.ContainsFunc(rest, isVerb) {
		return ""
	}
	return own[last]
}

// Snapshot is the view that is a copy, and so a write, when it is of a volume or a machine.
const Snapshot = "snapshot"
