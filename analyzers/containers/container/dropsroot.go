package container

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// launchPrefixes hand the rest of their line on unchanged.
var launchPrefixes = strings.Fields("exec tini dumb-init catatonit -- -s -g sh bash")

// DropsTo returns the user other than root to which an entrypoint, or the script that it names, switches for good.
func (r Runner) DropsTo(entrypoint []string) string {
	entrypoint = withoutPrefixes(entrypoint)
	if user := switchedUser(entrypoint); user != "" || len(entrypoint) == 0 {
		return user
	}
	place, found := r.script(entrypoint[0])
	name, _ := fact.Path(place).InCheckout()
	if !found {
		return ""
	}
	file, err := analyzers.ReadFile(r.ctx.Tree, name)
	if err != nil {
		return ""
	}
	commands, _ := shell.Run(shell.NewScript(file.Source), shell.Environment{Budget: r.ctx.Budget(name), Exhaustive: true})
	for _, command := range commands {
		for _, line := range command.Lines {
			// Without exec the script goes on as root once that one command ends.
			if words := shell.Texts(line); len(words) > 0 && words[0] == "exec" {
				if user := switchedUser(withoutPrefixes(words)); user != "" {
					return user
				}
			}
		}
	}
	return ""
}

func withoutPrefixes(words []string) []string {
	for len(words) > 0 && slices.Contains(launchPrefixes, path.Base(words[0])) {
		words = words[1:]
	}
	return words
}

// switchedUser returns the user that a line of gosu, su-exec, su, runuser, sudo or setpriv names, unless that is root.
func switchedUser(words []string) string {
	if len(words) < 2 {
		return ""
	}
	var user string
	switch program := path.Base(words[0]); program {
	case "gosu", "su-exec", "setuidgid":
		user = words[1]
	case "runuser", "sudo", "setpriv", "su":
		user = namedUser(words[1:], program == "su" || program == "runuser")
	}
	if user, _, _ = strings.Cut(user, ":"); (&fact.User{Name: user}).IsRoot() {
		return ""
	}
	return user
}

func namedUser(arguments []string, asOperand bool) string {
	for i := 0; i < len(arguments); i++ {
		option, value, isAttached := strings.Cut(arguments[i], "=")
		namesUser := slices.Contains([]string{"-u", "--user", "--reuid"}, option)
		switch {
		case namesUser && isAttached:
			return value
		case namesUser && i+1 < len(arguments):
			return arguments[i+1]
		case slices.Contains([]string{"-c", "-s", "-g", "--regid"}, option) && !isAttached:
			i++
		case !strings.HasPrefix(option, "-") && asOperand:
			return option
		case !strings.HasPrefix(option, "-"):
			return ""
		}
	}
	return ""
}

// BypassEntrypoint records that the agent is not started through the image's entrypoint, so that its change of user earns no credit.
func (w Workload) BypassEntrypoint() {
	for user := range fact.Of[fact.User](w.Subject) {
		user.DropsTo = ""
	}
}
