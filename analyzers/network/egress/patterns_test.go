package egress

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestLabelGlob(t *testing.T) {
	for glob, want := range map[string]fact.HostPattern{
		"Docs.Example.com.": "docs.example.com", "*.example.com": "*.example.com", "**.example.com": "**.example.com",
		"api-*.example.com": "*.example.com", "a.*.example.com": "**.example.com", "*example.com": "*.com", "example.*": "*", "*": "*",
	} {
		if got := LabelGlob(glob); got != want {
			t.Errorf("LabelGlob(%q) = %q, want %q", glob, got, want)
		}
	}
}

func TestGlobs(t *testing.T) {
	for expression, want := range map[string]string{
		`^example\.com$`:                "example.com",
		`example\.com`:                  "*example.com*",
		`(^|\.)example\.com$`:           "example.com *.example.com",
		`^([a-z0-9-]+\.)*example\.com$`: "*.example.com example.com",
		`^(GET|HEAD)$`:                  "GET HEAD",
		`^/v[12]/.*`:                    "/v1/* /v2/*",
		`(`:                             "*",
	} {
		if got := strings.Join(Globs(expression), " "); got != want {
			t.Errorf("Globs(%q) = %q, want %q", expression, got, want)
		}
	}
}

func FuzzGlobsTakeInEveryMatch(f *testing.F) {
	f.Add(`(^|\.)example\.com$`, "a.example.com")
	f.Add(`^([a-z]+\.)+b?c`, "a.a.cd")
	f.Fuzz(func(t *testing.T, expression, name string) {
		globs := Globs(expression)
		compiled, err := regexp.Compile(expression)
		isOdd := func(c rune) bool { return c != '.' && (c < 'a' || c > 'z') }
		if err != nil || strings.ContainsFunc(name, isOdd) || !compiled.MatchString(name) {
			return
		}
		if !slices.ContainsFunc(globs, func(glob string) bool {
			matched, _ := path.Match(strings.ToLower(glob), name)
			return matched
		}) {
			t.Errorf("%q finds %q, and none of %q does", expression, name, globs)
		}
	})
}
