package policy

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

func (r reader) sandbox(section field) {
	r.runtime(section)
	r.guard(fact.NoNewPrivileges, section.get("noNewPrivileges"), toggle(true))
	r.guard(fact.FreshWorkspace, section.get("workspace"), word("per-run"))
	for _, entry := range r.inventory(fact.Mounts, section.get("mounts")) {
		r.mount(entry)
	}
	r.pathRules(section.get("denyRead"), fact.Deny, fact.Read)
	r.pathRules(section.get("allowRead"), fact.Allow, fact.Read)
	r.pathRules(section.get("denyWrite"), fact.Deny, fact.Write)
	for _, entry := range r.inventory(fact.Variables, section.get("env")) {
		fix := remedy.DeclareAsCredential
		r.Add(&fact.Variable{Origin: entry.origin().WithFix(fix), Name: entry.text(), Supply: fact.Inherited})
	}
	for _, entry := range section.get("denyEnv").items() {
		r.Add(&fact.Variable{Origin: entry.origin(), Name: entry.text(), Supply: fact.Withheld})
	}
	r.commands(section.get("commands"))
	for _, entry := range r.inventory(fact.Hooks, section.get("hooks")) {
		r.Add(&fact.AutoRun{Origin: entry.origin().WithFix(remedy.RemoveItFrom.With("hooks")), Trigger: "hook", Command: entry.text(), Phase: fact.PhaseSession})
	}
	for _, entry := range r.inventory(fact.MCPServers, section.get("mcpServers")) {
		r.server(entry)
	}
	for _, tool := range fact.Tools() {
		if setting := section.get("tools").get(string(tool)); !setting.invalid() {
			enforcer := fact.Enforcer(setting.or(string(fact.ByNothing)))
			r.Add(&fact.ToolPath{Origin: setting.fixedBy(word(usualEnforcers[tool])), Tool: tool, Enforcer: enforcer})
		}
	}
}

var usualEnforcers = map[fact.Tool]fact.Enforcer{
	fact.ToolShell: fact.BySandbox, fact.ToolSubprocess: fact.BySandbox, fact.ToolFiles: fact.BySandbox,
	fact.ToolHooks: fact.ByDisabling, fact.ToolMCP: fact.ByBroker, fact.ToolWeb: fact.ByProxy,
}

func (r reader) runtime(section field) {
	setting := section.get("runtime")
	runtime := fact.Runtime(setting.or(string(fact.RuntimeContainer)))
	if !setting.invalid() {
		origin := setting.fixedBy(word(fact.RuntimeContainer))
		r.Add(&fact.Isolation{Origin: origin, Runtime: runtime}, &fact.Safeguard{Origin: origin, Name: fact.Isolated, On: runtime != fact.RuntimeNone})
	}
	if runtime == fact.RuntimeProcess || runtime == fact.RuntimeNone {
		return
	}
	// Without a valid runtime, what is absent may be rightly so.
	counts := func(key string) bool {
		return !section.get(key).invalid() && (!setting.invalid() || !section.get(key).absent())
	}
	if counts("image") {
		r.image(section.get("image"))
	}
	if user := section.get("user"); counts("user") {
		r.Add(&fact.User{Origin: user.fixedBy(number(10001)), Name: user.or("root")})
	}
	if counts("rootfs") {
		r.guard(fact.ReadOnlyRoot, section.get("rootfs"), word("read-only"))
	}
	if counts("capabilities") {
		r.capabilities(section.get("capabilities"))
	}
}

func (r reader) image(setting field) {
	origin := setting.fixedBy(word("NAME@sha256:DIGEST"))
	if setting.absent() {
		r.Add(&fact.Unbounded{Origin: origin, Inventory: fact.Images})
	} else {
		r.Add(&fact.Image{Origin: origin, Reference: setting.text()})
	}
}

func (r reader) capabilities(list field) {
	r.Add(&fact.Safeguard{Origin: list.fixedBy(words{}), Name: fact.DroppedCapabilities, On: !list.absent()})
	for _, entry := range list.items() {
		r.Add(&fact.Capability{Origin: entry.origin().WithFix(remedy.RemoveItFrom.With("capabilities")), Name: strings.TrimPrefix(entry.text(), "CAP_")})
	}
}

func (r reader) mount(entry field) {
	source, target, access, role := entry.get("source"), entry.get("target"), entry.get("access"), entry.get("role")
	if source.invalid() {
		return
	}
	mount := &fact.Mount{
		Origin: entry.origin().WithFix(remedy.RemoveOrNarrowMount),
		From:   source.path(), Access: fact.Access(access.or(string(fact.Write))), Role: fact.MountRole(role.or(string(fact.RoleOther))),
	}
	if target.text() != "" {
		mount.Target = path.Clean(target.text())
	}
	// Whether writing is weak depends on both.
	if access.invalid() || role.invalid() {
		mount.Access = fact.Read
	}
	if mount.Role == fact.RoleCache && mount.Access == fact.Write {
		mount.Fix = remedy.SetOnMount.With(access.setting(word(fact.Read)))
	}
	r.Add(mount)
}

func (r reader) pathRules(list field, effect fact.Effect, access fact.Access) {
	for _, entry := range list.items() {
		rule := &fact.PathRule{Origin: entry.origin(), Effect: effect, Access: access, Path: entry.path()}
		if effect == fact.Allow {
			rule.Fix = remedy.RemoveOrNarrowIn.With("allowRead")
		}
		r.Add(rule)
	}
}

func (r reader) commands(rules field) {
	if rules.absent() {
		r.Add(&fact.Unbounded{Origin: rules.get("allow").fixedBy(words{"make test"}), Inventory: fact.Commands})
	}
	for _, effect := range []fact.Effect{fact.Allow, fact.Ask, fact.Deny, fact.Unsandboxed} {
		for _, entry := range rules.get(string(effect)).items() {
			origin := entry.origin().WithFix(remedy.RemoveOrNameCommandIn.With(string("commands." + effect)))
			r.Add(&fact.CommandRule{Origin: origin, Effect: effect, Pattern: strings.Fields(entry.text()), Written: entry.text()})
		}
	}
}

func (r reader) server(entry field) {
	url, command := entry.get("url"), entry.get("command")
	server := &fact.MCPServer{
		Origin: entry.origin().WithFix(remedy.RemoveItFrom.With("mcpServers")),
		Name:   entry.get("name").text(), URL: url.text(), Command: command.text(), Tools: entry.get("tools").texts(),
	}
	r.Add(server)
	r.endpoint(url, fact.ForMCP)
	if server.Command != "" {
		trigger := strings.TrimSpace("MCP server " + server.Name)
		r.Add(&fact.AutoRun{Origin: server.Origin, Trigger: trigger, Command: server.Command, Phase: fact.PhaseSession, Server: true})
	}
}

func (r reader) endpoint(url field, use fact.EndpointUse) {
	if url.text() != "" {
		r.Add(&fact.Endpoint{Origin: url.origin().WithFix(remedy.UseOwnHTTPSHost), URL: url.text(), Use: use})
	}
}
