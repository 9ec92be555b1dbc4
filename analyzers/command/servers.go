package command

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/analyzers/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// serverValued are the options of `claude mcp add` that take a value.
const serverValued = "-s -t -e -H --scope --transport --env --header --client-id --callback-port"

// addsServer reads `claude mcp add NAME COMMAND-OR-URL` as the entry that it writes.
func (c call) addsServer(subject *fact.Subject, arguments []shell.Word) {
	var command []shell.Word
	if end := slices.IndexFunc(arguments, func(word shell.Word) bool { return word.Text == "--" }); end >= 0 {
		arguments, command = arguments[:end], arguments[end+1:]
	}
	found, operands := allOptions(arguments, set(serverValued))
	variables := found.values("-e", "--env")
	// One `-e` takes any number of variables.
	operands = slices.DeleteFunc(operands, func(word shell.Word) bool {
		name, _, assigns := strings.Cut(word.Text, "=")
		if assigns = assigns && len(variables) > 0 && syntax.ValidName(name); assigns {
			variables = append(variables, word)
		}
		return assigns
	})
	if operands = append(operands, command...); len(operands) < 2 || isUnknown(operands[1]) {
		return
	}
	name, target := operands[0], operands[1]
	server := mapping(name.Text, name.At, pairs("env", variables, "="), pairs("headers", found.values("-H", "--header"), ":"))
	if hasScheme(target) {
		server.Children = append(server.Children, scalar("url", target))
	} else {
		list := &doc.Node{Kind: doc.List, Key: "args", KeyAt: target.At, At: target.At}
		for _, word := range operands[2:] {
			list.Children = append(list.Children, scalar("", word))
		}
		server.Children = append(server.Children, scalar("command", target), list)
	}
	c.ctx.EmbedNode(mcp.FormatName, subject, mapping("", name.At, mapping("mcpServers", name.At, server)))
}

func isUnknown(word shell.Word) bool {
	return strings.HasPrefix(word.Text, "$") && word.State == fact.Unresolved
}

func scalar(key string, word shell.Word) *doc.Node {
	return &doc.Node{Kind: doc.String, Key: key, KeyAt: word.At, At: word.At, Value: word.Text}
}

func mapping(key string, at fact.Position, members ...*doc.Node) *doc.Node {
	return &doc.Node{Kind: doc.Map, Key: key, KeyAt: at, At: at, Children: members}
}

// pairs makes a mapping of words such as "NAME=value".
func pairs(key string, words []shell.Word, separator string) *doc.Node {
	made := mapping(key, fact.Position{})
	for _, word := range words {
		name, value, _ := strings.Cut(word.Text, separator)
		word.Text = strings.TrimSpace(value)
		made.Children = append(made.Children, scalar(name, word))
	}
	return made
}
