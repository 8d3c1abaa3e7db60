package literal

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func members(text string) (found []string, whole bool) {
	var arena Arena
	cursor := Open(text)
	for name, value, ok := cursor.Member(); ok; name, value, ok = cursor.Member() {
		member := arena.Text(name) + "=" + arena.Text(value)
		if value.Cut {
			member += "<cut>"
		}
		found = append(found, member)
	}
	return found, cursor.Whole()
}

func TestMembers(t *testing.T) {
	for _, tt := range []struct {
		text  string
		want  []string
		whole bool
	}{
		{`{}`, nil, true},
		{` {"a": 1, "b": [1, "]"], "c": {"d": "\\"}} `, []string{"a=1", `b=[1, "]"]`, `c={"d": "\\"}`}, true},
		{`{'a': True, 'b': None, 'c': "it's", 'd': (1, 2)}`, []string{"a=true", "b=", "c=it's", "d=(1, 2)"}, true},
		{`meta=None content=[Text(text='a b')] isError=False`, []string{"meta=", "content=[Text(text='a b')]", "isError=false"}, true},
		{`Result(role=<Role.TOOL: 'tool'>, ok=False)`, []string{"role=<Role.TOOL: 'tool'>", "ok=false"}, true},
		{`{'out': b'', 'err': b"it's\n", 'code': 1}`, []string{"out=", "err=it's\n", "code=1"}, true},
		{`{'by': <User role=<Role.ADMIN: 1>>, 'ok': False}`, []string{"by=<User role=<Role.ADMIN: 1>>", "ok=false"}, true},
		{`a=<Op.LT: '<'> b=<Op x<y> c=1`, []string{"a=<Op.LT: '<'>", "b=<Op x<y>", "c=1"}, true},
		{`{ at: 2026-01-01T00:00:00Z, url: http://a/?b=c, ok: false }`, []string{"at=2026-01-01T00:00:00Z", "url=http://a/?b=c", "ok=false"}, true},
		{`{ at: 12:3`, []string{"at=12:3<cut>"}, false},
		{`at=12:30 level=error`, []string{"at=12"}, false},
		{`{'out': b'ab`, []string{"out=ab<cut>"}, false},
		{`{"a": "b", "c": "de`, []string{"a=b", "c=de<cut>"}, false},
		{`{"id": 12`, []string{"id=12<cut>"}, false},
		{`{"id": 12,`, []string{"id=12"}, false},
		{`{"a": 1} and more`, []string{"a=1"}, false},
		{`plain text`, nil, false},
		{``, nil, false},
	} {
		found, whole := members(tt.text)
		assert.Equal(t, tt.want, found, tt.text)
		assert.Equal(t, tt.whole, whole, tt.text)
	}
}

func TestText(t *testing.T) {
	for raw, want := range map[string]string{
		`"a\nb\t\"\\\/"`:   "a\nb\t\"\\/",
		`"\u00e9"`:         "é",
		`'\xe9\U0001f600'`: "é😀",
		`"\ud83d\ude00"`:   "😀",
		`"\ud83d!"`:        "\ufffd!",
		`'C:\dir\u12'`:     `C:\dir\u12`,
		`1.0`:              "1",
		`1e3`:              "1000",
		`1200E-2`:          "12",
		`-0.0`:             "0",
		`-1.50`:            "-1.5",
		`5e-3`:             "0.005",
		`10e99`:            "1e100",
		`9007199254740993`: "9007199254740993",
		`007`:              "007",
	} {
		var arena Arena
		assert.Equal(t, want, arena.Text(Only(raw)), raw)
	}
}

func TestEmpty(t *testing.T) {
	for _, raw := range []string{`null`, `None`, `false`, `0`, `0.0`, `""`, `' '`, `{ }`, `[]`} {
		assert.True(t, Only(raw).Empty(), raw)
	}
	for _, raw := range []string{`true`, `10`, `0.5`, `"0"`, `{"a":null}`, `[0]`, `"`} {
		assert.False(t, Only(raw).Empty(), raw)
	}
}

// FuzzMembers checks the scanner against encoding/json, wherever that accepts the text.
func FuzzMembers(f *testing.F) {
	for _, seed := range []string{`{"a":"\u00e9\\","b":[{"c":"]"}],"n":-1.5e3}`, `{'a': (1,), 'b': X(c='\x41')}`, `a=1 b='`, `{"a":"\ud83d\u`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var arena Arena
		found := map[string]Value{}
		cursor := Open(text)
		for name, value, ok := cursor.Member(); ok; name, value, ok = cursor.Member() {
			found[arena.Text(name)] = value
			arena.Text(value)
			require.False(t, value.Cut && value.Kind == KindString && value.Empty())
		}
		var want map[string]json.RawMessage
		if !utf8.ValidString(text) || json.Unmarshal([]byte(text), &want) != nil || want == nil {
			return
		}
		require.True(t, cursor.Whole())
		require.Len(t, found, len(want))
		for name, raw := range want {
			require.Equal(t, string(raw), found[name].Raw)
			var decoded string
			if strings.HasPrefix(string(raw), `"`) && json.Unmarshal(raw, &decoded) == nil {
				require.Equal(t, decoded, arena.Text(found[name]))
			}
		}
	})
}
