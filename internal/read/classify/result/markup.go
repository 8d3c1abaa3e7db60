package result

import (
	"encoding/xml"
	"strings"

	"github.com/runfailure/runfailure/internal/model/vocab"
)

// maxMarkup is how much of a document's start is read.
const maxMarkup = 4 << 10

var (
	// errorRoots are the roots of documents that are an error, such as Amazon S3's.
	errorRoots = wordsOf("error|errorresponse")
	// errorTexts are the elements that then say what it is.
	errorTexts = wordsOf("message|faultstring|text")
)

// readMarkup heeds a write's result that is an XML error, a SOAP fault or a server's error page, and reports whether it is one.
// What a read returns may be any document.
func (r *Reader) readMarkup(found *Finding, text string) bool {
	if !r.surelyWrites() {
		return false
	}
	var (
		path, message string
		isError       bool
	)
	// A declared encoding no longer holds, and would stop the decoder.
	if strings.HasPrefix(text, "<?") {
		_, text, _ = strings.Cut(text, "?>")
	}
	decoder := xml.NewDecoder(strings.NewReader(text[:min(len(text), maxMarkup)]))
	decoder.Strict, decoder.AutoClose = false, xml.HTMLAutoClose
	for token, err := decoder.Token(); err == nil && message == ""; token, err = decoder.Token() {
		switch token := token.(type) {
		case xml.StartElement:
			isError = isError || path == "" && errorRoots.is(token.Name.Local) || path == "/envelope/body" && token.Name.Local == "Fault"
			path += "/" + strings.ToLower(token.Name.Local)
		case xml.EndElement:
			path = path[:max(0, strings.LastIndexByte(path, '/'))]
		case xml.CharData:
			content := strings.TrimSpace(string(token))
			switch {
			case content == "":
			case path == "/html/head/title":
				return r.readStatusLine(found, content)
			case path == "/error":
				// A tag around prose is read as prose.
				return false
			case isError && errorTexts.is(path[strings.LastIndexByte(path, '/')+1:]):
				message = content
			}
		}
	}
	if message != "" {
		found.fail(vocab.CauseResult, message)
	}
	return message != ""
}
