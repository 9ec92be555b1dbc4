package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// packageDirs hold toolchains and dependencies wherever they lie. Each is one or more whole names.
var packageDirs = words(`
	/node_modules/ /bower_components/ /site-packages/ /dist-packages/ /vendor/ /gems/ /pkg/mod/ /conda/pkgs/
	/.cargo/registry/ /.cargo/git/ /cargo/registry/ /.rustup/ /rustup/toolchains/ /.m2/repository/ /.gradle/caches/ /.nuget/packages/
	/.npm/_cacache/ /.pnpm-store/ /pnpm/store/ /.yarn/cache/ /.yarn/releases/ /.bun/install/ /.pub-cache/
	/.cache/pip/ /.cache/uv/ /.cache/yarn/ /.cache/node/ /.cache/node-gyp/ /.cache/go-build/ /.cache/deno/ /.cache/ms-playwright/ /.cache/pre-commit/
	/.nvm/ /share/nvm/ /.pyenv/ /.rbenv/ /.rvm/ /.sdkman/ /.asdf/ /.volta/ /mise/installs/ /uv/python/ /.oh-my-zsh/ /.linuxbrew/
	/google-cloud-sdk/ /aws-cli/ /miniconda3/ /miniforge3/ /anaconda3/ /hostedtoolcache/
	/.vscode-server/bin/ /.vscode-server/cli/ /.vscode-server/extensions/ /.cursor-server/bin/ /.cursor-server/extensions/`)

// toolchainRoots are where toolchains are installed.
var toolchainRoots = words("usr/local/go/ usr/local/sdkman/ usr/local/rvm/ usr/local/python/ usr/share/nodejs/ opt/conda/ opt/java/ nix/store/")

// systemRoots are what distributions fill. A hidden file or directory there is someone's own.
var systemRoots = words(`bin/ sbin/ lib/ lib64/ usr/bin/ usr/sbin/ usr/lib/ usr/lib64/ usr/libexec/ usr/include/ usr/share/
	usr/local/lib/ usr/local/include/ usr/local/share/ var/lib/dpkg/ var/lib/apt/ var/cache/apt/ var/cache/debconf/`)

// servedRoots lie among the system's directories, and hold an application.
var servedRoots = words("usr/share/nginx/")

// ShippedIn returns the directory of the toolchain, dependency or distribution
// that a file of a root filesystem came with, or "" for a file of the image's own.
func ShippedIn(name string) string {
	startsName := func(root string) bool { return strings.HasPrefix(name, root) }
	if i := slices.IndexFunc(toolchainRoots, startsName); i >= 0 {
		return strings.TrimSuffix(toolchainRoots[i], "/")
	}
	if i := slices.IndexFunc(systemRoots, startsName); i >= 0 && !strings.Contains(name, "/.") && !has.AnyPrefix(name, servedRoots...) {
		return strings.TrimSuffix(systemRoots[i], "/")
	}
	return firstOf(name, packageDirs)
}

// firstOf returns a path up to the end of the earliest of some directories in it.
func firstOf(name string, dirs []string) string {
	rooted, end := "/"+name, 0
	for _, dir := range dirs {
		if at := strings.Index(rooted, dir); at >= 0 && (end == 0 || at+len(dir) < end) {
			end = at + len(dir)
		}
	}
	return strings.Trim(rooted[:end], "/")
}

var (
	testDirs = words("/test/ /tests/ /testdata/ /fixtures/ /__fixtures__/ /__tests__/")
	// testFiles end the names of tests, of bundled libraries, and of the key that Debian's ssl-cert makes up.
	testFiles = words("_test.go _test.py .test.js .test.ts .spec.js .spec.ts .min.js .js.map ssl-cert-snakeoil.key")
	// unissued are the secrets that anyone can make for a test, with no provider involved.
	unissued = []string{"private key", "credential", "JWT"}
)

// SampleRoot returns the toolchain, dependency or test directory that makes a
// secret in a file a mere sample. A provider's token is never one.
func SampleRoot(name, what string) string {
	if !slices.Contains(unissued, what) {
		return ""
	}
	if root := ShippedIn(name); root != "" {
		return root
	}
	if has.AnySuffix(name, testFiles...) {
		return path.Dir(name)
	}
	return firstOf(name, testDirs)
}
