package target

import (
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/read/classify/words"
	"github.com/runfailure/runfailure/internal/read/literal"
)

// maxWrappedName is the longest text that is taken for the name of a wrapped tool.
const maxWrappedName = 128

// Wrapped returns the name of the tool that a generic wrapper was asked to call, if this is such a call.
func (a *Arguments) Wrapped() (tool string, ok bool) {
	name, _ := a.wrapperParts()
	if name == nil {
		return "", false
	}
	return name.text, true
}

// OpenBatch replaces the arguments of a wrapper that runs a list of calls with its one call, if it has only one.
func (a *Arguments) OpenBatch() {
	if !a.tool.Traits.Dispatches || !a.Whole() {
		return
	}
	batch := a.find("tools", "calls", "toolcalls")
	if batch == nil || batch.value.Kind != literal.KindList {
		return
	}
	calls := literal.Open(batch.value.Raw)
	first, _ := calls.Item()
	if _, batch.isBatch = calls.Item(); first.Kind == literal.KindObject && !batch.isBatch {
		list := batch.name
		a.list = slices.DeleteFunc(a.list, func(arg argument) bool { return arg.name == list })
		a.readObject(first.Raw)
	}
}

// Unwrap replaces a wrapper's arguments with those of the tool inside.
func (a *Arguments) Unwrap(tool *Tool) {
	name, inner := a.wrapperParts()
	text, obscured := "", false
	if inner != nil {
		text, obscured = inner.shownValue(), inner.isScalar() && inner.obscured
	}
	// An account's id or a dry run flag still applies to the tool inside.
	outer, outerState := a.list, a.state
	a.list, a.present = a.list[:0], 0
	for i := range outer {
		if arg := &outer[i]; arg != name && arg != inner && keptByWrapper.has(arg.role) && !attemptIDs[arg.folded] {
			a.list, a.present = append(a.list, *arg), a.present|setOf(arg.role)
		}
	}
	a.tool, a.wrapped = tool, true
	if obscured {
		a.state = stateHidden
	} else if text != "" {
		a.readObject(text)
		a.state = min(a.state, outerState)
	}
}

var keptByWrapper = setOf(rolePath, roleURL, roleID, roleOwnID, roleOwnIDs, roleOwnNumber, roleScope, roleDryRun)

// attemptIDs identify the wrapper's call, not what it acts on.
var attemptIDs = words.SetOf(`
	actionid attemptid callid clientrequestid correlationid executionid invocationid operationid reqid requestid runid
	spanid stepid toolcallid traceid turnid xrequestid`)

func (a *Arguments) wrapperParts() (name, inner *argument) {
	dispatches := a.tool.Traits.Dispatches
	if len(a.list) < 2 && !dispatches {
		return nil, nil
	}
	for i := range a.list {
		switch arg := &a.list[i]; arg.folded {
		case "arguments", "args", "params", "parameters", "input", "inputs", "toolarguments", "toolargs", "toolinput", "actioninput":
			if arg.value.Kind == literal.KindObject || strings.HasPrefix(arg.text, "{") || dispatches && arg.obscured {
				inner = arg
			}
		}
	}
	if inner == nil {
		// A tool without arguments may be called with nothing but its name.
		if !dispatches || len(a.list) > 2 {
			return nil, nil
		}
		if name = a.find("toolname", "toolslug", "tool"); name == nil && len(a.list) == 1 {
			name = a.find("action")
		}
		if name != nil && len(a.list) == 2 && a.find("server", "servername") == nil {
			name = nil
		}
	} else {
		name = a.innerName(inner)
	}
	if name == nil || name.value.Kind != literal.KindString || name.obscured || !isToolName(name.text) {
		return nil, nil
	}
	return name, inner
}

// innerName returns the argument that names the tool which inner is for. The vaguer its name, the
// less the outer tool's may say: in update_alarm or create_job, an action or a name is the user's data.
func (a *Arguments) innerName(inner *argument) *argument {
	traits := &a.tool.Traits
	name := a.find("toolname", "toolslug", "tool")
	if name == nil && !traits.Specific {
		name = a.find("actionname", "action")
	}
	if name == nil && (traits.Dispatches || traits.Verbless && (inner.folded == "arguments" || inner.folded == "args" || inner.folded == "params")) {
		name = a.find("name", "functionname", "function", "method", "operation", "slug")
	}
	return name
}

func isToolName(text string) bool {
	return text != "" && len(text) <= maxWrappedName && !strings.ContainsAny(text, " \t\r\n")
}
