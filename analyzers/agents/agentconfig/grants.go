package agentconfig

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Grants states what an agent may run, call, open and reach.
type Grants struct{ layer Layer }

// Grants returns that part of the layer.
func (l Layer) Grants() Grants { return Grants{l} }

// Command states a rule about commands, as its product writes it.
func (g Grants) Command(effect fact.Effect, pattern fact.CommandPattern, written string, origin fact.Origin) {
	if len(pattern) == 0 || !g.layer.Ctx.Afford(origin.At, entrySteps+ruleByteSteps*len(written)) {
		return
	}
	if effect == fact.Allow && origin.Fix == nil {
		origin.Fix = remedy.ReplaceWithCommands.With(written)
	}
	g.layer.Subject.Add(&fact.CommandRule{Origin: origin, Effect: effect, Pattern: pattern, Written: written})
}

// Prefixes states a rule for each entry of a list of command prefixes.
func (g Grants) Prefixes(list *doc.Node, effect fact.Effect) {
	for _, item := range list.OneOrMany() {
		if strings.TrimSpace(item.Text()) != "" {
			g.Command(effect, PrefixPattern(item.Text()), item.Text(), item.Origin())
		}
	}
}

// Tool states a rule about an MCP tool. An empty tool is all of the server's.
func (g Grants) Tool(effect fact.Effect, server, tool string, origin fact.Origin) {
	g.layer.Subject.Add(&fact.ToolRule{Origin: origin, Effect: effect, Server: ShortName(server), Tool: cmp.Or(tool, "*")})
}

// Path states a rule for one path, unless that is empty.
func (g Grants) Path(place fact.Path, origin fact.Origin, effect fact.Effect, access fact.Access) {
	if place == "" {
		return
	}
	if place.HasUnknownPart() {
		origin.State = fact.Unresolved
	}
	g.layer.Subject.Add(&fact.PathRule{Origin: origin, Effect: effect, Access: access, Path: place})
}

// Glob states a rule for a file or tree, which may be written as a glob that ends in "/**".
func (g Grants) Glob(glob string, origin fact.Origin, effect fact.Effect, access fact.Access) {
	if dir, isTree := strings.CutSuffix(glob, "/**"); isTree {
		glob = dir + "/"
	}
	g.Path(g.layer.Path(glob), origin, effect, access)
}

// Opens states the paths of a list that widens what the agent may read or write.
func (g Grants) Opens(list *doc.Node, access fact.Access) {
	for _, item := range list.OneOrMany() {
		fix := remedy.RemoveOrNarrowEntryOf.With(list.Key)
		g.Glob(item.Text(), item.Origin().WithFix(fix), fact.Allow, access)
	}
}

// Shares is Opens for a list of folders that are added to the agent's view.
func (g Grants) Shares(list *doc.Node, access fact.Access) {
	for _, stated := range g.layer.Subject.Collect(func() { g.Opens(list, access) }) {
		if rule, isRule := stated.(*fact.PathRule); isRule {
			rule.Shared = true
		}
	}
}

// Import states that a file is pulled into the agent's context, unless it lies in the checkout.
func (g Grants) Import(place fact.Path, origin fact.Origin) {
	if place != "" && !place.Within(fact.Checkout) {
		g.layer.Subject.Add(&fact.Import{Origin: origin, Path: place})
	}
}

// HoldsEveryProject reports whether a folder takes in whatever the user may clone next.
func HoldsEveryProject(folder fact.Path) bool {
	inHome, _ := knowledge.InHome(folder)
	return inHome == "." || slices.Contains([]fact.Path{fact.Root, "/home", "/Users"}, folder)
}

// Trust reports an entry of a trust list that holds every project.
func (g Grants) Trust(folder fact.Path, origin fact.Origin) {
	if HoldsEveryProject(folder) {
		g.layer.Loophole(string(folder), origin.WithFix(remedy.TrustEachProject),
			hole.TrustsAllBelow.With(string(folder)))
	}
}
