package jsonline

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/valyala/fastjson"
)

// spellsOddly matches what the two replace or fold differently: broken UTF-8, surrogates, and the long s and Kelvin sign.
var spellsOddly = regexp.MustCompile(`(?i)\x{FFFD}|\\u(d[89a-f]|017f|212a)|(?-i:[\x{17F}\x{212A}])`)

func FuzzAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{
		`{"text":"a\u00e9\n","whole":-12,"flag":true,"list":["a",null],"other":[{"text":1},0.5e-3]}`,
		`{ "TEXT" : "first", "t\u0065xt" : "é", "":false }`, `{"text":1}`, `{"whole":1.5}`, `{"whole":"1"}`, `{"flag":"true"}`, `{"list":[1]}`,
		`[]`, `null`, ``, `{"a":01}`, `{"a":1,}`, `{"a":"\u12"}`, "{}\x00", "\"\t\"", `{"text":"` + "\xff" + `"}`,
		strings.Repeat("[", 1<<20), `{"whole":NaN}`, "{\"\":\"\x1b\\b\"}",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var parser Parser
		root, err := parser.Parse(line)
		isShallow, hasControl := len(line) < fastjson.MaxDepth, bytes.ContainsFunc(line, unicode.IsControl)
		if isValid := json.Valid(line); err == nil && !isValid && !hasControl || err != nil && isValid && isShallow {
			t.Fatalf("Parse says %v", err)
		}
		// Raw members, because the library merges a repeated one into the earlier.
		var members struct{ Text, Whole, Flag, List json.RawMessage }
		if err != nil || spellsOddly.Match(line) || json.Unmarshal(line, &members) != nil {
			return
		}
		var list []string
		for item := range root.Get("list").Items() {
			list = append(list, item.Text())
		}
		agree(t, &parser, members.List, list, slices.Equal)
		agree(t, &parser, members.Text, root.Get("text").Text(), equal)
		agree(t, &parser, members.Whole, root.Get("whole").Int(), equal)
		agree(t, &parser, members.Flag, root.Get("flag").Bool(), equal)
	})
}

func equal[T comparable](a, b T) bool { return a == b }

func agree[T any](t *testing.T, parser *Parser, written []byte, got T, same func(a, b T) bool) {
	t.Helper()
	var want T
	var wantErr error
	if written != nil {
		wantErr = json.Unmarshal(written, &want)
	}
	if err := parser.Mismatch(); (err == nil) != (wantErr == nil) || err == nil && !same(got, want) {
		t.Errorf("%s: got %v, %v; want %v, %v", bytes.ToValidUTF8(written, nil), got, err, want, wantErr)
	}
}
