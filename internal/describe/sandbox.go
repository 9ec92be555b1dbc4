package describe

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/compare"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
)

func (r run) sandbox() *Field {
	runtime := r.runtime()
	section := mapping("sandbox", nil, runtime)
	// A container that gives up its isolation still has an image and a user, though its policy cannot name them.
	isContainer := runtime.Value == string(fact.RuntimeContainer) || runtime.Value == string(fact.RuntimeVM)
	for _, field := range []*Field{r.image(), r.user(), r.word("rootfs", fact.ReadOnlyRoot, "read-only", "writable"), r.capabilities()} {
		section.add(field.unwrittenIf(!isContainer))
	}
	section.add(r.toggle("noNewPrivileges", fact.NoNewPrivileges), r.word("workspace", fact.FreshWorkspace, "per-run", "shared"), r.mounts())
	hooks, servers := list("hooks").openedBy(r.leftOpen(fact.Hooks)), list("mcpServers").openedBy(r.leftOpen(fact.MCPServers))
	for _, hook := range fact.Live[fact.AutoRun](r.Subject) {
		if !hook.Server && hook.Command != "" {
			hooks.add(stated("", hook.Command, &hook.Origin))
		}
	}
	for _, server := range fact.Live[fact.MCPServer](r.Subject) {
		servers.add(mapping("", &server.Origin,
			textOr(Absent, "name", server.Name), textOr(Absent, "url", server.URL), textOr(Absent, "command", server.Command), texts("tools", server.Tools, nil).unlessEmpty()))
	}
	return section.add(r.pathRules()...).add(r.variables()...).add(r.commands(), hooks, servers, r.tools())
}

func (r run) runtime() *Field {
	isolation, isolated := fact.First[fact.Isolation](r.Subject), cmp.Or(r.Guard(fact.Isolated), r.Guard(fact.AgentSandbox))
	switch weakened := r.lacking(compare.ContainerGuards...); {
	case isolated == nil:
		return text("runtime", fact.RuntimeNone, nil).gapIf(r.Kind != fact.KindAgent, Unshown)
	case !isolated.On:
		return text("runtime", fact.RuntimeNone, &isolated.Origin)
	case r.Kind == fact.KindAgent, weakened != nil:
		return text("runtime", fact.RuntimeProcess, cmp.Or(weakened, &isolated.Origin))
	case isolation != nil:
		return text("runtime", isolation.Runtime, &isolation.Origin)
	}
	return text("runtime", fact.RuntimeContainer, &isolated.Origin)
}

func (r run) image() *Field {
	field, isRecipe := &Field{Key: "image", Kind: doc.String, Origin: r.leftOpen(fact.Images)}, false
	references := map[string]bool{}
	for _, image := range fact.Live[fact.Image](r.Subject) {
		if image.Base {
			isRecipe, field.Origin = isRecipe || image.At.Path == r.At.Path, r.absence()
			field.Origin.Via = []fact.Related{{Position: image.At, Label: "the image is built on this"}}
			continue
		}
		field.Variants = append(field.Variants, stated("image", image.Reference, &image.Origin))
		if image.State != fact.Unresolved {
			references[image.Reference], field.Value = true, image.Reference
		}
	}
	if len(references) > 1 {
		field.Value = ""
	}
	// A Dockerfile does not say what its image will be called.
	isContainer := r.Kind == fact.KindContainer && r.Guard(fact.DroppedCapabilities) != nil && !r.OfProcess && !r.Machine
	couldName := !isRecipe && (field.Origin != nil || r.Kind == fact.KindJob || r.Rented || isContainer)
	switch {
	case field.Variants != nil:
		return field
	case couldName:
		field.Gap = Absent
		return field
	}
	return nil
}

func (r run) user() *Field {
	users := fact.Live[fact.User](r.Subject)
	if len(users) == 0 {
		return nil
	}
	field := &Field{Key: "user", Kind: doc.String, Value: users[0].Name}
	for _, user := range users {
		variant := stated("user", user.Name, &user.Origin)
		if uid, err := strconv.ParseUint(user.Name, 10, 32); user.IsRoot() {
			variant.Value = "root"
		} else if err == nil {
			variant.Kind, variant.Value = doc.Number, strconv.FormatUint(uid, 10)
		}
		if field.Variants = append(field.Variants, variant); user.Name != field.Value {
			field.Value = fact.NonRoot
		}
	}
	if slices.ContainsFunc(users, (*fact.User).IsRoot) {
		field.Value = "root"
	}
	return field
}

func (r run) capabilities() *Field {
	kept := list("capabilities")
	for _, capability := range fact.Live[fact.Capability](r.Subject) {
		kept.add(stated("", capability.Name, &capability.Origin).gapIf(capability.Name == "ALL", Unresolved))
	}
	if r.Guard(fact.DroppedCapabilities) == nil {
		return kept.unwritten().gapIf(len(kept.Children) == 0, Unshown)
	}
	return kept.openedBy(r.lacking(fact.DroppedCapabilities))
}

func mount(origin *fact.Origin, role fact.MountRole, source fact.Path, target string, access fact.Access) *Field {
	if !path.IsAbs(target) {
		target = ""
	}
	return mapping("", origin,
		text("role", cmp.Or(role, fact.RoleOther), nil).unwrittenIf(role == ""),
		textOr(Moot, "source", Relative(source)).gapIf(source.HasUnknownPart(), Unresolved), text("target", target, nil), text("access", access, nil))
}

func (r run) mounts() *Field {
	mounts := list("mounts").openedBy(cmp.Or(r.lacking(fact.ConfinedWrites, fact.FilteredSockets), r.leftOpen(fact.Mounts)))
	for _, each := range fact.Live[fact.Mount](r.Subject) {
		role, access := each.Role, each.Access
		// A socket takes connections however it is mounted.
		if _, isSocket := knowledge.SocketAt(each.From); isSocket {
			access = fact.Write
		}
		if each.From == "" {
			role = cmp.Or(role, fact.RoleScratch)
		} else if knowledge.IsCheckoutMount(each) {
			role = cmp.Or(role, fact.RoleCheckout)
		}
		mounts.add(mount(&each.Origin, role, each.From, each.Target, access))
	}
	if r.Kind == fact.KindAgent {
		mounts.add(mount(r.absence(), fact.RoleCheckout, fact.HostPath(".", r.Dir), "", fact.Write))
	}
	for _, rule := range fact.Live[fact.PathRule](r.Subject) {
		if rule.Effect == fact.Allow && rule.Access == fact.Write && !rule.Path.Within(fact.Checkout) {
			mounts.add(mount(&rule.Origin, "", rule.Path, "", fact.Write))
		}
	}
	for _, socket := range fact.Live[fact.Socket](r.Subject) {
		if !socket.Denied {
			mounts.add(mount(&socket.Origin, "", socket.Path, "", fact.Write))
		}
	}
	return mounts.gapIf(r.Kind == fact.KindHost && len(mounts.Children) == 0, Unshown)
}

func (r run) pathRules() []*Field {
	denyRead, allowRead, denyWrite := list("denyRead"), list("allowRead"), list("denyWrite")
	rules := fact.Live[fact.PathRule](r.Subject)
	for _, rule := range rules {
		// A policy has no way to open a part of what it denies writing to.
		reopened := func(other *fact.PathRule) bool {
			isGlob := strings.ContainsAny(string(rule.Path+other.Path), "*?[{")
			return other.Effect == fact.Allow && other.Access == fact.Write && (isGlob || other.Path.Within(rule.Path))
		}
		switch entry := stated("", Relative(rule.Path), &rule.Origin); {
		case rule.Effect == fact.Allow && rule.Access == fact.Read:
			allowRead.add(entry)
		case rule.Effect != fact.Deny || !rule.Certain() || r.several:
		case rule.Access == fact.Read:
			denyRead.add(entry)
		case !slices.ContainsFunc(rules, reopened):
			denyWrite.add(entry)
		}
	}
	return []*Field{r.denials(denyRead), allowRead.unlessEmpty(), r.denials(denyWrite)}
}

func (r run) variables() []*Field {
	taken, withheld := list("env").openedBy(r.leftOpen(fact.Variables)), list("denyEnv")
	for _, variable := range fact.Live[fact.Variable](r.Subject) {
		name := variable.Name
		if variable.Supply == fact.Inherited && name != fact.AllVariables {
			name = cmp.Or(variable.From, name)
		}
		switch {
		case variable.Supply == fact.Withheld && variable.Certain():
			withheld.add(text("", name, &variable.Origin))
		case variable.Supply == fact.Withheld || name == "":
		case variable.Supply != fact.Literal || r.Kind == fact.KindHost: // what is observed there came from outside
			taken.add(text("", name, &variable.Origin).gapIf(strings.ContainsAny(name, "*$"), Unresolved))
		}
	}
	// An agent has its user's whole environment, of which its settings show only what they name.
	isAgent := r.Kind == fact.KindAgent
	return []*Field{taken.unwrittenIf(isAgent).gapIf((isAgent || r.Kind == fact.KindHost) && len(taken.Children) == 0, Unshown), r.denials(withheld).unwritten()}
}

func (r run) commands() *Field {
	rules, open := fact.Live[fact.CommandRule](r.Subject), cmp.Or(r.lacking(fact.Approvals), r.leftOpen(fact.Commands))
	if len(rules) == 0 && open == nil && r.IsWorkload() {
		return nil
	}
	commands := mapping("commands", nil).unwrittenIf(open != nil)
	for _, effect := range []fact.Effect{fact.Allow, fact.Ask, fact.Deny, fact.Unsandboxed} {
		patterns := list(string(effect))
		for _, rule := range rules {
			if opens := effect == fact.Allow || effect == fact.Unsandboxed; rule.Effect == effect && (opens || rule.Certain() && !r.several) {
				patterns.add(stated("", strings.Join(rule.Pattern, " "), &rule.Origin).gapIf(opens && slices.Equal(rule.Pattern, fact.AnyCommand()), Unresolved))
			}
		}
		commands.add(patterns.unlessEmpty())
	}
	commands.Get(string(fact.Allow)).openedBy(open)
	return commands
}

func (r run) tools() *Field {
	tools, coverage := mapping("tools", nil), link.Coverage(r.Subject)
	for _, tool := range slices.Sorted(maps.Keys(coverage)) {
		covered := coverage[tool]
		spelt := func(enforcer fact.Enforcer) *Field {
			if enforcer == fact.ByContainer {
				enforcer = fact.BySandbox
			}
			return text(string(tool), enforcer, covered.Origin).gapIf(!covered.InUse && enforcer != fact.ByDisabling, Moot)
		}
		field := spelt(covered.EnforcedBy[0])
		// What lies around a prompt is the stronger of the two.
		if covered.EnforcedBy[0] == fact.ByApproval {
			field.Variants = []*Field{spelt(covered.EnforcedBy[len(covered.EnforcedBy)-1])}
		}
		tools.add(field)
	}
	for promised := range fact.Of[fact.ToolPath](r.Subject) {
		if r.Kind == fact.KindPolicy {
			tools.add(text(string(promised.Tool), promised.Enforcer, &promised.Origin))
		}
	}
	return tools.unlessEmpty().unwrittenIf(r.several)
}
