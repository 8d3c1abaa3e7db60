package target

import (
	"github.com/runfailure/runfailure/internal/read/classify/words"
)

// handleNames hold the number that a browser tool gave an element in its last snapshot: Playwright's ref, Chrome DevTools' uid.
// The same element has another after the next snapshot.
var handleNames = words.SetOf(`elementref endref fromuid ref startref touid uid`)

// describesElement reports whether the call says in words which element it means.
func (a *Arguments) describesElement() bool {
	return a.find("element", "startelement") != nil
}
