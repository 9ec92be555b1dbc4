package agentconfig

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

func TestHostSyntax(t *testing.T) {
	for _, test := range []struct {
		syntax        HostSyntax
		written, want string
	}{
		{HostSyntax{}, "Example.COM.", "[example.com] []"},
		{HostSyntax{}, "*.example.com:443", "[**.example.com] [{443 443}]"},
		{HostSyntax{}, "**.example.com", "[**.example.com example.com] []"},
		{HostSyntax{WildcardCoversApex: true}, "*.example.com", "[**.example.com example.com] []"},
		{HostSyntax{}, "*:*", "[*] []"},
		{HostSyntax{}, "[::1]:80", "[::1] [{80 80}]"},
		{HostSyntax{}, "example.com/path", "[] []"},
		{HostSyntax{}, "https://example.com", "[] []"},
		{HostSyntax{}, "example.com:99999", "[] []"},
		{HostSyntax{URLs: true}, "https://example.com/path/*", "[example.com] []"},
		{HostSyntax{Ranges: true}, "10.0.0.0/8", "[10.0.0.0/8] []"},
	} {
		if got := fmt.Sprint(test.syntax.Parse(test.written)); got != test.want {
			t.Errorf("%+v.Parse(%q) = %s, want %s", test.syntax, test.written, got, test.want)
		}
	}
}

func FuzzHostSyntax(f *testing.F) {
	f.Add("*.example.com:443")
	f.Add("https://[::1]:80/path")
	f.Fuzz(func(t *testing.T, written string) {
		hosts, _ := HostSyntax{URLs: true}.Parse(written)
		for _, host := range hosts {
			if host == "" || strings.Contains(string(host), "/") {
				t.Errorf("%q gave the pattern %q", written, host)
			}
		}
	})
}

func TestExpand(t *testing.T) {
	for _, test := range []struct {
		syntax        References
		written, want string
	}{
		{0, "$A ${B} {env:C}", "$A ${B} {env:C}"},
		{Unbraced, "Bearer $TOKEN", "Bearer ${TOKEN}"},
		{WithDefaults, "${URL:-https://example.com}/${EMPTY:-}", "https://example.com/${EMPTY}"},
		{Editor, "${workspaceFolder}${/}x ${env:A} ${userHome} ${input:key}", "$CHECKOUT/app/x ${A} ${HOME} ${input:key}"},
		{Curly, "{env:A}", "${A}"},
	} {
		if got := (Layer{Dir: "app", References: test.syntax}).Expand(test.written); got != test.want {
			t.Errorf("Expand(%q) = %q, want %q", test.written, got, test.want)
		}
	}
}

func FuzzReferences(f *testing.F) {
	f.Add("${A:-b} $C $1 {env:D} ${{E}} ${ {env:} $é")
	oracle := regexp.MustCompile(`\$\{[^{}]*\}|\$[A-Za-z_]\w*|\{env:\w+\}`)
	f.Fuzz(func(t *testing.T, text string) {
		var got [][]int
		for start, reference := range referencesIn(text) {
			got = append(got, []int{start, start + len(reference)})
		}
		if want := oracle.FindAllStringIndex(text, -1); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	})
}

func TestShortNameShowsNoPartOfAToken(t *testing.T) {
	token := secrettest.Token(secrettest.GitHub, "")
	if got := ShortName(strings.Repeat("a ", maxName/2-8) + token); strings.Contains(got, token[:16]) {
		t.Errorf("got %q", got)
	}
}

func TestGlobPattern(t *testing.T) {
	for glob, want := range map[string]string{"git": "git", "git *": "git *", "ls*": "ls* *", "**": "*", "git * main": "git * main"} {
		if got := GlobPattern(glob).String(); got != want {
			t.Errorf("GlobPattern(%q) = %q, want %q", glob, got, want)
		}
	}
}
