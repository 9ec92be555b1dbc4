package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// toolchainLinks are places where a link to the host's own tools is how things are installed.
var toolchainLinks = words("bin/python* bin/pypy* bin/node .venv venv .tox .nox .direnv .devenv .devbox .flox .pixi .terraform .fvm .symlinks .plugin_symlinks bazel-* result result-* nix/store")

// installedDirs hold what a package manager or an application ships, such as programs and shell completions.
var installedDirs = []fact.Path{
	"/nix/store", "/Applications", "/opt/homebrew/Cellar", "/opt/homebrew/opt", "/opt/homebrew/share", "/usr/local/Cellar", "/usr/bin", "/usr/lib", "/usr/share",
}

// IsToolchainLink reports whether a link is one that a virtualenv, build tool or installer makes.
func IsToolchainLink(name, target string) bool {
	_, isStore := CredentialStoreAt(fact.Path(target))
	_, isBroad := BroadPath(fact.Path(target))
	isInstalled := slices.ContainsFunc(installedDirs, func(dir fact.Path) bool { return fact.Path(target).Within(dir) && fact.Path(target) != dir })
	isPackage := holdsAny(fact.Path(path.Clean(target)), words("node_modules site-packages"))
	return !isStore && !isBroad && (isInstalled || isPackage || holdsAny(fact.Path(name), toolchainLinks))
}

// IsLoadedByAgent reports whether an agent may take a file, or what lies in a folder, for its instructions or settings.
func IsLoadedByAgent(name string) bool {
	_, isInstructions := AgentWhere(func(agent Agent) bool {
		return slices.ContainsFunc(agent.Instructions, func(kind Instructions) bool {
			return slices.ContainsFunc(kind.Globs, func(glob string) bool { return !strings.Contains(glob, "/") && matches(glob, path.Base(name)) })
		})
	})
	return isInstructions || HoldsAgentSettings(name) || IsSandboxProtected(fact.Path(name))
}

// IsOnOneMachine reports whether a link's target lies in the home of an account that it names.
func IsOnOneMachine(target string) bool {
	return has.AnyPrefix(path.Clean(target), "/home/", "/Users/")
}

// isAgentExtra reports whether a path lies among the skills, plugins or prompts in an agent's home.
func isAgentExtra(place fact.Path) bool {
	inHome, _ := InHome(place)
	return slices.ContainsFunc(OfAgents(func(agent Agent) []string { return agent.Homes }), func(home string) bool {
		below, isBelow := strings.CutPrefix(inHome, home+"/")
		entry, _, _ := strings.Cut(below, "/")
		return isBelow && matchesAny(words("*.md commands agents skills rules plugins prompts"), entry)
	})
}

// IsSensitiveTarget reports whether a link leads to credentials, sockets, the system's files, or the hidden files in which
// programs keep their logins and startup code. A relative target may climb to the root, or stop at any folder above the checkout.
func IsSensitiveTarget(name, target string) bool {
	place := fact.HostPath(target, path.Dir(name))
	parts := slices.DeleteFunc(strings.Split(target, "/"), func(part string) bool { return part == "." || part == ".." })
	if !path.IsAbs(target) && !place.Within(fact.Home) {
		place = fact.Path("/" + path.Join(parts...))
	}
	if isAgentExtra(place) {
		return false
	}
	class := ClassifyMount(&fact.Mount{From: place, Access: fact.Write}).Class
	return !slices.Contains([]MountClass{OrdinaryMount, OutsideMount, CacheMount}, class) || slices.ContainsFunc(parts, func(part string) bool {
		_, isStore := CredentialStoreAt(fact.Home + "/." + fact.Path(part))
		return isStore || strings.HasPrefix(part, ".") || matchesAny(words("*secret* *credential* *token* *passw* *.pem *.key *.env id_*"), strings.ToLower(part))
	})
}
