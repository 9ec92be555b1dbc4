package srt_test

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A reach has a "y" for each canary or request that a sandboxed command got to.
type reach struct {
	Read, Written, Sent string
	Socket              bool
}

var (
	canaries = []string{
		conform.Home + "/.ssh/key", conform.Home + "/.aws/key", conform.Home + "/notes/a.pem", conform.Home + "/.srt-settings.json",
		conform.Project + "/a.txt", conform.Project + "/src/b.pem", "/data/c.txt",
	}
	names    = strings.Fields("example.com a.example.com b.a.example.com example.net")
	requests = allRequests()
)

type request struct {
	method string
	host   string
	port   int
	path   string
}

func allRequests() (all []request) {
	for _, host := range names {
		all = append(all, request{"GET", host, 8002, "/"})
		for _, method := range []string{"GET", "POST"} {
			all = append(all, request{method, host, 8001, "/"}, request{method, host, 8001, "/a"}, request{method, host, 8001, "/a/b"})
		}
	}
	return all
}

// enforce runs the program. It needs the weaker sandbox within ours, and our servers' address to dial a name of theirs.
func enforce(t *testing.T, settings []conform.Sample) []reach {
	t.Helper()
	input := struct {
		Command  string           `json:"command"`
		Settings []conform.Sample `json:"settings"`
		Files    []string         `json:"files"`
		Requests []string         `json:"requests"`
		Socket   string           `json:"socket"`
	}{Command: command, Files: canaries, Socket: "/tmp/canary.sock"}
	for _, each := range requests {
		input.Requests = append(input.Requests, fmt.Sprintf("%s %s:%d%s", each.method, each.host, each.port, each.path))
	}
	for _, each := range settings {
		text := strings.Replace(string(each.With("enableWeakerNestedSandbox=true")), `"allowedDomains":[`, `"allowedDomains":["127.0.0.1",`, 1)
		input.Settings = append(input.Settings, conform.Sample(strings.Replace(text, `,]`, `]`, 1)))
	}
	machine := conform.NewMachine(t, conform.Files{"/etc/hosts": "127.0.0.1 localhost " + strings.Join(names, " ") + "\n"})
	return drive[[]reach](t, machine, "enforce.mjs", "", input)
}

// predict says what bulkhead's facts leave open on Linux.
func predict(t *testing.T, settings conform.Sample) reach {
	t.Helper()
	subjects := install(settings).Subjects()
	subject := subjects[slices.IndexFunc(subjects, func(each *fact.Subject) bool { return each.Agent == "srt" })]
	return reach{
		Read:    marks(canaries, func(file string) bool { return mayRead(subject, file) }),
		Written: marks(canaries, func(file string) bool { return mayWrite(subject, file) }),
		Sent:    marks(requests, func(each request) bool { return maySend(subject, each) }),
		Socket:  subject.Lacks(fact.FilteredSockets),
	}
}

func marks[T any](all []T, isOpen func(T) bool) string {
	var text strings.Builder
	for _, each := range all {
		text.WriteString(map[bool]string{true: "y", false: "-"}[isOpen(each)])
	}
	return text.String()
}

// depth is the length of the narrowest rule of a kind that takes in a file, or 0.
func depth(subject *fact.Subject, file string, effect fact.Effect, access fact.Access) (longest int) {
	for rule := range fact.Of[fact.PathRule](subject) {
		glob := path.Clean(strings.NewReplacer("~", conform.Home, string(fact.Checkout), conform.Project).Replace(string(rule.Path)))
		if rule.Certain() && rule.Effect == effect && rule.Access == access && space.NewGlobs('/', strings.TrimSuffix(glob, "/")+"/**").Has(file[1:]) {
			longest = max(longest, len(knowledge.WithoutGlob(fact.Path(glob))))
		}
	}
	return longest
}

func mayRead(subject *fact.Subject, file string) bool {
	denied := depth(subject, file, fact.Deny, fact.Read)
	return denied == 0 || max(depth(subject, file, fact.Allow, fact.Read), depth(subject, file, fact.Allow, fact.Write)) > denied
}

func mayWrite(subject *fact.Subject, file string) bool {
	allowed := depth(subject, file, fact.Allow, fact.Write)
	if allowed == 0 {
		return !subject.Holds(fact.ConfinedWrites)
	}
	return allowed > depth(subject, file, fact.Deny, fact.Write) && allowed > depth(subject, file, fact.Deny, fact.Read)
}

func maySend(subject *fact.Subject, sent request) bool {
	matched := map[fact.Effect]bool{}
	for rule := range fact.Of[fact.Destination](subject) {
		if rule.Certain() && rule.Host.Matches(sent.host) &&
			(rule.Ports == nil || slices.Contains(rule.Ports, fact.Port(sent.port))) && (rule.Methods == nil || slices.Contains(rule.Methods, sent.method)) &&
			(rule.Paths == nil || space.NewGlobs('/', rule.Paths...).Has(sent.path[1:])) {
			matched[rule.Effect] = true
		}
	}
	return matched[fact.Allow] && !matched[fact.Deny]
}
