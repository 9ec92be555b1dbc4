package command

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// joinsGroups states the groups that a user of a virtual machine is put in. In a container, the socket's mount is what counts.
func (c call) joinsGroups() {
	if !c.subject.Machine || !has.Field("usermod useradd gpasswd", c.program) {
		return
	}
	for i, word := range c.words[1:] {
		before := c.words[i].Text
		if strings.HasPrefix(before, "-") && strings.HasSuffix(before, "G") || before == "--groups" || c.program == "gpasswd" && c.words[1].Text == "-a" {
			container.JoinGroups(c.subject, word.Text, c.origin(word))
		}
	}
}

var accountGrammar = argv.Grammar{Mixed: true, Clusters: true, Flags: argv.Flags{
	argv.OneValue: "--uid,-u --gid,-g --groups,-G --shell,-s --home-dir,--home,-d,-h --comment,--gecos,-c --ingroup --password,-p --key,-K --skel,-k",
}}

// numbersUser states the uid that a user is given, by which a firewall may name the agent.
func (c call) numbersUser() {
	if !c.subject.IsWorkload() || !has.Field("useradd adduser usermod", c.program) {
		return
	}
	options, operands := accountGrammar.Parse(c.words[1:])
	if ids := options.Values("--uid"); len(ids) == 1 && len(operands) > 0 {
		c.subject.Add(&fact.Account{Origin: c.origin(ids[0]), Name: operands[0].Text, UID: ids[0].Text})
	}
}
