package container

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// seccompFormat is the format under which a seccomp profile is listed as examined.
const seccompFormat fact.Format = "seccomp-profile"

// escapeCalls need no capability, have led out of containers, and are refused by Docker's own profile.
var escapeCalls = []string{"bpf", "keyctl", "perf_event_open", "unshare", "userfaultfd"}

// podmanCalls are those that Podman's own profile allows, as a nested sandbox or a browser needs.
var podmanCalls = []string{"keyctl", "unshare"}

func isCustomProfile(guard fact.GuardName, name string) bool {
	isStock := slices.Contains([]string{"", "builtin", "default", "docker-default", "runtime/default", "/usr/share/containers/seccomp.json"}, name) ||
		has.AnyPrefix(name, "containers-default-", "nerdctl-default", "crio-default", "cri-containerd.")
	return (guard == fact.Seccomp || guard == fact.AppArmor) && !isStock && !IsUnknown(name)
}

// readProfiles reads or names the profile that SecurityOption left as the detail of a safeguard.
func (r Runner) readProfiles() {
	for _, guard := range fact.All[fact.Safeguard](r.subject) {
		name := guard.Detail
		if !guard.On || !isCustomProfile(guard.Name, name) {
			continue
		}
		guard.Detail = ""
		if guard.Name == fact.AppArmor {
			UnreadConfinement(r.subject, guard.Origin, flaw.UnreadAppArmorProfile.With(name))
		} else if profile, file := r.openSeccomp(name, guard.At); profile.Get("defaultAction").Present() {
			JudgeSeccomp(r.subject, guard, profile)
		} else {
			UnreadConfinement(r.subject, guard.Origin, flaw.UnreadSeccompProfile).File.Path = file
		}
	}
}

// openSeccomp takes a file's name, or the profile itself as an engine reports it. It returns the file that it found.
func (r Runner) openSeccomp(written string, at fact.Position) (profile *doc.Node, name string) {
	if strings.HasPrefix(written, "{") {
		document, _ := doc.Parse(r.ctx.Sources.Text(written, at), doc.JSON)
		return document.Root(), ""
	}
	for _, dir := range []string{r.Dir, path.Dir(at.Path)} {
		if name, inCheckout := fact.HostPath(written, dir).InCheckout(); inCheckout {
			if file := r.ctx.Sources.Optional(name, seccompFormat); file != nil {
				r.ctx.Sources.Claim(name)
				document, _ := doc.Parse(file.Source, doc.JSON)
				return document.Root(), name
			}
		}
	}
	return nil, ""
}

// JudgeSeccomp takes the credit from a profile that refuses none of the calls that matter, and reports one that allows some.
func JudgeSeccomp(subject *fact.Subject, guard *fact.Safeguard, profile *doc.Node) {
	allowed := slices.DeleteFunc(slices.Clone(escapeCalls), func(call string) bool { return !allowsCall(profile, call) })
	origin := guard.WithFix(remedy.StartFromEngineSeccomp)
	origin.Via = append(slices.Clip(origin.Via), fact.Related{Position: profile.Get("defaultAction").Position(), Label: "the profile"})
	if len(allowed) == len(escapeCalls) {
		guard.Origin, guard.On, guard.Detail = origin, false, "a profile that refuses none of `"+strings.Join(allowed, "`, `")+"`"
	} else if slices.ContainsFunc(allowed, func(call string) bool { return !slices.Contains(podmanCalls, call) }) {
		opens := hole.WideSeccompProfile
		if !letsThrough(profile.Get("defaultAction")) && len(allowed) <= 2 {
			opens = hole.FewExtraSystemCalls
		}
		subject.Add(&fact.Loophole{Origin: origin, Setting: "seccomp profile", Opens: opens.With(allowed...)})
	}
}

// allowsCall reports whether a process without added capabilities may make a system call, with some arguments.
func allowsCall(profile *doc.Node, call string) bool {
	allows := letsThrough(profile.Get("defaultAction"))
	for _, rule := range profile.Get("syscalls").Items() {
		needsAdded := slices.ContainsFunc(rule.Get("includes", "caps").Texts(), isAddedCapability)
		if needsAdded || rule.Get("name").Text() != call && !slices.Contains(rule.Get("names").Texts(), call) {
			continue
		}
		if letsThrough(rule.Get("action")) {
			return true
		}
		allows = allows && isPartial(rule)
	}
	return allows
}

func isAddedCapability(name string) bool {
	return !slices.Contains(knowledge.DefaultCapabilities, CapabilityName(name))
}

// isPartial reports whether a rule leaves out some arguments, machines or ordinary containers.
func isPartial(rule *doc.Node) bool {
	for _, side := range []*doc.Node{rule.Get("includes"), rule.Get("excludes")} {
		if len(side.Get("arches").Items()) > 0 || side.Get("minKernel").Text() != "" {
			return true
		}
	}
	isStock := func(name string) bool { return !isAddedCapability(name) }
	return len(rule.Get("args").Items()) > 0 || slices.ContainsFunc(rule.Get("excludes", "caps").Texts(), isStock)
}

// letsThrough counts tracing, since a guest may trace its own children and let the call go on.
func letsThrough(action *doc.Node) bool {
	return slices.Contains([]string{"SCMP_ACT_ALLOW", "SCMP_ACT_LOG", "SCMP_ACT_TRACE"}, action.Text())
}
