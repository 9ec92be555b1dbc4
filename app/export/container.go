package export

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// someUser stands for a policy's "non-root".
const someUser = "10001"

// keepConfinement records what every container target enforces.
func (p *plan) keepConfinement() {
	p.keep(promiseRootfs, promiseCapabilities, promisePrivileges, promiseMounts, promiseEnv, promiseDenyEnv)
	p.keepTools(fact.BySandbox, fact.Tools()...)
	if p.runtime() == fact.RuntimeVM {
		p.loosen(promiseRuntime, "a virtual machine needs a runtime such as Kata Containers, which the policy does not name")
	} else {
		p.keep(promiseRuntime)
	}
}

// image returns the one image that the policy names, or "" for the user to choose.
func (p *plan) image() string {
	image := fact.First[fact.Image](p.Subject)
	if image == nil {
		return ""
	}
	if !madeOf(image.Reference, letters+digits, "._-/:@") {
		p.loosen(promiseImage, "choose an image that matches `%s`", image.Reference)
		return ""
	}
	p.keep(promiseImage)
	return image.Reference
}

// user returns "" where the policy leaves the user to the image.
func (p *plan) user() string {
	p.keep(promiseUser)
	switch user := fact.First[fact.User](p.Subject); {
	case user == nil || user.Name == fact.NonRoot:
		return someUser
	case user.State == fact.Defaulted:
		return ""
	case user.IsRoot():
		return "0"
	default:
		return user.Name
	}
}

func (p *plan) capabilities() []string {
	var names []string
	for capability := range fact.Of[fact.Capability](p.Subject) {
		names = appendNew(names, capability.Name)
	}
	return names
}

// mounts returns the policy's mounts, each with a target, parents first. Refuse
// gives the reason why a target cannot express one, or "".
func (p *plan) mounts(refuse func(fact.Mount) string) []fact.Mount {
	var mounts []fact.Mount
	taken := map[string]bool{"/": true}
	for stated := range fact.Of[fact.Mount](p.Subject) {
		mount := *stated
		mount.Target = cmp.Or(mount.Target, usualTarget(mount))
		reason := cmp.Or(unmountable(mount), refuse(mount))
		if taken[mount.Target] {
			reason = "something else is mounted there"
		}
		if reason != "" {
			p.deny(promiseMounts, "`%s` at `%s`, because %s", cmp.Or(mount.From, "scratch space"), mount.Target, reason)
			continue
		}
		taken[mount.Target] = true
		mounts = append(mounts, mount)
	}
	slices.SortStableFunc(mounts, func(a, b fact.Mount) int {
		return cmp.Compare(strings.Count(a.Target, "/"), strings.Count(b.Target, "/"))
	})
	return mounts
}

func usualTarget(mount fact.Mount) string {
	switch {
	case mount.Role == fact.RoleCheckout:
		return "/workspace"
	case mount.From == "":
		return "/tmp"
	case path.IsAbs(string(mount.From)):
		return string(mount.From)
	}
	return "/mnt/" + slug(string(mount.From))
}

func unmountable(mount fact.Mount) string {
	both := string(mount.From) + mount.Target
	switch {
	case mount.From.HasUnknownPart():
		return "its source holds a variable"
	case isGlob(both):
		return "a glob is not one path"
	case strings.ContainsFunc(both, func(r rune) bool { return !unicode.IsPrint(r) }):
		return "its path holds a control character"
	case mount.From.IsVolume() && !madeOf(volumeName(mount.From), letters+digits, "_.-"):
		return "that is not a volume's name"
	}
	return ""
}

func volumeName(source fact.Path) string {
	return strings.TrimPrefix(string(source), string(fact.Volume("")))
}

// anchor splits a path into Checkout, Home or "", and what follows it.
func anchor(source fact.Path) (fact.Path, string) {
	for _, start := range []fact.Path{fact.Checkout, fact.Home} {
		if rest, ok := strings.CutPrefix(string(source), string(start)); ok {
			return start, rest
		}
	}
	return "", string(source)
}

// workdir is where the checkout is mounted, or "".
func workdir(mounts []fact.Mount) string {
	if i := slices.IndexFunc(mounts, func(mount fact.Mount) bool { return mount.Role == fact.RoleCheckout }); i >= 0 {
		return mounts[i].Target
	}
	return ""
}

// isolateNetwork reports whether a target that has a network or none is to have none.
func (p *plan) isolateNetwork() bool {
	if !p.wants(fact.EgressDenied) {
		return false
	}
	p.keepClosedNetwork()
	for _, grant := range p.destinations(fact.Allow) {
		p.deny(promiseGrants, "`%s`, because only a proxy can open one destination", grant.Host)
	}
	return true
}

func (p *plan) keepClosedNetwork() {
	p.keep(promiseDefault, promiseDenyHosts, promiseDNS, promiseProxy)
}
