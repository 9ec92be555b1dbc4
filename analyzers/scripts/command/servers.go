package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// serverValued are the options of Claude Code's, Codex's and Gemini CLI's `mcp add` that take a value.
const serverValued = "-s -t -e -H --scope --transport --env --header --client-id --callback-port " +
	"--url --bearer-token-env-var --type --timeout --description --include-tools --exclude-tools"

// serverVerb returns the subcommand of `mcp` that adds servers, if that is the command, and its arguments.
func (c call) serverVerb() (string, []shell.Word) {
	rest, _ := cutPhrase(c.program+" mcp", c.program, c.words[1:])
	if len(rest) == 0 || !strings.HasPrefix(rest[0].Text, "add") && rest[0].Text != "import" || len(rest) == 2 && has.Field("-h --help", rest[1].Text) {
		return "", nil
	}
	return rest[0].Text, rest[1:]
}

// addsServer reads an agent's `mcp add` as the entry that it writes.
func (c call) addsServer(agent fact.AgentName, subject *fact.Subject) {
	var server *doc.Node
	switch verb, arguments := c.serverVerb(); verb {
	case "":
		return
	case "add":
		server = serverOfOptions(arguments)
	case "add-json":
		server = c.serverOfJSON(arguments)
	}
	format := mcp.FormatName
	if agent == knowledge.Gemini || agent == knowledge.Qwen {
		format = fact.Format(agent) + "-settings" // which knows `trust`
	}
	if _, isShared := sharedNames()[c.program]; server != nil {
		c.ctx.EmbedNode(format, subject, mapping("", server.At, mapping("mcpServers", server.At, server)))
	} else if !isShared || c.program == string(agent) {
		c.notUnderstood(c.words[0], flaw.ComputedAddedServer)
	}
}

// serverOfJSON reads "NAME JSON".
func (c call) serverOfJSON(arguments []shell.Word) *doc.Node {
	_, operands := argv.Anywhere(arguments, serverValued)
	if len(operands) < 2 {
		return nil
	}
	document, _ := doc.Parse(c.ctx.Sources.Text(operands[1].Text, operands[1].At), doc.JSON)
	server := document.Root()
	if target := cmp.Or(server.Get("command"), server.Get("url")).Text(); target == "" || isWhollyUnknown(target) {
		return nil
	}
	server.Key, server.KeyAt = operands[0].Text, operands[0].At
	return server
}

func isWhollyUnknown(text string) bool {
	return strings.HasPrefix(text, "$") && !strings.Contains(text, "/")
}

// serverOfOptions reads "NAME COMMAND-OR-URL".
func serverOfOptions(arguments []shell.Word) *doc.Node {
	var command []shell.Word
	if end := slices.IndexFunc(arguments, func(word shell.Word) bool { return word.Text == "--" }); end >= 0 {
		arguments, command = arguments[:end], arguments[end+1:]
	}
	found, operands := argv.Anywhere(arguments, serverValued)
	variables := found.Values("-e", "--env")
	// One `-e` takes any number of variables.
	operands = slices.DeleteFunc(operands, func(word shell.Word) bool {
		name, _, assigns := strings.Cut(word.Text, "=")
		if assigns = assigns && len(variables) > 0 && syntax.ValidName(name); assigns {
			variables = append(variables, word)
		}
		return assigns
	})
	if operands = slices.Concat(operands, found.Values("--url"), command); len(operands) < 2 || isUnknown(operands[1]) || found.Has("--command") {
		return nil
	}
	name, target := operands[0], operands[1]
	server := mapping(name.Text, name.At, pairs("env", variables, "="), pairs("headers", found.Values("-H", "--header"), ":"))
	if hasScheme(target) {
		server.Children = append(server.Children, scalar("url", target))
	} else {
		list := &doc.Node{Kind: doc.List, Key: "args", KeyAt: target.At, At: target.At}
		for _, word := range operands[2:] {
			list.Children = append(list.Children, scalar("", word))
		}
		server.Children = append(server.Children, scalar("command", target), list)
	}
	for _, trust := range found.Values("--trust") {
		server.Children = append(server.Children, &doc.Node{Kind: doc.Bool, Key: "trust", KeyAt: trust.At, At: trust.At, Value: cmp.Or(trust.Text, "true")})
	}
	return server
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
