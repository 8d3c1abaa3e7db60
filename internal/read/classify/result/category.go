package result

import (
	"cmp"
	"slices"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
	"github.com/runfailure/runfailure/internal/read/dialect"
)

// maxTypeName is the length of the longest name of a class that is kept.
const maxTypeName = 64

// category is a row of categories.
type category struct {
	name     vocab.Category
	statuses []int32
	words    *wordlist
}

// Kind is what sort of failure a call had, in no words of its own.
type Kind struct {
	Category   vocab.Category
	HTTPStatus int32
	// ErrorType is the name of a class, without its package.
	ErrorType string
}

var categoryOfCause = map[vocab.Cause]vocab.Category{
	vocab.CauseTimeout: vocab.CategoryTimeout, vocab.CauseRateLimit: vocab.CategoryRateLimit, vocab.CauseInvalidArguments: vocab.CategoryInvalid,
}

// Sort says what kind of failure an error is. status is 0 unless the result has one.
func (r *Reader) Sort(cause vocab.Cause, status int32, errorType string, messages ...string) Kind {
	if code, ok := parseInteger(errorType); ok && isErrorStatus(code) {
		status = cmp.Or(status, code)
	}
	kind := Kind{HTTPStatus: status, ErrorType: className(errorType)}
	var byWords vocab.Category
	for _, message := range messages {
		message = gist(message)
		named, _ := leadingType(strings.TrimPrefix(message, "Error: "))
		kind.ErrorType = cmp.Or(kind.ErrorType, className(named))
		if cause != vocab.CauseExitCode {
			kind.HTTPStatus = cmp.Or(kind.HTTPStatus, statusIn(r.lower(message)))
		}
		byWords = cmp.Or(byWords, r.categoryIn(message))
	}
	byStatus := vocab.CategoryNone
	if at := slices.IndexFunc(categories, func(c category) bool { return slices.Contains(c.statuses, kind.HTTPStatus) }); at >= 0 {
		byStatus = categories[at].name
	} else if kind.HTTPStatus >= 500 {
		byStatus = vocab.CategoryUnavailable
	}
	kind.Category = cmp.Or(categoryOfCause[cause], byStatus, r.categoryIn(cmp.Or(kind.ErrorType, errorType)), byWords, vocab.CategoryOther)
	return kind
}

// gist returns the part of a message that says what went wrong: the start, or the last line of a Python traceback.
func gist(message string) string {
	if message = strings.TrimSpace(message); strings.HasPrefix(message, "Traceback (") {
		message = message[strings.LastIndexByte(message, '\n')+1:]
	}
	message = message[:min(len(message), maxDiagnosed)]
	for _, stack := range [...]string{"\n    at ", "Traceback ("} {
		message, _, _ = strings.Cut(message, stack)
	}
	return message
}

// categoryIn splits names into words, so that FileNotFoundError and channel_not_found both say "not found".
func (r *Reader) categoryIn(text string) vocab.Category {
	text = text[:min(len(text), maxDiagnosed)]
	words := r.lowered[:0]
	for i := range len(text) {
		c := text[i]
		if c != toLower(c) && i > 0 && isLetter(text[i-1]) && (text[i-1] == toLower(text[i-1]) || i+1 < len(text) && isLetter(text[i+1]) && text[i+1] == toLower(text[i+1])) {
			words = append(words, ' ')
		}
		if c == '_' || c == '-' {
			c = ' '
		}
		// A slash joins the parts of a path into one word, so that src/auth/x says nothing.
		if c == '/' {
			c = '_'
		}
		words = append(words, toLower(c))
	}
	r.lowered = words
	for _, c := range categories {
		if c.words.in(words) {
			return c.name
		}
	}
	return vocab.CategoryNone
}

// className returns a copy of a type's own name, or "" if that is vague or could be any text.
func className(errorType string) string {
	name := shortType(errorType)
	if name == "" || len(name) > maxTypeName || !isLetter(name[0]) || skipName(name) != "" || dialect.IsVagueType(name) {
		return ""
	}
	return strings.Clone(name)
}
