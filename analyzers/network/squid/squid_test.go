package squid

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func analyse(text string) *fact.Subject {
	subject := &fact.Subject{Kind: fact.KindProxy}
	tree := fstest.MapFS{"squid.conf": {Data: []byte(text)}}
	read(analyzers.NewContext(&analyzers.Target{Tree: tree}, nil), subject, doc.NewSource("squid.conf", text))
	return subject
}

const lists = `acl one dstdomain a.example.com
acl domain dstdomain .example.com
acl tls port 443
acl reads method GET
acl clients src 192.0.2.0/24
acl inner dst 10.0.0.0/8
acl address dst 10.0.0.1
acl label dstdom_regex ^[^.]+\.example\.com$
acl digits dstdom_regex ^[0-9.]+$
acl files urlpath_regex ^/a(/[^?]*)?/[^/?]*\.json(\?.*)?$
acl url url_regex ^http://a\.example\.com/simple/
`

func TestWhatTheRulesLetOut(t *testing.T) {
	for rules, want := range map[string]string{
		"":                              "",
		"allow one":                     "a.example.com [] [] []",
		"allow one tls reads":           "a.example.com [{443 443}] [GET] []",
		"deny !tls;allow one":           "a.example.com [{443 443}] [] []",
		"deny domain;allow one":         "",
		"deny clients one;allow one":    "a.example.com [] [] []",
		"deny !one;allow domain":        "a.example.com [] [] []",
		"deny !one":                     "a.example.com [] [] []",
		"allow url":                     "a.example.com [] [] [/simple/**]",
		"deny all;allow one":            "",
		"allow !one":                    "open",
		"allow CONNECT tls;deny all":    "open",
		"deny clients;allow all":        "open",
		"allow manager;allow undefined": "",
		"deny !one !tls;allow all":      "open",
		"deny one inner;allow one":      "a.example.com [] [] []",
		"deny digits;allow one":         "a.example.com [] [] []",
		"allow one address":             "a.example.com [] [] []",
		"allow label files":             "*.example.com [] [] [/a/**/*.json]",
	} {
		subject := analyse(lists + strings.ReplaceAll(";"+rules, ";", "\nhttp_access "))
		var got []string
		for grant := range fact.Of[fact.Destination](subject) {
			if grant.Effect == fact.Allow {
				got = append(got, fmt.Sprint(grant.Host, " ", grant.Ports, grant.Methods, grant.Paths))
			}
		}
		if subject.Lacks(fact.EgressDenied) {
			got = append(got, "open")
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q lets out %q, want %q", rules, got, want)
		}
	}
}

func TestWhichDenialsCount(t *testing.T) {
	for rules, want := range map[string]string{
		"deny one;allow label":                          "a.example.com []",
		"allow label;deny one":                          "",
		"allow inner;deny one":                          "",
		"allow one;deny inner":                          "10.0.0.0/8 []",
		"allow CONNECT tls;deny one":                    "",
		"deny one reads":                                "",
		"deny one CONNECT":                              "",
		"deny one clients":                              "",
		"deny one !tls":                                 "",
		"deny inner tls address;allow inner":            "10.0.0.1 [{443 443}]",
		"deny tls address;allow tls inner;deny address": "10.0.0.1 [{443 443}], 10.0.0.1 []",
		"deny tls address;allow inner;deny address":     "10.0.0.1 [{443 443}]",
	} {
		var got []string
		for denial := range fact.Of[fact.Destination](analyse(lists + strings.ReplaceAll(";"+rules, ";", "\nhttp_access "))) {
			if denial.Effect == fact.Deny {
				got = append(got, fmt.Sprint(denial.Host, " ", denial.Ports))
			}
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q denies %q, want %q", rules, got, want)
		}
	}
}

func FuzzExactExpressions(f *testing.F) {
	f.Add(`^[^.]+\.example\.com$`, "a.example.com")
	f.Add(`(^|\.)b$`, "a.b")
	f.Add(`^/a(/[^?]*)?/[^/?]*\.json(\?.*)?$`, "/a/b/c.json")
	f.Fuzz(func(t *testing.T, expression, text string) {
		compiled, err := regexp.Compile(expression)
		if err != nil {
			return
		}
		targets := patternTargets(expression, false)
		isNamed := slices.ContainsFunc(targets, func(each target) bool { return each.host.Matches(text) })
		if isName(text) && !slices.ContainsFunc(targets, isLoose) && isNamed != compiled.MatchString(text) {
			t.Errorf("%q is read as %v, which differs on %q", expression, targets, text)
		}
		glob, isExact := exactPath(expression)
		isPath := strings.HasPrefix(text, "/") && isName(strings.ReplaceAll(text[1:], "/", "."))
		if isExact && isPath && compiled.MatchString(text) && !doublestar.MatchUnvalidated(strings.TrimSuffix(glob, "/"), text) {
			t.Errorf("%q is read as %q, which leaves out %q", expression, glob, text)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add(lists + "include squid.conf\nacl either any-of one \\\n url # note\nssl_bump bump all\nhttp_access deny !either")
	f.Fuzz(func(t *testing.T, text string) {
		if analyse(text).Guard(fact.EgressDenied) == nil {
			t.Error("it is neither open nor closed")
		}
	})
}

func TestRulesThatAreCutShortCloseNothing(t *testing.T) {
	text := "acl a dstdomain " + strings.Repeat("a ", budget.Steps/stepsPerValue/wordCost) + "\nhttp_access allow all\n"
	if analyse(text).Holds(fact.EgressDenied) {
		t.Error("a proxy whose last rule was not read has credit")
	}
}
