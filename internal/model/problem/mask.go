package problem

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	masked = "*"
	// maxWords keeps the place where an excerpt was cut, which moves with the length of each value, out of the id.
	maxWords = 14
)

var (
	// A quotation mark after a letter is an apostrophe. A quotation may have been cut short.
	quotation = regexp.MustCompile(`(^|[^\pL\pN])(?:"(?:[^"\\]|\\.)*(?:"|\\?$)|'(?:[^']|'\pL)*(?:'|$)|` + "`[^`]*(?:`|$)" + `|“[^”]*(?:”|$)|‘[^’]*(?:’|$))`)
	// In an error that is printed as an object, these members hold its words and not a value.
	wordyMember = regexp.MustCompile(`(?i)["']?\b(?:error|message|msg|detail|reason|description)["']?\s*[:=]\s*(?:"((?:[^"\\]|\\.)*)"?|'([^']*)'?)`)
	token       = regexp.MustCompile(`[^\s,;()\[\]{}<>="']+`)
	// Numbers and ids have a digit or are hexadecimal. Paths, URLs and addresses have a separator or an extension.
	variable  = regexp.MustCompile(`\pN|[/\\@]|^[#$~]\w|^[a-fA-F-]{8,}$|\w\.[a-z]{1,5}$|^\.\w`)
	maskedRun = regexp.MustCompile(`\*(?:[\s,:.-]*\*)+`)
)

// mask replaces what differs between two occurrences of one error: numbers, ids, paths and quoted values.
func mask(message string) string {
	if message == "" {
		return ""
	}
	if at := wordyMember.FindStringSubmatchIndex(message); at != nil && strings.ContainsAny(message[:at[0]], "{(") {
		if from := max(at[2], at[4]); from < max(at[3], at[5]) {
			message = strings.ReplaceAll(message[from:max(at[3], at[5])], `\"`, `"`)
		}
	}
	message = quotation.ReplaceAllString(message, "${1}"+masked)
	message = token.ReplaceAllStringFunc(message, func(word string) string {
		if core := strings.TrimRight(word, ".:!?…"); variable.MatchString(core) {
			return masked + word[len(core):]
		}
		return word
	})
	words := strings.Fields(maskedRun.ReplaceAllString(message, masked))
	if last := len(words) - 1; last >= maxWords {
		words = append(words[:maxWords], "…")
	} else if last > 0 && strings.HasSuffix(words[last], "…") {
		words[last] = "…"
	}
	if message = strings.Join(words, " "); strings.ContainsFunc(message, unicode.IsLetter) {
		return message
	}
	return ""
}
