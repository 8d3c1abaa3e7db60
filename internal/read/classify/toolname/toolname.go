// Package toolname says what a tool's name gives away.
package toolname

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/read/classify/words"
)

// Traits is what a name says about its tool.
type Traits struct {
	// Words are the name's words, without an MCP server's prefix.
	Words []string
	// Reads is set when the tool only reads, and Writes when some verb surely writes.
	Reads, Writes bool
	// NamesWrite is set when some verb writes, or may.
	NamesWrite bool
	// View is what a tool with no verb seems to show, and MaySearch is set when it could be a search. The arguments settle both.
	View      string
	MaySearch bool
	// RunsStatements is set when SQL or GraphQL in the arguments would be run, and OnDatabase when the name says that it takes some.
	RunsStatements, OnDatabase bool
	// OnPage is set for a tool that works on a web page.
	OnPage bool
	// Creates is set when the tool makes or sends something new.
	Creates bool
	// SendsRequest is set for a name such as send_request, which does what its HTTP method says.
	// DefaultsToGet is set when it is a plain HTTP client.
	SendsRequest, DefaultsToGet bool
	// Shell is set for a tool that runs command lines, whatever its arguments.
	Shell bool
	// MayBeShell is set for one that does if it has a command argument, and NoShell for one that does not even then.
	MayBeShell, NoShell bool
	// EditsFile is set for a tool that writes or edits a file, and OnPaths for any that is about files or folders.
	EditsFile, OnPaths bool
	// SavesFile is set for another tool that would write a file that it is given, such as save_workbook.
	SavesFile bool
	// RunsCode is set when an argument named code is a program, not a coupon or a country.
	RunsCode bool
	// Dispatches is set for a name such as call_tool.
	Dispatches bool
	// Specific is set when the name says what the tool itself does, as update_alarm does, and Verbless when it has no verb at all.
	Specific, Verbless bool
}

// Read returns the traits of a tool's name.
func Read(name string) Traits {
	inBrowser := pageWords.Any(words.Split(name))
	if at := strings.LastIndex(name, "__"); at >= 0 && at+2 < len(name) {
		name = name[at+2:]
	}
	all := words.Split(name)
	// In search.create_index, the verb to go by is the one after the namespace.
	own := words.Split(name[strings.LastIndexAny(name, "./:")+1:])
	if !slices.ContainsFunc(own, isVerb) {
		own = all
	}
	t := Traits{
		Words:        all,
		Writes:       writeVerbs.Any(own),
		Creates:      createVerbs.Any(own),
		SendsRequest: requestWords.Any(own) && !slices.ContainsFunc(own, func(w string) bool { return isVerb(w) && !requestVerbs[w] }),
		EditsFile:    editsFile(own),
		RunsCode:     codeWords.Any(all) && (len(all) == 1 || codeWords.Any(slices.DeleteFunc(slices.Clone(all), isCode))),
		Dispatches:   dispatchVerbs.Any(all) && dispatchNouns.Any(all),
	}
	t.Specific = slices.ContainsFunc(own, isSpecificVerb) && !dispatchNouns.Any(all)
	t.Verbless = !slices.ContainsFunc(all, isVerb)
	t.Reads = !t.EditsFile && (reads(own) || looks(own, inBrowser))
	t.NamesWrite = t.Writes || t.EditsFile || nounVerbs.Any(own)
	t.RunsStatements, t.OnDatabase = runsStatements(own), databaseWords.Any(all)
	t.View, t.MaySearch = viewOf(own), t.Verbless && !t.OnDatabase && !agentWords.Any(all)
	t.OnPage = inBrowser || pageVerbs.All(own)
	t.DefaultsToGet = t.SendsRequest && (slices.Contains(own, "http") || slices.Contains(own, "curl"))
	t.SavesFile = savingVerbs.Any(own) || editVerbs.Any(own) && documents[own[len(own)-1]]
	t.OnPaths = t.EditsFile || pathWords.Any(all)
	t.NoShell = t.Reads || t.EditsFile || otherLanguages.Any(all) && !shells.Any(all)
	t.Shell = !t.NoShell && (shells.Any(all) || shellFillers.All(own) && commandWords.Any(own))
	t.MayBeShell = !t.NoShell && shellHints.Any(all)
	return t
}

// IsReadOperation reports whether an operation, such as an editor's "view" or an HTTP method, only reads.
func IsReadOperation(operation string) bool {
	return operation != "" && reads(words.Split(operation))
}

func isCode(word string) bool { return word == "code" }

func isVerb(word string) bool { return readVerbs[word] || writeVerbs[word] || nounVerbs[word] }

func isSpecificVerb(word string) bool {
	return (readVerbs[word] || writeVerbs[word]) && !vagueVerbs[word]
}

func reads(name []string) bool {
	for i, word := range name {
		rest := name[i+1:]
		switch {
		case writeVerbs[word]:
			return false
		case nounVerbs[word] && !isSubject(word, rest):
			return false
		case readNouns[word] && len(rest) == 1 && (i > 0 && writeVerbs[rest[0]] || resourceVerbs[rest[0]]):
			// The verb of mailing_list_subscribe comes last.
			return false
		case leadingNouns[word] && len(rest) > 1 && resourceVerbs[rest[len(rest)-1]] && !questionWords[rest[len(rest)-2]]:
			// So does that of compute_instances_delete.
			return false
		case word == "load" && slices.Contains(rest, "into"):
			return false
		case readVerbs[word]:
			return !joinsWrite(rest) && (word != "check" || len(rest) == 0 || !particles[rest[0]])
		}
	}
	return false
}

// isSubject reports whether a word that could be a verb only names what a later verb reads.
func isSubject(word string, rest []string) bool {
	at := slices.IndexFunc(rest, sureReadVerbs.Has)
	switch {
	case at < 0:
		return false
	case !readNouns[rest[at]]:
		return true
	case at == len(rest)-1:
		// Generated clients put the HTTP method first.
		return word != "post" && (at == 0 || rest[at] != "list")
	default:
		return at == 0 && !compounds[rest[1]] && !writeVerbs[rest[1]]
	}
}

// joinsWrite reports whether the words after a reading verb go on to a writing one.
func joinsWrite(rest []string) bool {
	for i := 0; i+1 < len(rest); i++ {
		if rest[i] != "and" && rest[i] != "or" && rest[i] != "then" {
			continue
		}
		next, hasObject := rest[i+1], i+2 < len(rest)
		if writeVerbs[next] || i == 0 && !readVerbs[next] || nounVerbs[next] && hasObject || finalVerbs[next] && !fieldNouns[rest[max(i-1, 0)]] {
			return true
		}
	}
	return false
}

func editsFile(name []string) bool {
	if at := slices.Index(name, "apply"); at >= 0 && at == len(name)-2 && name[at+1] == "diff" {
		return true
	}
	// Words before these may name a server, as in filesystem_write_file.
	start := len(name)
	for start > 0 && (editVerbs[name[start-1]] || editFillers[name[start-1]]) {
		start--
	}
	prefix, own := name[:start], name[start:]
	if !editVerbs.Any(own) || slices.ContainsFunc(prefix, isVerb) {
		return false
	}
	return fileWords.Any(own) || start == 0 && bareEditVerbs.Any(own)
}
