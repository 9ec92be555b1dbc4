package openshell

import (
	"io/fs"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Program reads what `openshell sandbox create` and `exec` run in a sandbox.
func Program() analyzers.Program {
	return analyzers.Program{Names: []string{"openshell"}, ReadAll: readCommands}
}

// readCommands makes one guest of a script's sandboxes. Its way out earns no credit, since the policy is judged by itself.
func readCommands(ctx *analyzers.Context, commands []analyzers.Invocation) {
	var visits []container.Visit
	var variables []shell.Word
	for _, command := range commands {
		texts := shell.Texts(command.Words)
		end := slices.Index(texts, "--")
		if end < 0 || end+1 == len(texts) || !slices.Contains(texts[:end], "sandbox") {
			continue
		}
		options, _ := argv.Anywhere(command.Words[1:end], "--env --upload")
		variables = append(variables, options.Values("--env")...)
		words := slices.Clone(command.Words[end+1:])
		if options.Has("--upload") {
			findUploaded(ctx, path.Dir(command.Words[0].At.Path), words)
		}
		visits = append(visits, container.Visit{Words: words, By: command})
	}
	if len(visits) == 0 {
		return
	}
	first := visits[0].By
	at := first.Words[0].At
	name := path.Base(at.Path)
	subject := ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: name, Label: "OpenShell sandbox " + name, At: at})
	sandbox := container.Machine{Workload: container.Workload{Subject: subject, Dir: first.Dir, Fixes: &container.Fixes{}}}
	for _, variable := range variables {
		sandbox.Variable(ctx, variable)
	}
	sandbox.Enter(ctx, visits, first.Condition)
	sandbox.Guard(fact.Isolated, true, fact.DefaultedAt(at))
}

// findUploaded takes a script in the sandbox for the one of that name beside the launcher, as uploads are mostly staged in a scratch folder.
func findUploaded(ctx *analyzers.Context, dir string, words []shell.Word) {
	for i, word := range words {
		if !path.IsAbs(word.Text) || path.Ext(word.Text) != ".sh" {
			continue
		}
		name := path.Join(dir, path.Base(word.Text))
		if info, err := fs.Stat(ctx.Tree, name); err == nil && !info.IsDir() {
			words[i].Text = string(fact.HostPath("./"+name, "."))
		}
	}
}
