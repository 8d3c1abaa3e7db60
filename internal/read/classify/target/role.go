package target

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/read/classify/toolname"
	"github.com/runfailure/runfailure/internal/read/classify/words"
)

// role is what an argument's name says about its value.
type role uint8

const (
	roleOther role = iota
	rolePath
	roleURL
	roleID
	// roleOwnID is the id of what the tool's name mentions: order_id for cancel_order.
	roleOwnID
	// roleOwnIDs is the same in the plural. Next to an own id, it is a detail of the change.
	roleOwnIDs
	// roleOwnNumber is like issue_number, which is unique only within a scope.
	roleOwnNumber
	// roleScope is where a path, a number or a title is looked up, such as a repository.
	roleScope
	// roleEnd is one end of a copy or a move.
	roleEnd
	roleTitle
	roleSubject
	// roleHandle stands for an element of a web page until the next snapshot.
	roleHandle
	rolePayload
	// roleRequestID is usually new with each attempt.
	roleRequestID
	roleNoise
	roleDryRun
	roleBackground
)

type roleSet uint32

func setOf(roles ...role) (set roleSet) {
	for _, r := range roles {
		set |= 1 << r
	}
	return set
}

func (s roleSet) has(r role) bool { return s&(1<<r) != 0 }

// These sets hold whole names, in lower case and without separators.
var (
	dryRunNames     = words.SetOf(`checkonly dry dryrun isdryrun previewonly simulate validateonly whatif`)
	backgroundNames = words.SetOf(`background isbackground runinbackground`)
	noiseNames      = words.SetOf(`
		async attempt attempts backoff callid correlationid currentstep currentstepmetric cwd debug encoding explanation force
		idempotencyid idempotencykey idempotencytoken includesnapshot justification nextstep nonce overwrite quiet rationale reasoning
		requiresapproval spanid thought thoughts toolcallid tooluseid traceid verbose wait workdir
		workingdir workingdirectory`)
	scopeNames = words.SetOf(`
		bucket bucketname collection collectionname database namespace repo reponame repository table tablename`)
	folderWords = words.SetOf(`dir directory dirname folder`)
	endNames    = words.SetOf(`dest destination dst from output source src target`)
	// mainPathNames all mean "the file", so that tools which spell it differently agree.
	mainPathNames = words.SetOf(`absolutepath file filename filepath notebookpath path relativepath targetfile`)
	obviousNames  = words.SetOf(`city code expression input location prompt q query question sql task topic value`)
	titleNames    = words.SetOf(`channel displayname email emailaddress name phone phonenumber title to username`)
	payloadNames  = words.SetOf(`
		codeedit edits newsource newstr newstring oldstr oldstring replacement`)
)

// These sets hold a name's first or last word.
var (
	noiseWords   = words.SetOf(`confirm confirmation confirmed retries retry timeout`)
	pathWords    = words.SetOf(`dir directory dirname file filename filenames filepath files folder path pathname paths`)
	urlWords     = words.SetOf(`endpoint href uri uris url urls`)
	idWords      = words.SetOf(`arn guid id identifier ids uuid`)
	numberWords  = words.SetOf(`key no num number slug`)
	payloadWords = words.SetOf(`
		body comment content contents description diff html markdown message msg note notes patch payload reason
		summary text`)
)

func roleOf(name []string, tool *toolname.Traits) role {
	if len(name) == 0 {
		return roleOther
	}
	joined, first, last := strings.Join(name, ""), name[0], name[len(name)-1]
	owned := mentions(tool.Words, name[:len(name)-1])
	switch {
	case tool.OnPage && handleNames[joined]:
		return roleHandle
	case owned && last == "ids":
		return roleOwnIDs
	case owned && idWords[last]:
		return roleOwnID
	case dryRunNames[joined]:
		return roleDryRun
	case backgroundNames[joined]:
		return roleBackground
	case joined == "requestid":
		return roleRequestID
	case joined == "sessionid":
		// Every call of a run may share it, so it must not stand in for a title or a recipient.
		return roleOther
	case idWords[last] && !noiseNames[joined]:
		return roleID
	case noiseNames[joined] || noiseWords[first] || noiseWords[last]:
		return roleNoise
	case pathWords[last] || last == "name" && len(name) > 1 && pathWords[name[len(name)-2]]:
		return rolePath
	case urlWords[last]:
		return roleURL
	case owned && numberWords[last]:
		return roleOwnNumber
	case titleNames[joined] || first == "recipient" || first == "recipients" || first == "to" || owned && (last == "name" || last == "title"):
		return roleTitle
	case scopeNames[joined]:
		return roleScope
	case endNames[joined]:
		return roleEnd
	case joined == "subject":
		return roleSubject
	case payloadNames[joined] || payloadWords[last] || tool.RunsCode && (joined == "code" || joined == "script"):
		return rolePayload
	default:
		return roleOther
	}
}

// mentions reports whether a tool's name has every word of a noun, in the singular or the plural.
func mentions(tool, noun []string) bool {
	for _, word := range noun {
		if !slices.Contains(tool, word) && !slices.Contains(tool, word+"s") {
			return false
		}
	}
	return len(noun) > 0
}
