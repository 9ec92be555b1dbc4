package dockerrun

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// recordBuild remembers a build for the script's later commands.
func recordBuild(runner *fact.Subject, dir string, verb shell.Word, words []shell.Word) {
	all := parse(argv.Grammar{Flags: buildFlags, Mixed: true}, words, func(rest []shell.Word) bool { return len(rest) > 1 })
	if len(all.operands) == 0 {
		return
	}
	// A path that is unknown most often is the script's own directory.
	local := func(written, otherwise string) string {
		if name, inCheckout := fact.HostPath(written, dir).InCheckout(); inCheckout && !container.IsUnknown(name) {
			return name
		}
		return otherwise
	}
	build := &fact.ImageBuild{Origin: fact.StatedAt(verb.At), Context: local(all.operands[len(all.operands)-1].Text, path.Dir(verb.At.Path))}
	build.Dockerfile = path.Join(build.Context, "Dockerfile")
	for _, given := range all.flags {
		switch given.name {
		case "tag":
			build.Tags = append(build.Tags, container.Repository(given.value))
			build.References = append(build.References, given.value)
		case "file":
			build.Dockerfile = local(given.value, path.Join(build.Context, path.Base(given.value)))
		case "target":
			build.Stage = given.value
		}
	}
	runner.Add(build)
}

// image states the image, or for one that is built here, its user and the agents that it holds.
func (l launch) image(workload container.Workload, image shell.Word) {
	build := l.buildOf(image, workload.Subject.At)
	if build == nil || !l.consult(workload, build) {
		workload.Image(image.Text, image.Origin)
	} else {
		workload.NamedFor(image.Text, image.Origin)
	}
	if build != nil || container.IsUnknown(image.Text) {
		workload.NamedFor(path.Base(workload.Subject.At.Path), fact.StatedAt(workload.Subject.At))
	}
}

// buildOf returns the build that the script makes of an image. An agent's image
// that names no publisher is taken to come from the Dockerfile beside the script, or the nearest above it.
func (l launch) buildOf(image shell.Word, at fact.Position) *fact.ImageBuild {
	repository := strings.TrimPrefix(container.Repository(image.Text), "localhost/")
	for build := range fact.Of[fact.ImageBuild](l.runner) {
		if slices.Contains(build.Tags, repository) || slices.Contains(build.Tags, "localhost/"+repository) {
			return build
		}
	}
	if _, isAgent := knowledge.AgentOfName(repository); !isAgent || strings.Contains(repository, "/") || at.Line == 0 {
		return nil
	}
	for dir := path.Dir(at.Path); ; dir = path.Dir(dir) {
		for _, base := range []string{"Containerfile", "Dockerfile"} {
			if name := path.Join(dir, base); l.ctx.Exists(name) {
				return &fact.ImageBuild{Dockerfile: name, Context: dir}
			}
		}
		if dir == path.Dir(dir) {
			return &fact.ImageBuild{Dockerfile: path.Join(path.Dir(at.Path), "Dockerfile")}
		}
	}
}

// takeFirewall gives a container the packet filter that its image sets up at the start, if the command lets it.
func (l launch) takeFirewall(workload container.Workload, build *fact.ImageBuild, built *builtImage) {
	_, isReplaced := l.line.value("entrypoint")
	_, isOtherUser := l.line.value("user")
	mayFilter := slices.ContainsFunc(l.line.flags, func(given flag) bool {
		return given.name == "cap-add" && given.Condition == "" && strings.Contains(strings.ToUpper(given.value), "NET_ADMIN")
	})
	if isReplaced || isOtherUser || !mayFilter || fact.First[fact.GuestFilter](built.Subject) == nil {
		return
	}
	if len(l.line.operands) > 1 {
		built = l.engine.image(l.ctx, build, true, workload.Subject.At)
	}
	if built == nil || fact.First[fact.GuestFilter](&fact.Subject{Facts: built.Started}) == nil || !l.ctx.Afford(workload.Subject.At, len(built.Started)*consultCost) {
		return
	}
	workload.Subject.FormerLabels = append(workload.Subject.FormerLabels, dockerfile.LabelOf(build.Dockerfile))
	for _, each := range built.Started {
		switch stated := each.(type) {
		case *fact.GuestFilter:
			workload.Subject.Add(new(*stated))
		case *fact.Destination:
			workload.Subject.Add(new(*stated))
		case *fact.Safeguard:
			if stated.Name == fact.EgressDenied || stated.Name == fact.PinnedDNS {
				workload.Subject.Add(new(*stated))
			}
		}
	}
}

// consult leaves the Dockerfile unclaimed: its own findings are reported once, however often it is run.
func (l launch) consult(workload container.Workload, build *fact.ImageBuild) bool {
	if l.Phase == fact.PhaseBuild || l.Phase == fact.PhaseGuest && l.runner.Kind != fact.KindJob {
		return false // A Dockerfile's own commands must not lead back to it.
	}
	built := l.engine.image(l.ctx, build, false, workload.Subject.At)
	if built == nil {
		return false
	}
	from := func(stated fact.Fact, label string) fact.Origin {
		origin := fact.DefaultedAt(workload.Subject.At)
		origin.Via = []fact.Related{{Position: stated.Source().At, Label: label}}
		return origin
	}
	for use := range fact.Of[fact.AgentUse](built.Subject) {
		workload.Subject.Add(&fact.AgentUse{Origin: from(use, "the image holds the agent"), Agent: use.Agent, Release: use.Release})
	}
	if user := fact.First[fact.User](built.Subject); user != nil {
		workload.User(user.Name, from(user, "the image's user"))
		fact.First[fact.User](workload.Subject).Of = user.Of
		if _, isReplaced := l.line.value("entrypoint"); !isReplaced {
			fact.First[fact.User](workload.Subject).DropsTo = user.DropsTo
		}
	}
	command := built.Command
	if given, isReplaced := l.line.value("entrypoint"); isReplaced {
		command = []string{given.value}
	} else if len(l.line.operands) > 1 {
		command = shell.Texts(l.line.operands[1:])
	}
	l.takeFirewall(workload, build, built)
	// A Dockerfile that only lies beside the script may be another image's.
	if len(build.Tags) > 0 {
		workload.RunsOwnProgram(built.Subject, command, fact.StatedAt(workload.Subject.At))
	}
	return true
}
