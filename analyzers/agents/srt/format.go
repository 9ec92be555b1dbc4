package srt

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Format reads a settings file of sandbox-runtime.
var Format = analyzers.Format{
	Name:       "srt-settings",
	Paths:      []string{"*srt-settings.json"},
	Candidates: []string{"*.json"},
	Cues:       []string{"allowedDomains"},
	Sniff:      sniff,
	Analyze:    analyze,
}

// Protective are the keys of a block whose loss goes unnoticed.
var Protective = agentconfig.Keys(`network.allowedDomains network.deniedDomains network.strictAllowlist
	filesystem.denyRead filesystem.denyWrite credentials.files credentials.envVars`)

func sniff(text string) bool {
	if !strings.Contains(text, `"allowedDomains"`) || !strings.Contains(text, `"filesystem"`) {
		return false
	}
	root := agentconfig.Glance(text)
	return root.Get("network", "allowedDomains").Present() && root.Get("filesystem").Is(doc.Map) &&
		// The first shows Claude Code's block, and the others fence.
		!root.Get("enabled").Present() && !root.Get("extends").Present() && !root.Get("command").Present()
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	dir := file.Path
	if file.Name() == ".srt-settings.json" && ctx.IsHome(file.Dir()) {
		dir = file.Dir()
	}
	// The program reads only the user's file or one that is named to it.
	subject := ctx.Agent(agentName, dir, fact.ScopeUser, file.Whole())
	layer := agentconfig.Layer{Ctx: ctx, Subject: subject, Dir: "."}
	root, accepted := layer.Files().ParseStrictJSON(file)
	if root == nil && accepted {
		layer.Rejected(fact.StatedAt(file.Start()).WithFix(remedy.AddBoth.With("network", "filesystem")), flaw.RefusedWithoutKey.With(title, "network"))
	}
	if root == nil {
		return
	}
	validate(layer, root, file.Sniffed)
	layer.NearMisses(root, Protective)
	Sandbox{Layer: layer, Block: root, Base: fact.Checkout, AmendPath: amendPath}.Read()
	readRequests(layer, root.Get("network"))
	readDetours(layer, root.Get("network"))
	readHelpers(layer, root)
	layer.Switches(root, GitConfigSwitch)
	settlePaths(layer, root.Get("filesystem"))
	if !readOpenWrites(layer, root) && !root.Get("filesystem", "disabled").True() {
		layer.Guard(fact.ConfinedWrites, true, fact.Origin{At: root.At, State: fact.Implied})
	}
	stateDefaults(layer, root)
	StateWritableSettings(layer, "~/.srt-settings.json")
}

// GitConfigSwitch lifts a built-in protection.
var GitConfigSwitch = agentconfig.Switch{Key: "filesystem.allowGitConfig", Weak: "true", Opens: hole.GitConfigWritable}

// readHelpers reads the programs that build the sandbox, and so run outside it.
func readHelpers(layer agentconfig.Layer, root *doc.Node) {
	for _, key := range agentconfig.Keys("bwrapPath socatPath seccomp.applyPath windows.srtWin.path") {
		program := layer.Get(root, key)
		layer.Runs().Program("`"+string(key)+"` setting", program.Origin(), layer.Runs().Words(program))
	}
	search := root.Get("ripgrep", "command")
	layer.Runs().Program("`ripgrep` setting", search.Origin(), layer.Runs().Words(search, root.Get("ripgrep", "args")))
}

// stateDefaults says what holds for the whole process tree that the sandbox wraps.
func stateDefaults(layer agentconfig.Layer, root *doc.Node) {
	implied := fact.Origin{At: root.At, State: fact.Implied}
	subject := layer.Subject
	for _, name := range []fact.GuardName{fact.AgentSandbox, fact.EgressDenied, fact.NoUnsandboxedRetry} {
		layer.Guard(name, true, implied)
	}
	for _, name := range []fact.GuardName{fact.FilteredSockets, fact.NoLoopback} {
		if subject.Guard(name) == nil {
			layer.Guard(name, true, fact.DefaultedAt(root.At))
		}
	}
	subject.Add(CredentialGuard(root, subject))
	layer.Covers(implied, fact.Tools()...)
}

// CredentialGuard says whether a block that is in force can read credential stores, given the subjects that hold its rules.
func CredentialGuard(block *doc.Node, subjects ...*fact.Subject) *fact.Safeguard {
	at := block.Nearest("filesystem", "denyRead").Position()
	if HidesCredentials(subjects...) {
		return &fact.Safeguard{Origin: fact.Origin{At: at, State: fact.Implied}, Name: fact.HiddenCredentials, On: true}
	}
	fix := remedy.AddCredentialStoresTo
	return &fact.Safeguard{Origin: fact.DefaultedAt(at).WithFix(fix), Name: fact.HiddenCredentials}
}
