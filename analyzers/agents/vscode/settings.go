package vscode

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/amp"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/copilot"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

type settings struct {
	agentconfig.Layer
	root *doc.Node
}

func (s settings) get(key agentconfig.Key) *doc.Node { return s.Get(s.root, key) }

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	layer.FlatKeys = true
	s := settings{Layer: layer, root: flatten(root)}
	s.Defaults().Asks()
	for _, each := range switches {
		s.Inert(s.whyIgnored(each.Key), func() { s.Switches(s.root, each) })
	}
	s.readCommands()
	s.readSandbox()
	s.readURLs()
	s.readEdits()
	s.readTerminalVariables()
	s.readHookFiles()
	s.Grants().Shares(s.get(keyReadFolders), fact.Read)
	s.NearMisses(s.root, protective, knownKeys()...)
	readServers(layer, s.get("mcp"))
	servers.Read(layer, s.get("mcp.servers"))
	amp.Read(layer, s.root)
}

func (s settings) whyIgnored(key agentconfig.Key) string {
	if since := retired[key]; since != "" {
		return "VS Code " + since + " and later do not read this key"
	}
	// A dev container's settings are those of its machine.
	if slices.Contains(userOnly, key) && s.Subject.Kind == fact.KindAgent && s.Subject.Scope.FromRepository() {
		return "VS Code 1.127 takes this key only from the user's or the machine's settings"
	}
	return ""
}

func (s settings) readURLs() {
	for _, rule := range s.get(keyURLs).Members() {
		if rule.True() || rule.Get("approveRequest").True() {
			s.Grants().Host(rule.Key, rule.Origin().WithFix(remedy.NameReadHosts), fact.Allow, agentconfig.Fetches())
		}
	}
}

// steeringFiles decide what the editor approves and runs.
var steeringFiles = []string{".vscode", ".github/hooks", ".claude", ".git/", "code-workspace", "mcp.json"}

// readEdits reads exceptions to the built-in rules, which still guard these files under a rule for everything.
func (s settings) readEdits() {
	for _, rule := range s.get(keyEdits).Members() {
		if rule.True() && has.Any(rule.Key, steeringFiles...) {
			s.Loophole(rule.Key, rule.Origin().WithFix(remedy.SetItTo.With("false")),
				hole.EditsOwnApprovals.With(rule.Key))
		}
	}
}

// readTerminalVariables leaves out the search paths and build options that most projects set here.
func (s settings) readTerminalVariables() {
	for _, key := range terminals {
		for _, variable := range s.get(key).Members() {
			injection := knowledge.InjectionOf(variable.Key, variable.Text())
			use, _ := knowledge.RedirectionOf(variable.Key)
			_, weakens := knowledge.GuardSwitchedOff(variable.Key, variable.Text())
			if injection != knowledge.NoInjection && injection != knowledge.ShadowsBinary || use == fact.ForModel || weakens || secret.IsCredentialName(variable.Key) {
				s.Values().Variable(variable, "")
			}
		}
	}
}

func (s settings) readHookFiles() {
	hookFiles := agentconfig.Follower{Layer: s.Layer, Format: copilot.HooksFormat, Extension: ".json"}
	for _, location := range s.get(keyHookFiles).Members() {
		isUsual := has.Any(location.Key, ".github/hooks", ".claude/settings", ".copilot/hooks")
		if !location.True() || isUsual {
			continue
		}
		for _, file := range hookFiles.Files(location.Key, location.Origin()) {
			root, _ := s.Ctx.ParseSettings(s.Subject, file, doc.JSONC)
			copilot.ReadHooks(s.Layer, root)
		}
	}
}
