package fact

import (
	"strings"

	"golang.org/x/mod/semver"
)

// A Release is a version of an agent, without a "v": "2.1.240". One that ends in ".x" is the newest that starts so.
type Release string

// ExactRelease reads a version that names one release. For a range or a tag it is empty, which stands for the current one.
func ExactRelease(version string) Release {
	if version = strings.TrimLeft(version, "=v"); !semver.IsValid("v"+version) || strings.Count(version, ".") < 2 {
		return ""
	}
	return Release(version)
}

// NewestRelease also reads npm's ranges that have an end: "^1.2.0", "~1.2.0", "1" and "1.2.x".
func NewestRelease(wanted string) Release {
	version := strings.TrimRight(strings.TrimLeft(wanted, "^~=v"), ".x*")
	parts := strings.Split(version, ".")
	switch {
	case !semver.IsValid("v" + version):
		return ""
	case wanted[0] == '^' && parts[0] != "0":
		parts = parts[:1]
	case wanted[0] == '^' || wanted[0] == '~':
		parts = parts[:min(len(parts), 2)]
	case len(parts) > 2:
		return Release(version)
	}
	return Release(strings.Join(parts, ".") + ".x")
}

// Precedes reports whether the release is older than another.
func (r Release) Precedes(other Release) bool {
	return semver.Compare(r.semver(), other.semver()) < 0
}

func (r Release) semver() string { return "v" + strings.Replace(string(r), ".x", ".999999", 1) }

// Releases are those of an agent from Since on, and older than Before. Either may be empty.
type Releases struct {
	Agent  AgentName `json:"agent"`
	Since  Release   `json:"since,omitempty"`
	Before Release   `json:"before,omitempty"`
}

// Since returns the agent's releases from one on.
func (a AgentName) Since(release Release) Releases { return Releases{Agent: a, Since: release} }

// Before returns those that are older than one.
func (a AgentName) Before(release Release) Releases { return Releases{Agent: a, Before: release} }

// Include reports whether a release is one of them.
func (r Releases) Include(release Release) bool {
	if release == "" {
		return r.Before == ""
	}
	return (r.Since == "" || !release.Precedes(r.Since)) && (r.Before == "" || release.Precedes(r.Before))
}

// Dating says how a subject differs because an older release of its agent is in use.
type Dating struct {
	Pin *AgentUse
	// Former are the facts that only older releases have, and Missing those that only newer ones do.
	Former, Missing []Fact
	// Notices report the protections among the missing.
	Notices []Fact
	// Current is the subject under the current release.
	Current *Subject
}
