package literal

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestValid(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want bool
	}{
		"object":               {`{"a": [1, "b"]}`, true},
		"cut off":              {`{"a": "b`, false},
		"empty":                {"", false},
		"at the depth limit":   {nested(MaxDepth), true},
		"past the depth limit": {nested(MaxDepth + 1), false},
		"millions deep":        {strings.Repeat("[", 10<<20), false},
		"brackets in a string": {`"` + strings.Repeat(`[\"`, 1000) + `"`, true},
		"many siblings":        {"[" + strings.Repeat("{},", 1000) + "{}]", true},
		"10 MB":                {`{"a":"` + strings.Repeat("x", 10<<20) + `"}`, true},
	} {
		assert.Equal(t, test.want, Valid(test.text), name)
	}
}

func TestField(t *testing.T) {
	const object = ` {"a": "x\\", "b": {"a": "}\"", "c": [1, {"c": 2}]}, "n": null, "cut": "ab`
	assert.Equal(t, `"x\\"`, Field(object, "a"))
	assert.Equal(t, `[1, {"c": 2}]`, Field(object, "b", "c"))
	assert.Equal(t, `}"`, Text(Field(object, "b", "a")))
	assert.Equal(t, "null", Field(object, "n"))
	assert.Empty(t, Field(object, "c"), "only a member of the object itself counts")
	assert.Empty(t, Field(object, "cut"))
	assert.Empty(t, Field(object, "a", "b"))
}

func TestOnlyMember(t *testing.T) {
	value, ok := OnlyMember(`{ "result": "done" }`, "result")
	assert.True(t, ok)
	assert.Equal(t, `"done"`, value)
	for _, text := range []string{`{"result": 1, "error": "x"}`, `{"results": 1}`, `{"a": 1, "result": 1}`, `{}`, `{`, `[]`, ``} {
		_, ok := OnlyMember(text, "result")
		assert.False(t, ok, text)
	}
}

func lastObjects(text string) (objects []string) {
	for tail := LastObjects(text); tail.Next(); {
		objects = append(objects, tail.Value)
	}
	return objects
}

func TestLastObjects(t *testing.T) {
	want := []string{`{"b": "\"}]\\"}`, `{"a": [{}]}`}
	for _, wrap := range []string{`[@]`, `[[ @ ]]`, `{"messages": [@], "tags": ["}]"], "n": 1}`} {
		assert.Equal(t, want, lastObjects(strings.Replace(wrap, "@", want[1]+" , "+want[0], 1)), wrap)
	}
	assert.Empty(t, lastObjects(`[{"a": 1}, {"b": "cut`))
	assert.Empty(t, lastObjects(`["a"]`))
	assert.Equal(t, []string{`{"b":1}`}, lastObjects(`[{"a":"`+strings.Repeat("x", MaxTail)+`"},{"b":1}]`))
}

func TestRedacted(t *testing.T) {
	for _, text := range []string{
		"__REDACTED__", "[REDACTED]", `"<REDACTED>"`, "[masked]", "***", "REDACTED", "[Scrubbed due to 'auth']", "<not specified>",
		"[REDACTED] [REDACTED]", "[[REDACTED]]",
	} {
		assert.True(t, Redacted(text), text)
	}
	for _, text := range []string{
		"", "[]", "{}", "[1]", "**", "__init__", `["hidden"]`, "<p>hidden</p>", "hidden", `{"a":"[REDACTED]"}`,
		"['filtered.csv']", "[ERROR] cannot write to hidden folder [docs]", "[Error: the request was filtered]",
	} {
		assert.False(t, Redacted(text), text)
	}
}

func TestCut(t *testing.T) {
	for _, text := range []string{`{"a": "b...`, `{"a": "b…`, `{"a": "b...[TRUNCATED: original length 12000]`} {
		assert.True(t, Cut(text), text)
	}
	for _, text := range []string{`{"a": "truncated"}`, "{\"a\": \"truncated\"}\n", "wait...", `{"a": "b`} {
		assert.False(t, Cut(text), text)
	}
}

// FuzzCursors holds the cursors to encoding/json on valid input, and to not panicking on the rest.
func FuzzCursors(f *testing.F) {
	for _, seed := range []string{
		`[{"a":"\\"},{"b":["\"",{}]}]`, `{"a":1,"b":{"c":"a longer string than two words"}}`, `[{"a":"b`, `{"a"`, `"}]`, nested(200),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var elements []string
		for list := Elements(text); list.Next(); {
			elements = append(elements, list.Value)
		}
		members := 0
		for object := Members(text); object.Next(); members++ {
			Text(object.Value)
		}
		backwards := lastObjects(text)
		OnlyMember(text, "a")
		Redacted(text)
		Cut(text)
		if !Valid(text) {
			return
		}
		require.True(t, json.Valid([]byte(text)))

		var object map[string]json.RawMessage
		if json.Unmarshal([]byte(text), &object) == nil {
			require.GreaterOrEqual(t, members, len(object))
		}
		var list []json.RawMessage
		if json.Unmarshal([]byte(text), &list) != nil {
			return
		}
		require.Len(t, elements, len(list))
		for i := range list {
			require.Equal(t, string(list[i]), elements[i])
		}
		if len(text) <= MaxTail && !slices.ContainsFunc(elements, func(e string) bool { return !IsObject(e) }) {
			slices.Reverse(backwards)
			require.Equal(t, elements, backwards)
		}
	})
}
