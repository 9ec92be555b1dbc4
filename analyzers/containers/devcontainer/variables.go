package devcontainer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// variablePattern matches "${name}" and "${scope:NAME}", the latter perhaps with ":default".
var variablePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+)(?::([^:}]+)(?::([^}]*))?)?\}`) })

const (
	containerScope = "containerEnv"
	// folderName stands for the name of the checkout's directory, which decides nothing.
	folderName = "workspace"
)

func isHostScope(scope string) bool { return scope == "localEnv" || scope == "env" }

// sessionVariables are set on the host, so their defaults never apply.
var sessionVariables = []string{"HOME", "USERPROFILE", "SSH_AUTH_SOCK"}

// text returns a value with its variables in the spelling of facts. One with a default is judged by it.
func (d *definition) text(value *doc.Node) string {
	if !strings.Contains(value.Text(), "${") {
		return value.Text()
	}
	return variablePattern().ReplaceAllStringFunc(value.Text(), func(written string) string {
		match := variablePattern().FindStringSubmatch(written)
		switch scope, name, fallback := match[1], match[2], match[3]; {
		case isHostScope(scope) && fallback != "" && fallback != "/dev/null" && !slices.Contains(sessionVariables, name):
			return fallback
		case isHostScope(scope), scope == containerScope:
			return "${" + name + "}"
		case scope == "localWorkspaceFolder":
			return string(fact.HostPath(".", d.Dir))
		case scope == "containerWorkspaceFolder" && d.ctx.Afford(value.At, len(d.folder)):
			return d.folder
		case strings.HasSuffix(scope, "WorkspaceFolderBasename"):
			return folderName
		case scope == "devcontainerId":
			return "id"
		}
		return written
	})
}

func workspaceFolder(root *doc.Node) string {
	folder := strings.ReplaceAll(root.Get("workspaceFolder").Text(), "${localWorkspaceFolderBasename}", folderName)
	return cmp.Or(folder, "/workspaces/"+folderName)
}

func (d *definition) words(items []*doc.Node) []shell.Word {
	items = slices.DeleteFunc(slices.Clone(items), func(item *doc.Node) bool { return !item.Present() })
	words := analyzers.Words(items...)
	for i, item := range items {
		words[i].Text = d.text(item)
	}
	return words
}
