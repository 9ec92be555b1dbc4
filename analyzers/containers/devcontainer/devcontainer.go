// Package devcontainer reads devcontainer.json with the Compose files or the
// Dockerfile behind it, and the image label that holds the same properties. It
// follows the Dev Container CLI 0.91.
package devcontainer

import (
	"cmp"
	"path"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerrun"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Formats reads devcontainer.json, and the "devcontainer.metadata" label of an image.
func Formats() []analyzers.Format {
	return []analyzers.Format{
		{Name: "devcontainer", Paths: []string{"devcontainer.json", ".devcontainer.json"}, Analyze: analyze},
		{Name: "devcontainer-metadata", Embed: embedMetadata},
	}
}

// A definition is one set of dev container properties. Its workload's Dir is the folder that is opened.
type definition struct {
	container.Workload
	ctx  *analyzers.Context
	root *doc.Node
	// home is the directory of the file, where the paths of its build start.
	home string
	// folder is where the container has the workspace.
	folder string
	// isComposed is set when Compose starts the container.
	isComposed bool
	// labelled is the remote user that the label of a well-known image sets.
	labelled fact.User
}

func newDefinition(ctx *analyzers.Context, subject *fact.Subject, root *doc.Node) *definition {
	return &definition{Workload: container.Workload{Subject: subject, Dir: ".", Fixes: fixes()}, ctx: ctx, root: root, folder: workspaceFolder(root)}
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	document := ctx.Parse(file, doc.JSONC)
	root := document.Root()
	if document != nil && root == nil {
		ctx.Report(&fact.Problem{Origin: fact.StatedAt(file.Whole()), Kind: fact.Unreadable, Reason: flaw.EmptyDevContainer, Peripheral: true})
	}
	if root == nil {
		return
	}
	if !root.Is(doc.Map) {
		reason := flaw.PropertiesNotMapping.With(string(root.Kind))
		ctx.Report(&fact.Problem{Origin: root.Origin(), Kind: fact.Unreadable, Reason: reason})
		return
	}
	name := cmp.Or(root.Get("name").Text(), path.Base(file.Dir()))
	label := "dev container " + name
	if name == "." || name == ".devcontainer" {
		name, label = "devcontainer", "dev container"
	}
	subject := ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: name, Label: label, At: root.At, Role: fact.Guest, ForEditor: true})
	subject.Add(&fact.Handle{Origin: root.Origin(), Door: fact.DevContainer})
	subject.Add(analyzers.LostDuplicates(document)...)
	d := newDefinition(ctx, subject, root)
	d.Dir, d.home = analyzers.Owner(file.Path, ".devcontainer"), file.Dir()
	if knowledge.IsTest(d.Dir + "/.devcontainer.json") {
		// A test starts it, and no editor. Linking makes it a guest again if it shows an agent.
		subject.Role = fact.Bystander
	}
	d.read()
}

func (d *definition) read() {
	// This comes first, as it may create the network that the container joins.
	d.readHooks(d.Runner(d.ctx, fact.PhaseOpen).OnHost(), d.root.Get("initializeCommand"))
	// An image or a Dockerfile wins over Compose files.
	if d.isComposed = d.root.Get("dockerComposeFile").Present() && d.root.Get("image") == nil && d.dockerfile() == nil; d.isComposed {
		d.readCompose()
		d.readUser(d.root.Get("containerUser"))
	} else {
		d.readSingle()
	}
	d.StartImageAsLastUser()
	if overrides := d.root.Get("overrideCommand"); overrides.True() || !d.isComposed && !overrides.False() {
		d.SkipImageStart()
	}
	// An agent runs in a terminal or an extension, and so as the remote user if there is one.
	d.User(d.labelled.Name, d.labelled.Origin)
	d.readUser(d.root.Get("remoteUser"))
	d.BypassEntrypoint()
	d.readShared()
	local := d.readFeatures(d.root.Get("features"))
	d.readCustomizations()
	d.readGuestHooks(append(local, d.root)...)
	d.readSlips()
	d.addEditorChannels()
	if !d.isComposed {
		d.Defaults(d.root.Nearest("runArgs").Position())
	}
}

// embedMetadata reads the label: one set of properties, or a list of them of which the last wins.
func embedMetadata(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
	document, err := doc.Parse(source, doc.JSON)
	if err != nil {
		subject.Add(&fact.Problem{Origin: fact.StatedAt(source.Start()), Kind: fact.Unreadable, Reason: flaw.InvalidMetadataLabel})
		return
	}
	d, fragments := newDefinition(ctx, subject, nil), document.Root().OneOrMany()
	for _, fragment := range fragments {
		d.root, d.folder = fragment, workspaceFolder(fragment)
		d.readShared()
		d.readCustomizations()
	}
	for _, property := range []string{"containerUser", "remoteUser"} {
		for _, fragment := range fragments {
			d.readUser(fragment.Get(property))
		}
	}
	d.readGuestHooks(fragments...)
}

func fixes() *container.Fixes {
	fixes := dockerrun.Fixes(func(flag string) *fact.Fix { return remedy.AddTo.With(`"`+flag+`"`, "runArgs") })
	fixes.User = remedy.SetToImageUser.With(`"remoteUser"`)
	return fixes
}

// composeHabits are protections that people write here by analogy, with what takes their place.
var composeHabits = map[string]string{
	"capDrop": "--cap-drop=ALL", "readOnly": "--read-only", "readOnlyRootFilesystem": "--read-only",
	"network": "--network=none", "networkMode": "--network=none", "user": "--user=10001",
}

var protectiveProperties = []string{"containerUser", "remoteUser", "runArgs", "securityOpt", "workspaceMount"}

// readSlips reports protections under keys that the tools ignore without a word.
func (d *definition) readSlips() {
	for _, property := range d.root.Members() {
		var fix *fact.Fix
		if flag, isHabit := composeHabits[property.Key]; isHabit {
			fix = remedy.RemoveItAndAddTo.With(`"`+flag+`"`, "runArgs")
		} else if meant, isSlip := doc.NearMiss(property.Key, protectiveProperties); isSlip {
			fix = remedy.Write.With(meant)
		} else {
			continue
		}
		d.ineffective(property, flaw.UnknownDevContainerProperty.With(property.Key), fix)
	}
}

func (d *definition) ineffective(property *doc.Node, reason fact.Remark, fix *fact.Fix) *fact.Problem {
	problem := &fact.Problem{Origin: property.Origin().WithFix(fix), Kind: fact.Ineffective, Reason: reason}
	d.Subject.Add(problem)
	return problem
}
