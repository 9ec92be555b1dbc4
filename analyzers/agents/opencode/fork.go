package opencode

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Fork is OpenCode, or a program that is built from it.
type Fork struct {
	agentconfig.Product
	// Config is the format of its files, without a reader. A project's own is the first of its Paths.
	Config agentconfig.Settings
	// FirstAgents are the names of the agent that a session starts with, unless `default_agent` names another.
	FirstAgents []string
	// Asks says that a command which no rule matches is asked about.
	Asks bool
	// Validate reports what the program refuses in a file, and whether it goes on without that file.
	Validate func(agentconfig.Layer, *doc.Node) (isDropped bool)
	// ReadOwn reads the keys in which it differs.
	ReadOwn func(agentconfig.Layer, *doc.Node)
}

// Formats returns those of its configuration and of the code that it loads. A subagent's front matter is embedded in the first.
func (f Fork) Formats() []analyzers.Format {
	config := f.Format(f.Config)
	config.Analyze, config.AnalyzeGroup, config.Embed, config.EmbedNode = nil, f.analyze, nil, f.readSubagent
	config.Group = func(file *analyzers.File) string { return strconv.FormatBool(file.SpeltOtherwise) }
	code := analyzers.Format{
		Name: fact.Format(f.Agent + "-plugin"), Analyze: f.analyzeCode,
		Paths: agentconfig.Under(slices.Concat(f.Dirs, f.UserPaths[:1]), "{plugin,plugins,tool,tools}/*.js", "{plugin,plugins,tool,tools}/*.ts"),
	}
	return []analyzers.Format{config, code}
}

// analyzeCode states a module that the program loads as it starts.
func (f Fork) analyzeCode(ctx *analyzers.Context, file *analyzers.File) {
	layer := f.Open(ctx, file)
	layer.Runs().ModuleFile(layer.Subject.Label, file)
}

// A stack is the files of one project or home, the weakest first, with the layer of the last.
type stack struct {
	layer agentconfig.Layer
	roots []*doc.Node
}

// analyze reads each file, and then the permissions of each stack, which the program merges before it applies them.
func (f Fork) analyze(ctx *analyzers.Context, files []*analyzers.File) {
	isInner := func(file *analyzers.File) int { return len(f.dirOf(file.Path)) }
	files = slices.SortedStableFunc(slices.Values(files), func(a, b *analyzers.File) int { return cmp.Compare(isInner(a), isInner(b)) })
	stacks := map[string]stack{}
	for _, file := range files {
		layer := f.Open(ctx, file)
		root, accepted := ctx.ParseSettings(layer.Subject, file, doc.JSONC)
		if !accepted {
			continue
		}
		f.stateDefaults(layer, root)
		if f.Validate(layer, root) {
			// One slip must not hide what the file would do once it is corrected.
			layer.Unloaded(func() { f.readFile(layer, root); f.readStack(layer, []*doc.Node{root}) })
			continue
		}
		f.readFile(layer, root)
		stacks[layer.Subject.Dir] = stack{layer: layer, roots: append(stacks[layer.Subject.Dir].roots, root)}
	}
	// The administrator's files have no directory. A project can outdo them, so they do not speak for it.
	managed := stacks[""].roots
	if len(stacks) > 1 {
		delete(stacks, "")
	} else {
		managed = nil
	}
	for _, dir := range slices.Sorted(maps.Keys(stacks)) {
		f.readStack(stacks[dir].layer, slices.Concat(stacks[dir].roots, managed))
	}
}

// dirOf returns the one of the product's directories that a file lies in, or "".
func (f Fork) dirOf(name string) string {
	if i := slices.IndexFunc(f.Dirs, func(dir string) bool { return strings.Contains(analyzers.Fold("/"+name), analyzers.Fold("/"+dir+"/")) }); i >= 0 {
		return f.Dirs[i]
	}
	return ""
}

func (f Fork) stateDefaults(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.Subject.At, nil)
	layer.Guard(fact.Approvals, f.Asks, fact.DefaultedAt(layer.OriginOf(root, "permission.bash").At).WithFix(askFirst))
}

func (f Fork) readFile(layer agentconfig.Layer, root *doc.Node) {
	readConfig(layer, root)
	f.ReadOwn(layer, root)
}

// readStack reads the rules for all agents, and those by which one agent goes further.
func (f Fork) readStack(layer agentconfig.Layer, roots []*doc.Node) {
	var agents, modes *doc.Node
	first := f.FirstAgents
	for _, root := range roots {
		agents, modes = merged(agents, root.Get("agent")), merged(modes, root.Get("mode"))
		if chosen := root.Get("default_agent").Text(); chosen != "" {
			first = []string{chosen}
		}
	}
	isStopped := readPermissions(layer, rulesOf(roots...), f.Asks)
	for _, agent := range merged(agents, modes).Members() {
		read := func() { readPermissions(layer, rulesOf(agent), isStopped) }
		switch {
		case agent.Get("disable").True():
		case slices.Contains(first, agent.Key):
			layer.Weaknesses(read)
		default:
			layer.When(fmt.Sprintf("the agent `%s` is in use", agentconfig.ShortName(agent.Key)), read)
		}
	}
}

// readSubagent reads front matter. A tool that it switches on matters only if the project's rules would stop it.
func (f Fork) readSubagent(ctx *analyzers.Context, subject *fact.Subject, front *doc.Node) {
	layer, rules, isStopped := f.Layer(ctx, subject, "."), rulesOf(front), f.Asks
	if own := catchAll(rules, "bash"); own != nil && own.isSwitch() && f.dirOf(subject.Dir) != "" {
		name := path.Join(analyzers.Owner(subject.Dir, f.dirOf(subject.Dir)), f.Config.Paths[0])
		if file := cmp.Or(ctx.Sources.Optional(name+"c", f.Config.Name), ctx.Sources.Optional(name, f.Config.Name)); file != nil && ctx.Afford(file.Start(), len(file.Text)) {
			if last := catchAll(rulesOf(agentconfig.Glance(file.Text)), "bash"); last != nil {
				isStopped = last.effect != fact.Allow
			}
		}
	}
	layer.Weaknesses(func() { readPermissions(layer, rules, isStopped) })
}
