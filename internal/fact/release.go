package fact

import (
	"strings"

	"golang.org/x/mod/semver"
)

// A Release is a version of an agent, without a "v": "2.1.240".
type Release string

// ExactRelease reads a version that names one release. A range or a tag names none.
func ExactRelease(version string) (Release, bool) {
	version = strings.TrimLeft(version, "=v")
	return Release(version), semver.IsValid("v"+version) && strings.Count(version, ".") >= 2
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

// Pin is a release of an agent that a target installs, or that a home has run.
type Pin struct {
	Origin
	Agent   AgentName `json:"agent"`
	Release Release   `json:"release"`
}
