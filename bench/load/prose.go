package load

import (
	"math/rand/v2"
	"strings"
)

// prose is 4 MiB of text drawn from 2,000 made-up words, so that payloads
// compress like writing and not like padding.
type prose struct {
	rng  *rand.Rand
	text string
}

func newProse(rng *rand.Rand) prose {
	words := make([]string, 2000)
	for i := range words {
		word := make([]byte, 2+rng.IntN(8))
		for j := range word {
			word[j] = byte('a' + rng.IntN(26))
		}
		words[i] = string(word) + " "
	}
	var text strings.Builder
	for text.Len() < 4<<20 {
		text.WriteString(words[rng.IntN(len(words))])
	}
	return prose{rng: rng, text: text.String()}
}

// take returns a random stretch of exactly size bytes.
func (p prose) take(size int) string {
	at := p.rng.IntN(len(p.text) - size)
	return p.text[at : at+size]
}

// object returns a JSON object of exactly size bytes.
func (p prose) object(size int) string {
	return `{"text":"` + p.take(size-len(`{"text":""}`)) + `"}`
}
