package fact

import (
	"strings"

	"golang.org/x/mod/semver"
)

// A Release is a version of an agent, without a "v": "2.1.240".
type Release string

// ExactRelease reads a version that names one release. For a range or a tag it is empty, which stands for the current one.
func ExactRelease(version string) Release {
	if version = strings.TrimLeft(version, "=v"); !semver.IsValid("v"+version) || strings.Count(version, ".") < 2 {
		return ""
	}
	return Release(version)
}

// Precedes reports whether the release is older than another.
func (r Release) Precedes(other Release) bool {
	return semver.Compare("v"+string(r), "v"+string(other)) < 0
}

// Releases are those of an agent from Since on, and older than Before. Either may be empty.
type Releases struct {
	Agent  AgentName `json:"agent"`
	Since  Release   `json:"since,omitempty"`
	Before Release   `json:"before,omitempty"`
}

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
