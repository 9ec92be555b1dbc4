package agentconfig

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Guard states a safeguard.
func (l Layer) Guard(name fact.GuardName, on bool, origin fact.Origin) {
	l.Subject.Add(&fact.Safeguard{Origin: origin, Name: name, On: on})
}

// Loophole states a weakening that only this product has.
func (l Layer) Loophole(setting string, origin fact.Origin, opens fact.Remark) {
	l.Subject.Add(&fact.Loophole{Origin: origin, Setting: setting, Opens: opens})
}

// Unknown reports something that could not be worked out.
func (l Layer) Unknown(origin fact.Origin, reason fact.Remark) {
	l.Subject.Add(&fact.Problem{Origin: origin.WithFix(nil), Kind: fact.Unknown, Reason: reason})
}

// Implied is the origin of what follows from a setting. What follows from a default is a default too.
func Implied(setting fact.Origin) fact.Origin {
	if setting.State == fact.Stated {
		setting.State = fact.Implied
	}
	return setting
}

// NoSandbox states the defaults of an agent that runs commands with the user's rights.
// A stated value replaces them when layers are linked.
func (l Layer) NoSandbox(at fact.Position, fix *fact.Fix) {
	origin := fact.DefaultedAt(at).WithFix(cmp.Or(fix, remedy.UseClosedContainer))
	l.Guard(fact.AgentSandbox, false, origin)
	l.Guard(fact.EgressDenied, false, origin)
}

// AsksByDefault states that the agent asks before it runs a command, unless a setting says otherwise.
func (l Layer) AsksByDefault() { l.Guard(fact.Approvals, true, fact.DefaultedAt(l.Subject.At)) }

// Covers states the tool paths, beyond the shell, that a sandbox encloses.
func (l Layer) Covers(sandbox fact.Origin, tools ...fact.Tool) {
	for _, tool := range tools {
		l.Subject.Add(&fact.ToolPath{Origin: Implied(sandbox), Tool: tool, Enforcer: fact.BySandbox})
	}
}

// CommandRule states a rule about commands, as its product writes it.
func (l Layer) CommandRule(effect fact.Effect, pattern fact.CommandPattern, written string, origin fact.Origin) {
	if len(pattern) == 0 || len(written) > longRule && !l.Ctx.Afford(origin.At, longRuleSteps*len(written)) {
		return
	}
	if effect == fact.Allow && origin.Fix == nil {
		origin.Fix = remedy.ReplaceWithCommands.With(written)
	}
	l.Subject.Add(&fact.CommandRule{Origin: origin, Effect: effect, Pattern: pattern, Written: written})
}

// Prefixes states a rule for each entry of a list of command prefixes.
func (l Layer) Prefixes(list *doc.Node, effect fact.Effect) {
	for _, item := range list.OneOrMany() {
		if strings.TrimSpace(item.Text()) != "" {
			l.CommandRule(effect, PrefixPattern(item.Text()), item.Text(), item.Origin())
		}
	}
}

// ToolRule states a rule about an MCP tool. An empty tool is all of the server's.
func (l Layer) ToolRule(effect fact.Effect, server, tool string, origin fact.Origin) {
	l.Subject.Add(&fact.ToolRule{Origin: origin, Effect: effect, Server: ShortName(server), Tool: cmp.Or(tool, "*")})
}

// FileRule states a rule for a file or tree, which may be written as a glob that ends in "/**".
func (l Layer) FileRule(glob string, origin fact.Origin, effect fact.Effect, access fact.Access) {
	if dir, isTree := strings.CutSuffix(glob, "/**"); isTree {
		glob = dir + "/"
	}
	l.PathRule(l.Path(glob), origin, effect, access)
}

// Opens states the paths of a list that widens what the agent may read or write.
func (l Layer) Opens(list *doc.Node, access fact.Access) {
	for _, item := range list.OneOrMany() {
		fix := remedy.RemoveOrNarrowEntryOf.With(list.Key)
		l.FileRule(item.Text(), item.Origin().WithFix(fix), fact.Allow, access)
	}
}

// Shares is Opens for a list of folders that are added to the agent's view.
func (l Layer) Shares(list *doc.Node, access fact.Access) {
	for _, stated := range l.Subject.Collect(func() { l.Opens(list, access) }) {
		if rule, isRule := stated.(*fact.PathRule); isRule {
			rule.Shared = true
		}
	}
}

// Fetches is the syntax of a list of URLs or hosts that a web-fetch tool may read.
func Fetches() HostSyntax { return HostSyntax{URLs: true, Methods: []string{http.MethodGet}} }

// Import states that a file is pulled into the agent's context, unless it lies in the checkout.
func (l Layer) Import(place fact.Path, origin fact.Origin) {
	if place != "" && !place.Within(fact.Checkout) {
		l.Subject.Add(&fact.Import{Origin: origin, Path: place})
	}
}

// HoldsEveryProject reports whether a folder takes in whatever the user may clone next.
func HoldsEveryProject(folder fact.Path) bool {
	inHome, _ := knowledge.InHome(folder)
	return inHome == "." || slices.Contains([]fact.Path{fact.Root, "/home", "/Users"}, folder)
}

// TrustedFolder reports an entry of a trust list that holds every project.
func (l Layer) TrustedFolder(folder fact.Path, origin fact.Origin) {
	if HoldsEveryProject(folder) {
		l.Loophole(string(folder), origin.WithFix(remedy.TrustEachProject),
			hole.TrustsAllBelow.With(string(folder)))
	}
}

// WithoutSandbox states the defaults of an agent that has only prompts, in the file that holds its approval settings.
func (l Layer) WithoutSandbox() {
	l.NoSandbox(l.Subject.At, nil)
	l.AsksByDefault()
}
