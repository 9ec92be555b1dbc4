package plugins

import (
	"cmp"
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Marketplace reads a list of plugins, for where each comes from and whether that is pinned.
var Marketplace = analyzers.Format{
	Name:    "plugin-marketplace",
	Paths:   []string{".{claude,cursor}-plugin/marketplace.json", ".agents/plugins/marketplace.json", ".github/plugin/marketplace.json"},
	Analyze: analyzeMarketplace,
}

// pins gives, for each kind of source, the key that fixes its content and the advice to set it.
var pins = map[string]struct {
	key string
	fix *fact.Fix
}{
	"github":     {"sha", remedy.PinToCommit},
	"url":        {"sha", remedy.PinToCommit},
	"git-subdir": {"sha", remedy.PinToCommit},
	"npm":        {"version", remedy.PinToVersion},
	"pip":        {"version", remedy.PinToVersion},
	"archive":    {"sha256", remedy.PinToDigest},
}

var registries = map[string]fact.Registry{"github": fact.GitHub, "npm": fact.NPM, "pip": fact.PyPI}

// exactPin matches a commit hash, a digest or a whole version.
var exactPin = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[0-9a-fA-F]{40}|[0-9a-fA-F]{64}|(?:==?|v)?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$`)
})

// listingSteps is what looking for the files of one plugin costs.
const listingSteps = 500

func analyzeMarketplace(ctx *analyzers.Context, file *analyzers.File) {
	root := rootOf(file.Path)
	if path.Base(root) == ".agents" || path.Base(root) == ".github" {
		root = path.Dir(root)
	}
	market := newPlugin(ctx, root, file.Whole())
	content := ctx.Parse(file, doc.JSON).Root()
	pluginRoot := content.Get("metadata", "pluginRoot").Text()
	for _, entry := range content.Get("plugins").Items() {
		if !ctx.Afford(entry.At, listingSteps) {
			return
		}
		market.Runs().Command("`headersHelper` of plugin "+agentconfig.ShortName(entry.Get("name").Text()), entry.Get("headersHelper"), nil)
		source := entry.Get("source")
		if source.Is(doc.String) {
			dir := path.Join(root, pluginRoot, source.Text())
			if !ctx.IsDir(dir) {
				dir = path.Join(root, source.Text())
			}
			market.Runs().Manifest(entry)
			market.readEntry(entry, dir)
			continue
		}
		market.readSource(entry.Get("name").Text(), source)
		market.readEntry(entry, "")
	}
}

// readEntry reads the components that an entry declares for the plugin in a directory, which is empty for a remote one.
func (p *plugin) readEntry(entry *doc.Node, dir string) {
	listed := *p
	listed.Variables = map[string]string{}
	if dir != "" {
		listed.Dir = dir
		listed.Variables["CLAUDE_PLUGIN_ROOT"] = string(listed.Project())
		p.read[path.Join(dir, "hooks", "hooks.json")] = true // read by itself
	}
	listed.readManifest(entry)
	if dir != "" && !p.Ctx.Exists(path.Join(dir, claudeDir, "plugin.json")) {
		listed.readUsualPages()
	}
}

func (p *plugin) readSource(name string, source *doc.Node) {
	kind := source.Get("source").Text()
	if kind == "command" {
		p.Runs().Command("source of plugin "+agentconfig.ShortName(name), source.Get("command"), nil)
	}
	pin, isRemote := pins[kind]
	location := cmp.Or(source.Get("repo"), source.Get("url"), source.Get("package"))
	if !isRemote || location == nil || strings.HasPrefix(location.Text(), ".") {
		return
	}
	fetched := &fact.Package{Origin: location.Origin(), Spec: location.Text(), Phase: fact.PhaseSession}
	if version := source.Get(pin.key).Text(); version != "" {
		fetched.Spec += "@" + version
	} else if ref := source.Get("ref").Text(); ref != "" {
		fetched.Spec += "#" + ref
	}
	if fetched.Pinned = exactPin().MatchString(source.Get(pin.key).Text()); !fetched.Pinned {
		fetched.Fix = pin.fix.With(pin.key)
	}
	p.Subject.Add(fetched)
	p.Ctx.List(fact.Component{Origin: location.Origin(), Kind: fact.PluginComponent, Name: name, Spec: fetched.Spec, Registry: registries[kind]})
	if location.Key == "url" && strings.HasPrefix(location.Text(), "http://") {
		p.Values().Endpoint(location, fact.ForCommand)
	}
}
