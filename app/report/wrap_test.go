package report

import (
	"slices"
	"strings"
	"testing"
)

func TestWrap(t *testing.T) {
	for text, want := range map[string][]string{
		"":                    {""},
		"one two three":       {"one two", "three"},
		"a 0123456789abc d":   {"a", "01234567", "89abc d"},
		"dir/sub/file.yaml":   {"dir/sub/", "file.yam", "l"},
		"日本語の設定ファイル":          {"日本語の", "設定ファ", "イル"},
		"exactly8 exactly8 x": {"exactly8", "exactly8", "x"},
	} {
		if got := wrap(text, 8); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzWrapLosesNothing(f *testing.F) {
	f.Add("dir/sub/日本語 e\u0301\u0301\u0301 x", uint8(1))
	f.Add("a"+strings.Repeat("\u0301", 100)+"bcdefg", uint8(3))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		text = Plain(text)
		letters := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if lines := wrap(text, int(width)+1); letters(strings.Join(lines, "")) != letters(text) {
			t.Errorf("%q became %q", text, lines)
		}
	})
}
