package label

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNames(t *testing.T) {
	assert.Equal(t, "anthropic/claude-3.5:beta", Name(" anthropic/claude-3.5:beta\n"))
	assert.Equal(t, "助手 _b___", Name("助手 <b>\x1b\xff"))
	assert.Equal(t, strings.Repeat("é", MaxName), Name(strings.Repeat("é", 1000)))
	assert.Equal(t, "write_file", Identifier(`write_file {"path": "private.md"}`))
	assert.Equal(t, "write_file", Identifier("write_file\nprivate"))
	assert.Equal(t, "_", Identifier(`{"path": "private.md"}`))
	assert.Len(t, Identifier(strings.Repeat("a", 1000)), MaxIdentifier)
}

func TestPayloadsAreCutFromNames(t *testing.T) {
	for name, want := range map[string]string{
		"write_file path: /home/a/key": "write_file",
		"write_file notes.md":          "write_file",
		"Read /etc/passwd":             "Read",
		"Mail a@b.test":                "Mail",
		"Delegate work to coworker":    "Delegate work to coworker",
		"Search and/or replace":        "Search and/or replace",
	} {
		assert.Equal(t, want, Identifier(name))
	}
	assert.Equal(t, "Date of birth", Argument("Date of birth"))
	assert.Equal(t, "my", Argument("my password is private"))
}

func TestIDsStayDistinct(t *testing.T) {
	assert.Equal(t, "job/42 #é", ID("job/42 #é"))
	long := strings.Repeat("x", 1000)
	assert.NotEqual(t, ID(long+"a"), ID(long+"b"))
	assert.NotEqual(t, ID("a\nb"), ID("a\tb"))
	assert.NotEqual(t, ID("a\nb"), ID("a_b"))
}

func TestExcerpt(t *testing.T) {
	assert.Equal(t, "EACCES: denied", Excerpt("\nEACCES: denied\r\n  at open"))
	assert.Equal(t, `"code": 7,`, Excerpt("[\n  {\n    \"code\": 7,\n"))
	assert.Equal(t, "[31mred", Excerpt("\x1b[31mred"))
	assert.Equal(t, strings.Repeat("é", MaxExcerpt-1)+"…", Excerpt(strings.Repeat("é", 1000)))
}

func FuzzLabels(f *testing.F) {
	f.Add("a\x00\xff\u202e" + strings.Repeat("😀", 200))
	f.Fuzz(func(t *testing.T, text string) {
		require.LessOrEqual(t, len(ID(text)), MaxID)
		for _, cleaned := range []string{Name(text), Identifier(text), ID(text), Excerpt(text)} {
			require.True(t, utf8.ValidString(cleaned))
			require.False(t, strings.ContainsFunc(cleaned, unicode.IsControl))
			require.LessOrEqual(t, utf8.RuneCountInString(cleaned), MaxID)
		}
	})
}
