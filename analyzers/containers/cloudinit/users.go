package cloudinit

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/sudoers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/command"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// readUsers judges the users that are shown to be the agent's, or else all of them.
func (c *config) readUsers(root *doc.Node) {
	users := slices.Concat(root.Get("users").Items(), root.Get("user").OneOrMany(), root.Get("system_info", "default_user").OneOrMany())
	for _, user := range append(users, root) {
		for _, password := range []*doc.Node{user.Get("plain_text_passwd"), user.Get("password")} {
			if password.Present() {
				c.ctx.Secrets.Assess(c.Subject, "password", password.Text(), c.origin(password))
			}
		}
	}
	var agentLines strings.Builder
	for line := range strings.Lines(c.bare.Text) {
		if len(users) > 1 && has.Any(line, "su ", "su,", "sudo", "runuser") && c.ctx.Afford(c.data.Start(), bytesPerSearch+len(line)) && MayShowAgent(line) {
			agentLines.WriteString(line)
		}
	}
	isOthers := func(user *doc.Node) bool {
		name := user.Get("name").Text()
		return name == "" || !c.ctx.Afford(c.data.Start(), bytesPerSearch+agentLines.Len()/bytesPerSearch) ||
			name != "agent" && !MayShowAgent(name) && !command.MentionsWord(strings.ReplaceAll(agentLines.String(), ",", " "), name)
	}
	if agents := slices.DeleteFunc(slices.Clone(users), isOthers); len(agents) > 0 {
		users = agents
	}
	for _, user := range users {
		c.readRights(user)
	}
}

func (c *config) readRights(user *doc.Node) {
	for _, rule := range user.Get("sudo").OneOrMany() {
		for range sudoers.Passwordless("user " + rule.Text()) {
			c.Guard(fact.NoSudo, false, c.origin(rule).WithFix(remedy.Remove.With("sudo")))
		}
	}
	for _, groups := range user.Get("groups").OneOrMany() {
		container.JoinGroups(c.Subject, groups.Text(), c.origin(groups))
	}
}
