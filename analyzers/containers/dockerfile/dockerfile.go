// Package dockerfile reads Dockerfiles and Containerfiles, by themselves and as
// the build of another format's workload. It was checked against BuildKit 0.35.
package dockerfile

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/unread"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Name is the format's name.
const Name fact.Format = "dockerfile"

// Format reads Dockerfiles that no other file builds.
func Format() analyzers.Format {
	var paths []string
	for _, name := range []string{"Dockerfile", "dockerfile", "Containerfile", "containerfile"} {
		paths = append(paths, name, "*."+name)
	}
	return analyzers.Format{
		Name: Name, Paths: paths,
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) { analyze(ctx, file.Source) },
		Embed:   embed,
		// Source code and prose are named so too: dockerfile.go, Dockerfile.md.
		Candidates: []string{"Dockerfile[._-]*", "dockerfile[._-]*", "Containerfile[._-]*", "*[_-]Dockerfile"},
		Sniff:      startsAsDockerfile,
	}
}

// startsAsDockerfile reports whether the first instruction is FROM or ARG.
func startsAsDockerfile(text string) bool {
	for line := range strings.Lines(text) {
		words := strings.Fields(line)
		if len(words) > 0 && words[0][0] != '#' && !isTemplated(words[0]) {
			return slices.Contains([]string{"FROM", "ARG"}, strings.ToUpper(words[0])) && !slices.Contains(words, "import")
		}
	}
	return false
}

var fixes = &container.Fixes{
	User:  remedy.EndStageWithUser,
	Image: remedy.Pin.With("FROM name:tag@sha256:DIGEST"),
	Guards: map[fact.GuardName]*fact.Fix{
		fact.NoSudo: remedy.LimitSudoRuleOfImage,
	},
}

// Build says how a workload builds its image.
type Build struct {
	// File and Context are relative to the target's root.
	File, Context string
	// Target is the stage to build; empty means the last.
	Target string
	Args   map[string]string
	// IsGivenCommand is set where the workload's own command takes the place of CMD.
	IsGivenCommand bool
	// From is the setting that asks for the build.
	From fact.Origin
}

// Image is what a workload needs to know of its build, beyond the facts.
type Image struct {
	// Base is the image that the final stage descends from.
	Base string
	// Copies is as in container.Workload.
	Copies map[string]string
	// Command is what a container does when it is given no command.
	Command []string
	// Started are the facts of what a container runs when it starts.
	Started []fact.Fact
	// Named are paths that the image may run, to which the workload may mount a script.
	Named []shell.Word
}

// Read adds a Dockerfile's facts to the workload that builds it, and claims the file.
func Read(ctx *analyzers.Context, subject *fact.Subject, build Build) Image {
	file, _ := ctx.Sources.Require(subject, build.File, Name, build.From)
	if file == nil {
		return Image{}
	}
	ctx.Sources.Claim(file.Path)
	subject.FormerLabels = append(subject.FormerLabels, LabelOf(file.Path))
	return ReadSource(ctx, subject, file.Source, build)
}

// ReadSource is Read for text that is already at hand. It claims nothing.
func ReadSource(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source, build Build) Image {
	parsed, problem := parse(ctx, source)
	if problem != nil {
		subject.Add(problem)
	}
	return newBuilder(ctx, parsed, build).into(subject)
}

// embed reads a text that a launcher puts together, if it is an agent's image. One that does not parse may only have been put together in part.
func embed(ctx *analyzers.Context, _ *fact.Subject, source *doc.Source) {
	if !unread.NamesAgent(source.Text) {
		return
	}
	if _, problem := parse(ctx, source); problem == nil {
		analyze(ctx, source)
	} else {
		ctx.Report(&fact.Problem{Origin: fact.StatedAt(problem.At), Kind: fact.NotUnderstood, Reason: flaw.UnreadGuestSetup})
	}
}

// LabelOf names an image that nothing was seen to build.
func LabelOf(dockerfile string) string { return "image " + dockerfile }

func analyze(ctx *analyzers.Context, file *doc.Source) {
	parsed, problem := parse(ctx, file)
	if problem != nil {
		ctx.Report(problem)
	}
	if len(parsed.instructions) == 0 {
		return
	}
	subject := ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: path.Base(file.Path), Label: LabelOf(file.Path), At: file.Start(), OfImage: true})
	image := newBuilder(ctx, parsed, Build{File: file.Path, Context: contextOf(ctx, parsed, path.Dir(file.Path))}).into(subject)
	workload := container.Workload{Subject: subject, Fixes: fixes}
	workload.NamedFor(path.Base(path.Dir(file.Path)), fact.StatedAt(subject.At))
	workload.Guard(fact.Isolated, true, fact.DefaultedAt(subject.At))
	// An image that builds on a dev container's is opened as one.
	if remote, isKnown := container.RemoteUser(image.Base); isKnown {
		if user := fact.First[fact.User](subject); user != nil && user.State == fact.Defaulted {
			user.Name = remote
		}
	}
}
