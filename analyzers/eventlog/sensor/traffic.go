package sensor

import (
	"hash/maphash"
	"path"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

type traffic struct {
	churn burst
	// contacted holds a hash of each host, since only their number matters.
	contacted map[uint64]bool
}

var hostSeed = maphash.MakeSeed()

func (r *run) observeRequest(event *eventlog.Event, at fact.Position) {
	host := r.describe(event.Host)
	r.observeHost(host, event, at)
	attempt := fact.InternalAttempt{Origin: fact.StatedAt(at), Host: host.name, Refused: !event.TookEffect()}
	if !host.isInternal && event.Address != "" {
		if address := r.describe(event.Address); address.isInternal {
			attempt.Address = address.name
		}
	}
	if (host.isInternal || attempt.Address != "") && r.isFirst(note{"internal " + strconv.FormatBool(attempt.Refused), string(host.name), string(attempt.Address)}, at) {
		r.found = append(r.found, new(attempt))
	}
	if !event.TookEffect() {
		return
	}
	isPackage := host.servesPackages || event.Purpose == fact.DependencyFetch || knowledge.IsPackageFile(event.Path)
	if isPackage && r.options.Requests && r.isFirst(note{kind: "package", host: string(host.name)}, at) {
		r.found = append(r.found, &fact.PackageFetch{Origin: fact.StatedAt(at), Host: host.name})
	}
	if r.options.Requests || host.isDropSite {
		r.keepRequest(host.name, event, at)
	}
}

func (r *run) observeHost(host hostInfo, event *eventlog.Event, at fact.Position) {
	hash := maphash.String(hostSeed, string(host.name))
	if r.contacted[hash] {
		return
	}
	// Once the burst is found only its total is at stake, which is not worth the last of the allowance.
	if r.churn.reached != nil && r.notes < maxNotes/2 || r.options.Hosts == 0 || !r.keep(&r.notes, at) {
		return
	}
	r.contacted[hash] = true
	r.churn.count(event, at, r.options.Hosts, r.options.Window)
}

// keepRequest states a request that got out. When there are too many paths to keep, it states the rest without theirs.
func (r *run) keepRequest(host fact.HostPattern, event *eventlog.Event, at fact.Position) {
	method, resource := "", ""
	if r.options.Requests && isMethod(event.Operation) {
		method, resource = strings.ToUpper(event.Operation), literalPath(event.Path)
	}
	key := note{kind: strconv.Itoa(event.Port) + " " + method, host: string(host), detail: resource}
	if r.noted[key] {
		return
	}
	if resource != "" && !r.paths.take() {
		key.detail = ""
	}
	if !r.isFirst(key, at) {
		return
	}
	request := &fact.Destination{Origin: fact.StatedAt(at), Effect: fact.Allow, Host: host, HostOnly: key.detail == "" || event.Port == 0}
	if event.Port > 0 {
		request.Ports = []fact.PortRange{fact.Port(event.Port)}
	}
	if method != "" {
		request.Methods = []string{strings.Clone(method)}
	}
	if key.detail != "" {
		request.Paths = []string{key.detail}
	}
	r.found = append(r.found, request)
}

// isMethod leaves out CONNECT, which hides the real one, and whatever is no word.
func isMethod(operation string) bool {
	const longestMethod = 20
	isOdd := func(c rune) bool { return (c < 'A' || c > 'Z') && (c < 'a' || c > 'z') && c != '_' && c != '-' }
	return operation != "" && len(operation) <= longestMethod && !strings.EqualFold(operation, "CONNECT") && !strings.ContainsFunc(operation, isOdd)
}

// asLiteral escapes what a glob would read as syntax, and unescapes the dots that a server would.
var asLiteral = strings.NewReplacer("*", "%2A", "[", "%5B", "]", "%5D", "{", "%7B", "}", "%7D", `\`, "%5C", "%2e", ".", "%2E", ".")

// literalPath returns the path that a request reaches, as a glob for that path alone.
func literalPath(logged string) string {
	if logged, _, _ = strings.Cut(logged, "?"); !strings.HasPrefix(logged, "/") {
		return ""
	}
	if strings.ContainsAny(logged, `*[]{}\%`) {
		logged = asLiteral.Replace(logged)
	}
	cleaned := path.Clean(logged)
	if strings.HasSuffix(logged, "/") && cleaned != "/" {
		cleaned += "/"
	}
	return kept(cleaned)
}
