package container

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/link"
)

// Image states the image that the workload runs.
func (w Workload) Image(reference string, origin fact.Origin) *fact.Image {
	image := &fact.Image{Origin: orFix(Decided(origin, reference), w.Fixes.Image), Reference: reference}
	w.Subject.Add(image)
	return image
}

// NamedFor states the agent that a name shows, for a name that no other fact
// carries: a container's, or the tag of a local build.
func (w Workload) NamedFor(name string, origin fact.Origin) {
	for _, agent := range link.AgentsIn(&fact.Subject{Name: name}) {
		w.Subject.Add(&fact.AgentUse{Origin: Decided(origin, ""), Agent: agent, ByName: true})
	}
}

// Repository returns an image reference without its tag and digest.
func Repository(reference string) string {
	reference, _, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndex(reference, ":"); colon > strings.LastIndex(reference, "/") {
		return reference[:colon]
	}
	return reference
}

var (
	// nonRootMarks are words by which publishers name an image's variant that sets a user.
	nonRootMarks = []string{"nonroot", "non-root", "unprivileged", "rootless"}
	// nonRootRepositories are globs for the end of a repository's name.
	nonRootRepositories = []string{
		"chainguard/*", "bitnami/*", "jupyter/*", "gitpod/workspace-*", "cimg/*", "docker/sandbox-templates",
		"gemini-cli/sandbox", "codercom/code-server", "codercom/enterprise-*", "codercom/example-*", "actions/actions-runner", "mambaorg/micromamba",
	}
	// rootExceptions are the images of those publishers that are meant for building on.
	rootExceptions = []string{"wolfi-base", "chainguard-base", "minideb"}
)

// ImageUser returns who an image runs as, judged by its name: root, unless it is known to set a user.
func ImageUser(reference string) string {
	repository := Repository(reference)
	name := path.Base(repository)
	published := path.Base(path.Dir(repository)) + "/" + name
	isListed := slices.ContainsFunc(nonRootRepositories, func(glob string) bool {
		matched, _ := path.Match(glob, published)
		return matched
	})
	if has.Any(reference, nonRootMarks...) || isListed && !slices.Contains(rootExceptions, name) {
		return fact.NonRoot
	}
	return "root"
}

// UserOf states that the workload runs as an image's own user.
func (w Workload) UserOf(reference string, at fact.Position) {
	for _, stated := range w.Subject.Collect(func() { w.User(ImageUser(reference), fact.DefaultedAt(at)) }) {
		if user, isUser := stated.(*fact.User); isUser {
			user.Of = reference
		}
	}
}

// RemoteUser returns the user that the label of one of the Dev Container
// project's images gives to terminals and tools. Each has passwordless sudo.
func RemoteUser(reference string) (string, bool) {
	publisher, name := path.Split(Repository(reference))
	if publisher != "mcr.microsoft.com/devcontainers/" && publisher != "mcr.microsoft.com/vscode/devcontainers/" {
		return "", false
	}
	switch name {
	case "javascript-node", "typescript-node":
		return "node", true
	case "universal":
		return "codespace", true
	}
	return "vscode", true
}
