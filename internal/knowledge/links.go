package knowledge

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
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
	return !isStore && !isBroad && (isInstalled || holdsAny(fact.Path(name), toolchainLinks))
}
