package gitdir

import (
	"path"
	"slices"
	"strings"
)

var words = strings.Fields

// The tables follow the manual of Git 2.55. A "*" is any
// subsection or key, and a key that may have a subsection is listed both ways.
var (
	// commandKeys hold a command that git runs in the course of ordinary work.
	commandKeys = words(`core.fsmonitor core.sshcommand core.gitproxy core.askpass core.pager core.editor core.alternaterefscommand
		sequence.editor pager.* interactive.difffilter diff.external diff.*.command diff.*.textconv merge.*.driver
		filter.*.clean filter.*.smudge filter.*.process credential.helper credential.*.helper
		gpg.program gpg.*.program gpg.*.defaultkeycommand remote.*.uploadpack remote.*.receivepack
		trailer.*.cmd trailer.*.command hook.*.command gc.recentobjectshook lfs.*.path lfs.*.clean lfs.*.smudge
		submodule.*.update remote.*.url remote.*.pushurl`)
	// toolKeys hold one that runs only under a git command of its own, such as `git difftool`.
	toolKeys = words(`difftool.*.cmd difftool.*.path mergetool.*.cmd mergetool.*.path browser.*.cmd browser.*.path man.*.cmd man.*.path
		guitool.*.cmd tar.*.command imap.tunnel instaweb.httpd sendemail.sendmailcmd sendemail.tocmd sendemail.cccmd sendemail.headercmd`)
	includeKeys = words("include.path includeif.*.path")
	// repeatedKeys count each time that they are written. Of any other, the last counts.
	repeatedKeys = words("credential.helper credential.*.helper core.gitproxy remote.*.url remote.*.pushurl gc.recentobjectshook")

	booleans = words("true false yes no on off 0 1")
)

const hooksPathKey = "core.hookspath"

func (e entry) isAmong(keys []string) bool {
	if e.subsection != "" {
		return slices.Contains(keys, e.section+".*."+e.key)
	}
	return slices.Contains(keys, e.name()) || slices.Contains(keys, e.section+".*")
}

// command returns the shell command that the entry makes git run, or "".
func (e entry) command() string {
	if !e.isAmong(commandKeys) && !e.isAmong(toolKeys) || e.value == "" {
		return ""
	}
	escaped, isEscaped := strings.CutPrefix(e.value, "!")
	switch {
	case e.key == "url" || e.key == "pushurl":
		return after(e.value, "ext::")
	case e.key == "update":
		return after(e.value, "!")
	case e.key == "helper" && isEscaped:
		return escaped
	case e.key == "helper" && !path.IsAbs(e.value):
		return "git-credential-" + e.value
	case slices.Contains(booleans, strings.ToLower(e.value)), e.key == "gitproxy" && strings.HasPrefix(e.value, "none"):
		return ""
	}
	return e.value
}

// after returns what follows a prefix, or "" without it.
func after(text, prefix string) string {
	if rest, found := strings.CutPrefix(text, prefix); found {
		return rest
	}
	return ""
}

// hookNames are those of githooks(5), Git 2.55. Git runs no other file.
var hookNames = words(`applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit
	pre-rebase post-checkout post-merge pre-push pre-receive update proc-receive post-receive post-update reference-transaction
	push-to-checkout pre-auto-gc post-rewrite sendemail-validate p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit
	post-index-change`)
