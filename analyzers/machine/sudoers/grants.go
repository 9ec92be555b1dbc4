package sudoers

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const everyone = "ALL"

// shells run any command when a rule leaves their arguments open.
var shells = strings.Fields("sh bash dash ash zsh ksh fish busybox su env chroot nsenter python python3 node perl ruby")

// state adds each rule that gives someone other than root any command, as root, with no password.
func (p *policy) state(subject *fact.Subject) {
	anyUser, anyRoot, anyCommand := p.matcher("User", isOtherUser), p.matcher("Runas", isRoot), p.matcher("Cmnd", isAnyCommand)
	anyTrusted := p.matcher("User", func(user string) bool { return p.trusted[user] || user == everyone && len(p.trusted) > 0 })
	for _, each := range p.rules {
		isTrusted := p.trusted[everyone] || anyTrusted(each.users...)
		// Many commands may share one long list of targets.
		var judged *targets
		opens := func(granted grant) bool {
			if granted.tag != "NOPASSWD" && (granted.tag != "" || !isTrusted) || !anyCommand(granted.command) {
				return false
			}
			isNew := granted.runAs != judged
			judged = granted.runAs
			return granted.runAs == nil || isNew && anyRoot(granted.runAs.users...)
		}
		if anyUser(each.users...) && slices.ContainsFunc(each.grants, opens) {
			origin := fact.StatedAt(each.at).WithFix(remedy.LimitSudoRule)
			subject.Add(&fact.Safeguard{Origin: origin, Name: fact.NoSudo})
		}
	}
}

// matcher returns a test of whether any of some items, or any member of an alias among them, matches.
func (p *policy) matcher(kind string, matches func(string) bool) func(items ...string) bool {
	known := map[string]bool{}
	var anyOf func(items ...string) bool
	anyOf = func(items ...string) bool {
		return slices.ContainsFunc(items, func(item string) bool {
			members, isAlias := p.aliases[kind+" "+item]
			if _, isKnown := known[item]; isAlias && !isKnown {
				// An alias that contains itself finds this answer.
				known[item] = false
				known[item] = anyOf(members...)
			}
			return known[item] || !isAlias && !strings.HasPrefix(item, "!") && matches(item)
		})
	}
	return anyOf
}

func isRoot(user string) bool { return user == everyone || user == "root" || user == "#0" }

func isOtherUser(user string) bool { return user == everyone || !isRoot(user) }

func isAnyCommand(command string) bool {
	program, arguments, _ := strings.Cut(command, " ")
	arguments = strings.TrimSpace(arguments)
	isWholeDir := has.AnySuffix(program, "/bin/", "/bin/*")
	isOpenShell := slices.Contains(shells, path.Base(program)) && slices.Contains([]string{"", "*", "-", "-c *"}, arguments)
	return command == everyone || isOpenShell || isWholeDir && slices.Contains([]string{"/bin", "/usr/bin"}, path.Dir(program))
}
