package export

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A use is one method on one port of a host. Its method is empty for a tunnel, whose requests the log does not show.
type use struct {
	host   fact.HostPattern
	port   int
	method string
}

// Draft writes a policy whose grants are the requests that got out in some recorded runs.
// Its notes say what it left out or could not see.
func Draft(runs []*fact.Subject) (text string, notes []string, err error) {
	used, packageHosts := usesIn(runs)
	if len(used) == 0 {
		return "", nil, errors.New("no request got out in this log, so there is no grant to draft")
	}
	section := &egressSection{Default: fact.Deny}
	for _, each := range slices.SortedFunc(maps.Keys(used), func(a, b use) int {
		return cmp.Or(cmp.Compare(a.host, b.host), cmp.Compare(a.port, b.port), cmp.Compare(b.method, a.method))
	}) {
		grant := each.grant(used[each], packageHosts[each.host])
		switch reason := ungrantable(each.host); {
		case reason != "":
			notes = appendNew(notes, fmt.Sprintf("Left out: `%s`, %s.", each.host, reason))
		case each.method != "" && !has.Field("GET HEAD OPTIONS POST PUT PATCH DELETE TRACE", each.method):
			notes = appendNew(notes, fmt.Sprintf("Left out: `%s` at `%s`, a method that a policy cannot name.", each.method, each.host))
		case section.join(grant) && each.method == "":
			notes = appendNew(notes, fmt.Sprintf("The log shows no methods or paths for `%s`, so its grant allows all.", each.host))
		}
	}
	text, err = yamlDocuments(&policyDocument{Bulkhead: "v1", Name: "agent", Egress: section})
	return comment(append([]string{
		"The requests that got out in a log, written by bulkhead. Remove what the task did not need, and check each purpose: it is a guess.",
	}, notes...)...) + text, notes, err
}

// usesIn gives the paths of each use, of which an empty one is unknown.
func usesIn(runs []*fact.Subject) (used map[use][]string, packageHosts map[fact.HostPattern]bool) {
	used, packageHosts = map[use][]string{}, map[fact.HostPattern]bool{}
	for _, run := range runs {
		for fetch := range fact.Of[fact.PackageFetch](run) {
			packageHosts[fetch.Host] = true
		}
		for request := range fact.Of[fact.Destination](run) {
			key := use{request.Host, append(request.Ports, fact.Port(httpsPort))[0].From, strings.Join(request.Methods, "")}
			used[key] = append(used[key], strings.Join(request.Paths, ""))
		}
	}
	return used, packageHosts
}

// ungrantable says why a host that was reached gets no grant, or returns "".
func ungrantable(host fact.HostPattern) string {
	_, isAddress := knowledge.AddressRange(host)
	labels := strings.Split(string(host), ".")
	last := labels[len(labels)-1]
	isName := madeOf(last, letters, digits+"_-") && !has.AnySuffix(last, "_", "-") &&
		!slices.ContainsFunc(labels, func(label string) bool { return !madeOf(label, letters+digits+"_-", "") })
	switch reach := knowledge.ReachOf(host); {
	case !isAddress && !isName:
		return "which is no host name"
	case reach != knowledge.Public && reach != knowledge.Service:
		return "which is not a public address"
	case knowledge.IsDropSite(host):
		return "which takes data from anyone"
	}
	return ""
}

func (u use) grant(paths []string, servesPackages bool) grantEntry {
	grant := grantEntry{Host: u.host, Purpose: u.purpose(paths, servesPackages), Via: fact.ViaProxy, Expires: fact.WithRun}
	if u.port != httpsPort {
		grant.Ports = []int{u.port}
	}
	if u.method != "" {
		grant.Methods = []string{u.method}
	}
	if !slices.Contains(paths, "") {
		grant.Paths = fewGlobs(paths)
	}
	return grant
}

// join adds a grant, or its method to one that is otherwise the same, and reports whether it did the first.
// A tunnel comes after the requests that were seen inside it, and adds nothing to them.
func (s *egressSection) join(grant grantEntry) bool {
	for i, earlier := range slices.Backward(s.Grants) {
		switch {
		case earlier.Host != grant.Host || !slices.Equal(earlier.Ports, grant.Ports):
			s.Grants = append(s.Grants, grant)
			return true
		case grant.Methods == nil:
			return false
		case earlier.Purpose == grant.Purpose && slices.Equal(earlier.Paths, grant.Paths):
			s.Grants[i].Methods = slices.Concat(grant.Methods, earlier.Methods)
			return false
		}
	}
	s.Grants = append(s.Grants, grant)
	return true
}

// purpose is empty where nothing shows it. A tunnel to a service that can be changed counts as changing it.
func (u use) purpose(paths []string, servesPackages bool) fact.Purpose {
	allEndIn := func(endings ...string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return !has.AnySuffix(path, endings...) })
	}
	reads := has.Field("GET HEAD OPTIONS", u.method) && u.method != ""
	kind, isSurface := knowledge.ActionSurface(u.host)
	switch {
	case reads && strings.HasPrefix(string(u.host), "docs."):
		return fact.DocumentationRead
	case knowledge.IsModelProvider(u.host), knowledge.IsModelGateway(u.host), allEndIn("/v1/messages", "/count_tokens", "/v1/responses", "/chat/completions"):
		return fact.ModelInference
	case allEndIn("/git-receive-pack"):
		return fact.SourceControlMutation
	case allEndIn("/git-upload-pack", "/info/refs"), kind == "source control" && (reads || !isSurface):
		return fact.SourceControlRead
	case servesPackages && (u.method == http.MethodPut || u.method == http.MethodDelete):
		return fact.PackagePublish
	case servesPackages:
		return fact.DependencyFetch
	case isSurface:
		return map[string]fact.Purpose{
			"source control": fact.SourceControlMutation, "tracker": fact.IssueTracker, "deployment": fact.Deployment,
			"cloud": fact.CloudAPI, "cloud or mail": fact.CloudAPI,
		}[kind]
	case reads:
		return fact.DocumentationRead
	}
	return ""
}

// fewGlobs keeps paths as they are while a person can review them, and otherwise shortens the deepest to their folders.
func fewGlobs(paths []string) []string {
	const reviewable, deepest = 12, 8
	for depth := deepest; ; depth-- {
		globs := map[string]bool{}
		for _, path := range paths {
			globs[cutAt(path, depth)] = true
		}
		if len(globs) <= reviewable {
			return slices.Sorted(maps.Keys(globs))
		}
	}
}

// cutAt ends a path in "**" below a depth, and from a segment that may be a key or was masked as one.
func cutAt(path string, depth int) string {
	const keyLength = 24
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		isPlain := strings.Trim(segment, letters+digits+"._~%@+-") == "" && !strings.Contains(segment, "...")
		if i > depth || !isPlain || len(segment) >= keyLength && strings.ContainsAny(segment, digits) {
			return strings.Join(segments[:i], "/") + "/**"
		}
	}
	return path
}
