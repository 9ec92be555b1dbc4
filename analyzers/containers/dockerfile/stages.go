package dockerfile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/parser"
	lexer "github.com/moby/buildkit/frontend/dockerfile/shell"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

const (
	// wordSteps is what an instruction costs, and each of its arguments and here-documents.
	wordSteps = 64
	// inheritedSteps is what a stage pays for each variable and path that it copies from its parent.
	inheritedSteps = 4
)

// A stage is a FROM with the instructions up to the next.
type stage struct {
	parent *stage
	// found holds the facts of this stage's own instructions.
	found *fact.Subject
	inherited
}

// inherited is what a stage passes on to those built on it.
type inherited struct {
	base    string
	baseAt  fact.Position
	user    string
	userAt  fact.Position
	workdir string
	// values holds the ARG and ENV values that are known and are no secret.
	values map[string]string
	copies map[string]string
	// foreignShell marks a SHELL that is not a POSIX one.
	foreignShell            bool
	entrypoint, cmd, health *parser.Node
}

// A builder follows a Dockerfile as a build would.
type builder struct {
	parsedFile
	lex   *lexer.Lex
	ctx   *analyzers.Context
	build Build
	// global holds what precedes the first FROM.
	global *stage
	stages []*stage
	named  map[string]*stage
}

func newBuilder(ctx *analyzers.Context, parsed parsedFile, build Build) *builder {
	b := &builder{parsedFile: parsed, ctx: ctx, build: build, global: newStage(), named: map[string]*stage{}}
	b.lex = lexer.NewLex(parsed.escape)
	b.global.values = map[string]string{"TARGETOS": "linux", "TARGETARCH": "amd64", "BUILDARCH": "amd64"}
	current := b.global
	for _, node := range parsed.instructions {
		if !ctx.Afford(b.at(node), wordSteps*(1+len(arguments(node))+len(node.Heredocs))) {
			// The rest may undo any user or entrypoint, so the image ends in a stage that has none.
			unread := newStage()
			unread.parent, unread.baseAt = current, b.at(node)
			b.stages = append(b.stages, unread)
			break
		}
		if node.Value == command.From {
			current = b.from(node)
		} else {
			b.instruction(current, node)
		}
	}
	return b
}

func newStage() *stage {
	return &stage{found: &fact.Subject{Kind: fact.KindContainer}, inherited: inherited{workdir: "/", values: map[string]string{}, copies: map[string]string{}}}
}

func (b *builder) from(node *parser.Node) *stage {
	words := arguments(node)
	reference := b.expand(words[0], b.global.values)
	next := newStage()
	if next.parent = b.named[strings.ToLower(reference)]; next.parent != nil {
		next.inherited = next.parent.inherited
		b.ctx.Afford(b.at(node), inheritedSteps*(len(next.values)+len(next.copies)))
		next.values, next.copies = maps.Clone(next.values), maps.Clone(next.copies)
	} else if next.base = reference; reference != "scratch" {
		b.workload(next).Image(reference, fact.StatedAt(b.at(node))).Base = true
	}
	next.baseAt = b.at(node)
	if len(words) > 2 && strings.EqualFold(words[1], "as") {
		b.named[strings.ToLower(words[2])] = next
	}
	b.named[strconv.Itoa(len(b.stages))] = next
	b.stages = append(b.stages, next)
	return next
}

func (b *builder) workload(s *stage) container.Workload {
	return container.Workload{Subject: s.found, Dir: b.build.Context, Fixes: fixes, Copies: s.copies}
}

func (b *builder) instruction(s *stage, node *parser.Node) {
	switch node.Value {
	case command.Arg:
		b.arg(s, node)
	case command.Env:
		b.env(s, node)
	case command.User:
		s.user, s.userAt = b.expand(node.Next.Value, s.values), b.at(node)
	case command.Workdir:
		s.workdir = s.resolve(b.expand(node.Next.Value, s.values))
	case command.Shell:
		shell := path.Base(node.Next.Value)
		s.foreignShell = slices.Contains([]string{"pwsh", "powershell", "cmd"}, strings.TrimSuffix(strings.ToLower(shell), ".exe"))
	case command.Run:
		b.run(s, node, fact.PhaseBuild)
	case command.Copy, command.Add:
		b.copy(s, node)
	case command.Entrypoint:
		s.entrypoint = node
	case command.Cmd:
		s.cmd = node
	case command.Healthcheck:
		check := *node
		check.Next = node.Next.Next
		s.health = &check
	}
}

func (s *stage) resolve(name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, "$") || len(s.workdir) > maxWord {
		return path.Clean(name)
	}
	return path.Join(s.workdir, name)
}

// into gives the subject the facts of the built stage and its ancestors. Of
// other stages it keeps what happened during the build, not what they were left as.
func (b *builder) into(subject *fact.Subject) Image {
	subject.Add(b.global.found.Facts...)
	if len(b.stages) == 0 {
		return Image{}
	}
	final := cmp.Or(b.named[strings.ToLower(b.build.Target)], b.stages[len(b.stages)-1])
	if b.build.Target != "" && b.named[strings.ToLower(b.build.Target)] == nil {
		b.workload(final).Unknown(flaw.MissingStage.With(b.build.Target), b.build.From)
	}
	if final.user != "" {
		b.workload(final).User(final.user, fact.StatedAt(final.userAt))
	} else {
		b.workload(final).UserOf(final.base, final.baseAt)
	}
	if user := fact.First[fact.User](final.found); user != nil && user.IsRoot() && final.entrypoint != nil {
		user.DropsTo = b.runner(final, fact.PhaseGuest).DropsTo(commandWords(final.entrypoint))
	}
	// A firewall that the image starts may name its user.
	if b.build.IsGivenCommand {
		final.cmd = nil
	}
	started := slices.Clone(final.found.Collect(func() { b.start(final) }))
	named := b.namedPaths(final)
	b.runner(final, fact.PhaseGuest).RunNamed(named)
	kept := map[*stage]bool{}
	for s := final; s != nil; s = s.parent {
		kept[s] = true
	}
	for _, s := range b.stages {
		subject.Add(slices.DeleteFunc(s.found.Facts, func(stated fact.Fact) bool { return !kept[s] && !outlivesStage(stated) })...)
	}
	image := Image{Base: final.base, Copies: final.copies, Started: started, Named: named}
	if last := cmp.Or(final.cmd, final.entrypoint); last != nil {
		image.Command = commandWords(last)
	}
	return image
}

func outlivesStage(stated fact.Fact) bool {
	switch stated := stated.(type) {
	case *fact.CopiedFile:
		// An earlier stage builds the program that the image runs.
		return !stated.AsSettings
	case *fact.Image, *fact.RemoteScript, *fact.Package, *fact.Secret, *fact.Problem, *fact.AgentUse:
		return true
	}
	return false
}
