package sudoers

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// openLines returns the lines that allow any command, given the main file and two more.
func openLines(main string) []int {
	tree := fstest.MapFS{
		"etc/sudoers":            {Data: []byte(main)},
		"etc/sudoers.d/agent":    {Data: []byte("\n\nagent ALL=NOPASSWD:ALL\n@include /etc/sudoers")},
		"etc/sudoers.d/old.conf": {Data: []byte("agent ALL=NOPASSWD:ALL")},
	}
	var subject fact.Subject
	ReadSystem(analyzers.NewContext(&analyzers.Target{Tree: tree}, nil), &subject)
	var found []int
	for guard := range fact.Of[fact.Safeguard](&subject) {
		found = append(found, guard.At.Line)
	}
	return found
}

var policies = map[string][]int{
	"node ALL=(ALL:ALL) NOPASSWD:ALL":                                   {1},
	"%sudo, #1000\tALL = (root) SETENV : NOPASSWD : ALL # all":          {1},
	"\nnode ALL=NOPASSWD: /bin/a, \\\n  ALL":                            {2},
	"node ALL=(root) CWD=* NOPASSWD: /bin/bash":                         {1},
	"node a=(db) /bin/a : ALL=NOPASSWD: ALL":                            {1},
	"Cmnd_Alias A = B, A : B = /bin/sh\nnode ALL=NOPASSWD: A":           {2},
	"node ALL=(db) NOPASSWD: ALL, ALL, (root) ALL":                      {1},
	"Defaults:node !authenticate\nnode ALL=(ALL) ALL\nci ALL=(ALL) ALL": {2},
	"Defaults !authenticate\n%sudo ALL=ALL":                             {2},
	"#includedir /etc/sudoers.d":                                        {3},
	"@include sudoers.d/agent":                                          {3},

	"# node ALL=NOPASSWD:ALL\n# includedir /etc/sudoers.d": nil,
	"root ALL=(ALL) NOPASSWD:ALL":                          nil,
	"%sudo ALL=(ALL:ALL) ALL":                              nil,
	"node ALL=(postgres) NOPASSWD:ALL":                     nil,
	"node ALL=NOPASSWD: /bin/a, PASSWD: ALL":               nil,
	"node ALL=NOPASSWD: /bin/sh /opt/firewall.sh, !ALL":    nil,
	"Defaults!/bin/a !authenticate\nnode ALL=ALL":          nil,
}

func TestPolicies(t *testing.T) {
	for text, want := range policies {
		if got := openLines(text); !slices.Equal(got, want) {
			t.Errorf("%q: lines %v, want %v", text, got, want)
		}
	}
}

func TestLongChainOfAliasesHidesNothing(t *testing.T) {
	var text strings.Builder
	text.WriteString("node ALL=NOPASSWD: A1000\nCmnd_Alias A0 = ALL\n")
	for i := range 1000 {
		fmt.Fprintf(&text, "Cmnd_Alias A%d = A%d\n", i+1, i)
	}
	if got := openLines(text.String()); !slices.Equal(got, []int{1}) {
		t.Errorf("lines %v", got)
	}
}

func FuzzPolicy(f *testing.F) {
	for text := range policies {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if found := openLines(text); slices.Contains(found, 0) {
			t.Errorf("a rule has no line: %v", found)
		}
	})
}

func TestTooManyEntriesAreReported(t *testing.T) {
	tree := fstest.MapFS{"etc/sudoers": {Data: []byte("node ALL=NOPASSWD:" + strings.Repeat("a,", 200_000))}}
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree}, analyzers.NewRegistry(nil, nil, nil))
	ReadSystem(ctx, &fact.Subject{})
	analyzers.Finish(ctx)
	if problem := fact.First[fact.Problem](ctx.FileSubject("etc/sudoers")); problem == nil || problem.Kind != fact.TooLarge {
		t.Errorf("got %v", problem)
	}
}
