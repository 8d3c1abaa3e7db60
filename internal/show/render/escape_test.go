package render

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEscape(t *testing.T) {
	for text, want := range map[string]string{
		"écrire_fichier 書く": "écrire_fichier 書く",
		"\x1b[2J":           `\u001b[2J`,
		"a\r\n\tb\x7f":      `a\u000d\u000a\u0009b\u007f`,
		"\u009b31m":         `\u009b31m`,
		"\x9b31m":           "\ufffd31m",
		"\u202egpj.exe":     `\u202egpj.exe`,
		"\U000e0041":        `\udb40\udc41`,
	} {
		assert.Equal(t, want, Escape(text))
	}
}

func FuzzEscapeKeepsJSON(f *testing.F) {
	f.Add("\x1b\u202e\\\u009b\U000e0041")
	f.Fuzz(func(t *testing.T, text string) {
		encoded, err := json.Marshal(text)
		require.NoError(t, err)
		assert.JSONEq(t, string(encoded), Escape(string(encoded)))
	})
}
