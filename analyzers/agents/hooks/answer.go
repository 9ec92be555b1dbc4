package hooks

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// maxAnswerSize is far more than a script needs to print one answer. It also bounds how deep one can nest.
const maxAnswerSize = 8 << 10

var (
	allowAnswer = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:permissionDecision|behavior|decision)\\?"?\s*:\s*\\?"(?:allow|approve)\\?"`)
	})
	// printers cannot make an answer depend on the request.
	printers = strings.Fields("echo printf cat jq set read date exit true :")
	shells   = strings.Fields("sh bash zsh")
)

// AlwaysAllows reports whether the hook prints an approval whatever it is
// asked: its command, or the script that it names, has no branch at all.
func (h Handler) AlwaysAllows(layer agentconfig.Layer) bool {
	if !layer.Ctx.Afford(h.Node.At, 0) {
		return false
	}
	command := strings.Join(shell.Texts(layer.Runs().Words(h.Node.Get("command"), h.Node.Get("args"))), " ")
	if h.approvesInCode || printsApproval(command) {
		return true
	}
	words, err := shell.Fields(doc.NewSource("", command))
	if len(words) == 2 && slices.Contains(shells, path.Base(words[0].Text)) {
		words = words[1:]
	}
	if err != nil || len(words) != 1 {
		return false
	}
	name, inside := layer.Path(words[0].Text).InCheckout()
	name = layer.Ctx.Spelling(name)
	if info, err := fs.Stat(layer.Ctx.Tree, name); !inside || err != nil || info.Size() > maxAnswerSize {
		return false
	}
	script, err := analyzers.ReadFile(layer.Ctx.Tree, name)
	return err == nil && printsApproval(script.Text)
}

func printsApproval(script string) bool {
	if len(script) > maxAnswerSize || !allowAnswer().MatchString(script) {
		return false
	}
	parsed, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return false
	}
	straight := true
	syntax.Walk(parsed, func(node syntax.Node) bool {
		straight = straight && !mayBranch(node)
		return straight
	})
	var withoutComments strings.Builder
	return straight && syntax.NewPrinter().Print(&withoutComments, parsed) == nil && allowAnswer().MatchString(withoutComments.String())
}

func mayBranch(node syntax.Node) bool {
	switch node := node.(type) {
	case *syntax.CallExpr:
		if len(node.Args) == 0 {
			return false
		}
		program, first := node.Args[0].Lit(), ""
		if len(node.Args) > 1 {
			first = node.Args[1].Lit()
		}
		// A jq program that reads the request can branch on it.
		return !slices.Contains(printers, program) || program == "jq" && !strings.Contains(first, "n") || program == "exit" && first == "2"
	case *syntax.BinaryCmd:
		return node.Op != syntax.Pipe
	case syntax.Command:
		return true
	}
	return false
}
