// Package claude reads Claude Code's settings, permission rules and flags.
// conform/claude holds its tables to the program.
package claude

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const settingsFormat fact.Format = "claude-settings"

const (
	managedName = "managed-settings.json"
	dropInDir   = "managed-settings.d"
)

// Settings reads every settings file of a target in one go, since managed ones bear on each project.
var Settings = analyzers.Format{
	Name:         settingsFormat,
	Paths:        []string{".claude/settings.json", ".claude/settings.local.json", managedName, dropInDir + "/[!.]*.json"},
	Candidates:   []string{"*.json"},
	Cues:         markers,
	Sniff:        looksLikeSettings,
	AnalyzeGroup: analyzeSettings,
	Group:        func(file *analyzers.File) string { return strconv.FormatBool(file.SpeltOtherwise) },
	Embed:        embedSettings,
	EmbedNode:    embedSettingsNode,
}

// managedDirs are where the program looks for managed files, from the root of a file system.
var managedDirs = []string{"etc/claude-code", "Library/Application Support/ClaudeCode", "Program Files/ClaudeCode"}

// Layer prepares to read Claude Code configuration for the project in a directory.
func Layer(ctx *analyzers.Context, subject *fact.Subject, dir string) agentconfig.Layer {
	return agentconfig.Product{References: agentconfig.WithDefaults, ProjectVariables: "CLAUDE_PROJECT_DIR"}.Layer(ctx, subject, dir)
}

func analyzeSettings(ctx *analyzers.Context, files []*analyzers.File) {
	byDir, enablesSandbox := map[string][]*settings{}, false
	for _, file := range files {
		if !belongsToAnotherProduct(file) {
			opened := open(ctx, file)
			byDir[opened.Subject.Dir] = append(byDir[opened.Subject.Dir], opened)
			enablesSandbox = enablesSandbox || opened.get(keySandbox).True()
		}
	}
	// The fleet's files have the empty directory, and so are read first.
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		own := byDir[dir]
		slices.SortStableFunc(own, func(a, b *settings) int { return a.rank - b.rank })
		if dir == "" {
			stack{own: own, complete: true, isEnabledBelow: enablesSandbox}.readWith(nil)
		} else {
			stack{own: own, complete: true}.readWith(byDir[""])
		}
	}
}

// belongsToAnotherProduct tells apart the products that also call a file managed-settings.json.
func belongsToAnotherProduct(file *analyzers.File) bool {
	dir := strings.ToLower(path.Base(path.Dir(file.Path)))
	return file.Name() == managedName && file.Supply == "" && has.Any(dir, "copilot", "kiro")
}

func open(ctx *analyzers.Context, file *analyzers.File) *settings {
	dir, scope := placeOf(ctx, file)
	project := "."
	if scope.FromRepository() || ctx.IsHome(dir) {
		project = dir
	}
	opened := &settings{Layer: Layer(ctx, ctx.Agent(knowledge.ClaudeCode, dir, scope, file.Whole()), project), byContent: file.Sniffed}
	if strings.EqualFold(path.Base(file.Dir()), dropInDir) || file.Name() == "settings.local.json" {
		opened.rank = 1
	}
	var accepted bool
	opened.root, accepted = opened.Files().ParseStrictJSON(file)
	opened.rejected = !accepted && !file.Sniffed
	return opened
}

// placeOf returns the directory whose sessions a file configures, and its scope there.
func placeOf(ctx *analyzers.Context, file *analyzers.File) (string, fact.Scope) {
	owner, base := analyzers.Owner(file.Path, ".claude"), file.Name()
	isManaged := base == managedName || strings.EqualFold(path.Base(file.Dir()), dropInDir)
	managedDir := analyzers.Owner(file.Path, dropInDir)
	switch {
	case file.Supply == analyzers.SuppliedManaged, isManaged && ctx.Place == analyzers.Filesystem && slices.Contains(managedDirs, managedDir):
		return "", fact.ScopeManaged
	case isManaged:
		return path.Join(managedDir, managedName), fact.ScopeManaged
	case file.Sniffed && hasManagedKeys(agentconfig.Glance(file.Text)):
		return file.Path, fact.ScopeManaged
	case file.Sniffed:
		return file.Path, fact.ScopeUser
	case base == "settings.local.json" && !ctx.IsHome(owner):
		return owner, fact.ScopeLocal
	}
	return owner, ctx.ScopeOf(owner)
}

func embedSettings(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
	layer := Layer(ctx, subject, ".")
	root, accepted := layer.Files().ParseStrictJSON(&analyzers.File{Source: source})
	readAlone(&settings{Layer: layer, root: root, rejected: !accepted})
}

func embedSettingsNode(ctx *analyzers.Context, subject *fact.Subject, root *doc.Node) {
	readAlone(&settings{Layer: Layer(ctx, subject, "."), root: root})
}

func readAlone(embedded *settings) {
	stack{own: []*settings{embedded}}.readWith(nil)
}
