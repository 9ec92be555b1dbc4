package inventory

import (
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestPackageURLHasOnlyAVersionThatNamesOneRelease(t *testing.T) {
	commit := strings.Repeat("ab", 20)
	for _, each := range []struct {
		registry            fact.Registry
		spec, version, purl string
	}{
		{fact.NPM, "@openai/codex@0.134.0", "0.134.0", "pkg:npm/%40openai/codex@0.134.0"},
		{fact.NPM, "notes@v1.2.3-beta.1", "1.2.3-beta.1", "pkg:npm/notes@1.2.3-beta.1"},
		{fact.NPM, "notes", "", "pkg:npm/notes"},
		{fact.NPM, "notes@latest", "latest", "pkg:npm/notes"},
		{fact.NPM, "notes@^1.2.3", "^1.2.3", "pkg:npm/notes"},
		{fact.NPM, "notes@1.2", "1.2", "pkg:npm/notes"},
		{fact.NPM, "notes@1.2.x", "1.2.x", "pkg:npm/notes"},
		{fact.NPM, "notes@${VERSION}", "${VERSION}", "pkg:npm/notes"},
		{fact.NPM, "alias@npm:@acme/notes@1.2.3", "1.2.3", "pkg:npm/%40acme/notes@1.2.3"},
		{fact.NPM, "acme/notes#main", "main", "pkg:github/acme/notes"},
		{fact.NPM, "github:acme/notes#" + commit, commit, "pkg:github/acme/notes@" + commit},
		{fact.NPM, "jsr:@acme/notes@1.2.3", "", ""},
		{fact.NPM, "notes-1.2.3.tgz", "", ""},
		{fact.NPM, "https://example.com/notes.tgz", "", ""},
		{fact.NPM, "https://example.com/github.com/acme/notes", "", ""},
		{fact.PyPI, "Notes_MCP[all]==1.2", "1.2", "pkg:pypi/notes-mcp@1.2"},
		{fact.PyPI, "notes@2025.4.7", "2025.4.7", "pkg:pypi/notes@2025.4.7"},
		{fact.PyPI, "notes@latest", "latest", "pkg:pypi/notes"},
		{fact.PyPI, "notes>=1.2,<2", ">=1.2,<2", "pkg:pypi/notes"},
		{fact.PyPI, "notes==1.*", "==1.*", "pkg:pypi/notes"},
		{fact.PyPI, "git+https://github.com/acme/notes.git@v1.2.3#subdirectory=a", "v1.2.3", "pkg:github/acme/notes@v1.2.3"},
		{fact.PyPI, "notes @ https://example.com/notes.whl", "", ""},
		{fact.GoModules, "github.com/acme/notes/cmd/server@v1.2.3", "v1.2.3", "pkg:golang/github.com/acme/notes@v1.2.3#cmd/server"},
		{fact.GoModules, "example.com/notes@latest", "latest", "pkg:golang/example.com/notes"},
		{fact.GitHub, "acme/agent-action@v1", "v1", "pkg:github/acme/agent-action"},
		{fact.GitHub, "acme/agent-action/base@" + commit, commit, "pkg:github/acme/agent-action@" + commit + "#base"},
		{fact.GitHub, "./.github/actions/agent", "", ""},
		{"", "https://github.com/acme/notes/archive/main.zip", "", ""},
		{"", "notes@market", "", ""},
	} {
		if got := parsePackage(each.spec, each.registry); got.version != each.version || got.purl != each.purl || got.name == "" {
			t.Errorf("%s: %+v, want version %q and %q", each.spec, got, each.version, each.purl)
		}
	}
}

func TestImageURLHasOnlyADigestForItsVersion(t *testing.T) {
	digest := strings.Repeat("ab", 32)
	for reference, want := range map[string]string{
		"node:22":                               "pkg:oci/node?tag=22",
		"docker.io/node:22":                     "pkg:oci/node?repository_url=docker.io%2Flibrary%2Fnode&tag=22",
		"acme/agent":                            "pkg:oci/agent?repository_url=docker.io%2Facme%2Fagent",
		"example.com:5000/a/b@sha256:" + digest: "pkg:oci/b@sha256:" + digest + "?repository_url=example.com:5000%2Fa%2Fb",
		"example.com/agent:${TAG}":              "pkg:oci/agent?repository_url=example.com%2Fagent",
		"${REGISTRY}/agent:1":                   "",
	} {
		if got := parseImage(reference).purl; got != want {
			t.Errorf("%s: %q, want %q", reference, got, want)
		}
	}
}
