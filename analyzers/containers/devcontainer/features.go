package devcontainer

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/compose"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A feature is what installing one adds to the container.
type feature struct {
	off          []fact.GuardName
	capability   string
	engineSocket bool
}

var debugger = feature{off: []fact.GuardName{fact.Seccomp}, capability: "SYS_PTRACE"}

var outsideDocker = feature{off: []fact.GuardName{fact.SELinux}, engineSocket: true}

var sudo = feature{off: []fact.GuardName{fact.NoSudo}}

// features are those of github.com/devcontainers/features, by the names that their forks keep too, and by their earlier names.
var features = map[string]feature{
	"docker-in-docker":         {off: []fact.GuardName{fact.Unprivileged}}, // 4.0.0
	"docker-outside-of-docker": outsideDocker,                              // 1.10.0
	"docker-from-docker":       outsideDocker,
	"go":                       debugger, // 1.3.4
	"golang":                   debugger,
	"rust":                     debugger, // 1.5.1
	"common-utils":             sudo,
	"common":                   sudo,
}

// builtIn is what the labels of the project's own images add, as of July 2026.
var builtIn = map[string]feature{
	"cpp": debugger, "go": debugger, "rust": debugger,
	"universal": {off: []fact.GuardName{fact.Unprivileged, fact.Seccomp}, capability: debugger.capability},
}

// readFeatures returns the properties of those in the checkout, whose hooks are yet to be read.
// The tools install a Feature whatever its value is, false included.
func (d *definition) readFeatures(listed *doc.Node) (local []*doc.Node) {
	isRead := map[string]bool{}
	for entries := slices.Clone(listed.Members()); len(entries) > 0; entries = entries[1:] {
		entry := entries[0]
		name := path.Base(container.Repository(entry.Key))
		origin := fact.Origin{At: entry.Position(), State: fact.Implied}
		d.NamedFor(name, origin)
		if strings.HasPrefix(entry.Key, ".") {
			if file := compose.Locate(entry.Key+"/devcontainer-feature.json", d.home); !isRead[file] {
				properties := d.readLocalFeature(file, entry)
				isRead[file], local, entries = true, append(local, properties), append(entries, properties.Get("dependsOn").Members()...)
			}
			continue
		}
		if !strings.HasPrefix(entry.Key, "ghcr.io/devcontainers/features/") {
			container.SkipAddition(d.ctx, entry.Position(), container.Repository(entry.Key))
		}
		d.addFeature(features[strings.ToLower(name)], "the "+name+" Feature", origin.WithFix(remedy.RemoveFeature.With(name)))
	}
	return local
}

func (d *definition) addFeature(added feature, from string, origin fact.Origin) {
	for _, guard := range added.off {
		d.Guard(guard, false, origin).Detail = from
	}
	d.AddCapabilities(added.capability, origin)
	if added.engineSocket {
		d.EngineSocket(origin)
	}
}

// readLocalFeature reads a Feature of the checkout, which asks for what it needs with the same properties.
func (d *definition) readLocalFeature(name string, entry *doc.Node) *doc.Node {
	file, _ := d.ctx.Sources.Require(d.Subject, name, "devcontainer-feature", entry.Origin())
	if file == nil {
		return nil
	}
	local := *d
	local.root = d.ctx.Parse(file, doc.JSONC).Root()
	local.readShared()
	local.readCustomizations()
	return local.root
}

func agentOfExtension(id string) (fact.AgentName, bool) {
	return knowledge.AgentWhere(func(agent knowledge.Agent) bool { return slices.Contains(agent.Extensions, id) })
}

func (d *definition) readCustomizations() {
	// Older files have these properties at the top.
	for _, editor := range []*doc.Node{d.root, d.root.Get("customizations", "vscode")} {
		for _, extension := range editor.Get("extensions").Items() {
			id, _, _ := strings.Cut(strings.ToLower(extension.Text()), "@")
			if agent, isAgent := agentOfExtension(id); isAgent {
				d.Subject.Add(&fact.AgentUse{Origin: extension.Origin(), Agent: agent})
			}
		}
		d.ctx.EmbedNode("vscode-settings", d.Subject, editor.Get("settings"))
	}
	d.ctx.EmbedNode("vscode-mcp", d.Subject, d.root.Get("customizations", "vscode", "mcp"))
}

// editorChannels are the sockets that VS Code forwards unasked. Blanking their variables leaves them usable.
var editorChannels = []struct {
	path fact.Path
	fix  *fact.Fix
}{
	{"/tmp/vscode-ssh-auth-*.sock", remedy.StartEditorWithoutAgentSocket},
	{"/tmp/vscode-remote-containers-ipc-*.sock", remedy.SetInEditorSettings.With("dev.containers.gitCredentialHelperConfigLocation", "none")},
}

func (d *definition) addEditorChannels() {
	for _, channel := range editorChannels {
		d.Subject.Add(&fact.Socket{Origin: fact.DefaultedAt(d.root.At).WithFix(channel.fix), Path: channel.path})
	}
}
