package firejail

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

var (
	fixes = &container.Fixes{
		User: remedy.Remove.With("sudo"),
		Guards: map[fact.GuardName]*fact.Fix{
			fact.EgressDenied:      remedy.CloseNetworkButSocket.With("net none"),
			fact.HiddenCredentials: remedy.WhitelistCheckout,
			fact.ConfinedWrites:    remedy.WhitelistCheckout,
			fact.NoNewPrivileges:   remedy.Add.With("nonewprivs"),
			fact.Seccomp:           remedy.Add.With("seccomp"),
		},
	}
)

// A jail is one sandbox that is being read.
type jail struct {
	container.Workload
	ctx  *analyzers.Context
	view container.HostView
	// last holds the last setting of each name.
	last               map[string]setting
	whitelists         []setting
	ignored            []string
	spared, unlistable []fact.Path
	included           map[string]bool
	// condition is that under which the profile is given.
	condition string
	// isPartial is set when a profile is missing, so that nothing is known to be absent.
	isPartial bool
}

var macros = strings.NewReplacer("${RUNUSER}", "${XDG_RUNTIME_DIR}", "${DOWNLOADS}", "~/Downloads", "${DOCUMENTS}", "~/Documents", "${DESKTOP}", "~/Desktop")

func (j *jail) placeOf(written string) fact.Path {
	return container.Homed(fact.HostPath(macros.Replace(container.Unfilled(written)), j.Dir))
}

func (j *jail) apply(given setting) {
	if !j.ctx.Afford(j.Subject.At, lineCost+len(j.spared)+len(j.unlistable)) {
		return
	}
	place := j.placeOf(given.value)
	isListed := func(list []fact.Path) bool {
		return slices.ContainsFunc(list, func(glob fact.Path) bool {
			return glob == place || container.Covers(glob, place) && !place.Within(glob)
		})
	}
	switch given.name {
	case "ignore":
		j.ignored = append(j.ignored, given.value)
	case "noblacklist":
		j.spared = append(j.spared, place)
	case "nowhitelist":
		j.unlistable = append(j.unlistable, place)
	case "blacklist", "blacklist-nolog", "tmpfs":
		if !isListed(j.spared) {
			j.view.Blocked.Close(place, given.Origin)
		}
	case "whitelist-ro":
		j.view.Writable.Close(place, given.Origin)
		fallthrough
	case "whitelist":
		if !isListed(j.unlistable) {
			j.whitelists = append(j.whitelists, given)
		}
	case "read-only":
		j.view.Writable.Close(place, given.Origin)
	case "read-write":
		j.view.Writable.Open(place, given.Origin)
	default:
		j.applyOther(given)
	}
}

func (j *jail) applyOther(given setting) {
	switch {
	case given.name == "env":
		j.Variable(j.ctx, shell.Word{Text: given.value, Origin: given.Origin})
	case given.name == "rmenv":
		j.Subject.Add(&fact.Variable{Origin: given.Origin, Name: given.value, Supply: fact.Withheld})
	case given.name == "bind":
		source, target, _ := strings.Cut(given.value, ",")
		j.Mount(container.MountSpec{Kind: container.Bind, Source: source, Target: target}, given.Origin)
	case given.name == "netns", given.name == "join", given.name == "join-network":
		j.last["netns"] = given
	case container.IsUnknown(given.name):
		j.Unknown(flaw.UnjudgedSandboxWord.With(given.name), given.Origin)
	default:
		j.last[given.name] = given
	}
}

// has reports whether any of some settings is certain to be there.
func (j *jail) has(names ...string) (setting, bool) {
	for _, name := range names {
		if given, isGiven := j.last[name]; isGiven && given.Condition == "" {
			return given, true
		}
	}
	return setting{}, false
}

func (j *jail) finish(at fact.Position) {
	absent := fact.DefaultedAt(at)
	j.Guard(fact.Isolated, true, absent)
	j.Guard(fact.PrivatePIDs, true, absent)
	j.stateFiles(absent)
	j.stateNetwork(absent)
	if j.isPartial {
		return
	}
	j.StateView(&j.view, absent)
	// A filter of system calls brings no-new-privileges with it.
	_, filters := j.has("seccomp", "seccomp.drop", "seccomp.keep")
	_, keepsPrivileges := j.has("nonewprivs", "protocol")
	j.Guard(fact.Seccomp, filters, absent)
	j.Guard(fact.NoNewPrivileges, filters || keepsPrivileges, absent)
}

// stateFiles states what is shared by name. The first path that is whitelisted in the home hides the rest of it.
func (j *jail) stateFiles(absent fact.Origin) {
	private, isPrivate := j.has("private", "private-home", "chroot")
	if isPrivate || slices.ContainsFunc(j.whitelists, j.hidesHome) {
		j.view.Shown.Close(fact.Home, absent)
	}
	switch {
	case private.name == "private" && private.value != "" && !strings.Contains(strings.ToLower(private.value), "home"):
		j.Mount(container.MountSpec{Kind: container.Bind, Source: private.value, Target: "/work"}, private.Origin)
	case private.name == "private-home":
		for copied := range strings.SplitSeq(private.value, ",") {
			j.Mount(container.MountSpec{Kind: container.Bind, Source: "~/" + copied, Target: "~/" + copied, ReadOnly: true}, private.Origin)
		}
	}
	for _, given := range j.whitelists {
		place := j.placeOf(given.value)
		if isPrivate && place.Within(fact.Home) || !j.ctx.Afford(j.Subject.At, j.view.Size()) {
			continue
		}
		j.view.Shown.Open(place, given.Origin)
		// Elsewhere a whitelist only narrows what the user's own permissions allow, and firejail keeps the system read-only.
		isShared := place.Within(fact.Home) || place.Within(fact.Checkout) || place.HasUnknownPart() || place.Within("/tmp") || place.Within("/run")
		if access, _ := j.view.Access(place, given.Origin); access != "" && isShared && given.State != fact.Implied {
			j.Mount(container.MountSpec{Kind: container.Bind, Source: string(place), Target: string(place), ReadOnly: access == fact.Read}, given.Origin)
		}
	}
}

// hidesHome takes the checkout to lie in the home. Of several paths that are each whitelisted if they exist, one is taken to.
func (j *jail) hidesHome(given setting) bool {
	place := j.placeOf(given.value)
	return !fact.IsOptIn(given.Condition) && (place.Within(fact.Home) && place != fact.Home || place.Within(fact.Checkout))
}

func (j *jail) stateNetwork(absent fact.Origin) {
	network, protocols, filter := j.last["net"], j.last["protocol"], j.last["netfilter"]
	joined, isJoined := j.has("netns")
	switch {
	case network.value == "none" && network.Condition == "":
		j.Enclose(network.Origin)
	case protocols.value != "" && protocols.Certain() && !strings.Contains(protocols.value, "inet") && protocols.value[0] != '+' && protocols.value[0] != '-':
		j.Enclose(protocols.Origin)
	case isJoined:
		j.Unknown(flaw.NetworkFromElsewhere.With(joined.value), joined.Origin)
	case network.value != "" && network.value != "none" && filter.value != "":
		j.Unknown(flaw.UnjudgedSandboxWord.With("netfilter"), filter.Origin)
	case j.isPartial:
	case protocols.value != "":
		j.Guard(fact.EgressDenied, false, fact.Origin{At: protocols.At, State: fact.Defaulted})
	default:
		j.Guard(fact.EgressDenied, false, absent)
	}
	if filter.value != "" && network.value == "" && !isJoined && filter.isFlag && !j.isPartial {
		j.Subject.Add(&fact.Problem{Origin: filter.WithFix(remedy.Add.With("--net=INTERFACE")), Kind: fact.Ineffective, Reason: flaw.FilterWithoutNetwork})
	}
}
