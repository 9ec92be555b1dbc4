package command

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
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
