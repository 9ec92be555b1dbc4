// Package mcp reads declarations of MCP servers, in any product's dialect.
package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A Dialect names the keys of a server that a product has. Each field holds
// keys between spaces, with dots between their levels. The zero Dialect reads
// command, args, cwd, env, url and headers; a field that is set replaces its default.
type Dialect struct {
	Command, Args, Env, URL, Headers string
	// EnvFile is a file whose variables the server receives.
	EnvFile string
	// EnvNames hand over variables by name: a name, a list of names or of {name}, or a mapping to names.
	EnvNames string
	// Secrets hold a credential, or a reference to one.
	Secrets string
	// Helpers are further commands that run unasked.
	Helpers string
	// Disabled switches the server off when true, Enabled when false.
	Disabled, Enabled string
	// Tools lists the only tools that are offered.
	Tools string
	// Approved lists tools that need no approval, or is true for all of them.
	Approved string
	// Trust drops every confirmation when true.
	Trust string
}

// Read states every server of a mapping by name, or of a list whose items have a name.
func (d Dialect) Read(layer agentconfig.Layer, servers *doc.Node) {
	if !servers.Present() {
		return
	}
	for _, server := range servers.Children {
		d.ReadServer(layer, cmp.Or(server.Key, server.Get("name").Text(), "unnamed"), server)
	}
}

// ReadServer states one server.
func (d Dialect) ReadServer(layer agentconfig.Layer, name string, node *doc.Node) {
	if !node.Is(doc.Map) {
		return
	}
	declared := server{Layer: layer, dialect: d, name: agentconfig.ShortName(name), node: node}
	if declared.first(d.Disabled).True() || declared.first(d.Enabled).False() {
		declared.inert = "the server is switched off"
	}
	layer.Inert(declared.inert, declared.read)
}

type server struct {
	agentconfig.Layer
	dialect Dialect
	name    string
	node    *doc.Node
	inert   string
}

func (s server) label() string { return "MCP server " + s.name }

func (s server) all(keys string) []*doc.Node {
	var found []*doc.Node
	for key := range strings.FieldsSeq(keys) {
		if value := s.node.Get(agentconfig.Key(key).Levels()...); value.Present() {
			found = append(found, value)
		}
	}
	return found
}

func (s server) first(keys string) *doc.Node { return cmp.Or(s.all(keys)...) }

func (s server) read() {
	declared := &fact.MCPServer{Origin: s.node.Origin(), Name: s.name, Tools: s.first(s.dialect.Tools).Texts()}
	s.Subject.Add(declared)
	declared.Command = s.readCommand()
	for _, address := range s.all(cmp.Or(s.dialect.URL, "url")) {
		declared.URL = s.Values().Endpoint(address, fact.ForMCP)
		s.Values().Credentials(address, s.label())
	}
	for _, helper := range s.all(s.dialect.Helpers) {
		s.Runs().Command(fmt.Sprintf("`%s` of %s", helper.Key, s.label()), helper, nil)
	}
	s.readVariables()
	s.readApprovals()
}

// stepsPerByte is what splitting a command into words costs.
const stepsPerByte = 16

func (s server) readCommand() string {
	command, args := s.first(cmp.Or(s.dialect.Command, "command")), s.first(cmp.Or(s.dialect.Args, "args"))
	layer := s.In(s.node.Get("cwd").Text())
	words := layer.Runs().Words(command, args)
	if command == nil || len(words) == 0 {
		return ""
	}
	if !command.Is(doc.List) && s.Ctx.Afford(command.At, stepsPerByte*len(words[0].Text)) {
		words = append(splitProgram(words[0]), words[1:]...)
	}
	for i := range words {
		words[i].Inert = s.inert
	}
	run := layer.Runs().Program(s.label(), command.Origin(), words)
	if run == nil {
		return ""
	}
	run.Server = true
	for _, argument := range slices.Concat(command.Items(), args.Items()) {
		s.Values().Credentials(argument, s.label())
	}
	readArguments(layer, words)
	return run.Command
}

// splitProgram takes "npx -y pkg" for three words, as several products do, and
// leaves a path with spaces in it whole.
func splitProgram(program shell.Word) []shell.Word {
	fields := strings.Fields(program.Text)
	if len(fields) < 2 || strings.ContainsAny(fields[0], `/\`) && strings.ContainsAny(fields[1], `/\`) {
		return []shell.Word{program}
	}
	words := make([]shell.Word, len(fields))
	for i, field := range fields {
		words[i] = shell.Word{Text: field, Origin: program.Origin}
	}
	return words
}

func (s server) readVariables() {
	for _, env := range s.all(cmp.Or(s.dialect.Env, "env")) {
		s.Values().Env(env, s.label())
	}
	for _, headers := range s.all(cmp.Or(s.dialect.Headers, "headers")) {
		s.Values().Headers(headers, s.label())
	}
	for _, value := range s.all(s.dialect.Secrets) {
		s.Values().Secret(value)
		s.Values().Credentials(value, s.label())
	}
	for _, file := range s.all(s.dialect.EnvFile) {
		s.Subject.Add(&fact.Variable{
			Origin: file.Origin(), Name: fact.AllVariables, Supply: fact.FromFile, From: file.Text(), Receiver: s.label(),
		})
	}
	for _, names := range s.all(s.dialect.EnvNames) {
		for _, entry := range slices.Concat(names.OneOrMany(), names.Members()) {
			if name := cmp.Or(entry.Text(), entry.Get("name").Text()); name != "" {
				isToken := strings.Contains(names.Key, "token") || entry != names && secret.IsCredentialName(entry.Key)
				s.Values().Inherit(name, entry.Origin(), s.label()).Sensitive = isToken
			}
		}
	}
}

func (s server) readApprovals() {
	for _, approved := range s.all(s.dialect.Approved) {
		fix := remedy.KeepReadingTools.With(approved.Key)
		if approved.True() {
			s.Grants().Tool(fact.Allow, s.name, "*", approved.Origin().WithFix(fix))
		}
		for _, tool := range approved.Items() {
			s.Subject.Add(&fact.ToolRule{Origin: tool.Origin().WithFix(fix), Effect: fact.Allow, Server: s.name, Tool: tool.Text()})
		}
	}
	if trust := s.first(s.dialect.Trust); trust.True() {
		s.Loophole(s.name+"."+trust.Key, trust.Origin().WithFix(remedy.ApproveSingleTools.With(trust.Key)),
			hole.ServerToolsUnconfirmed.With(s.name))
	}
}

// Approving is the dialect of Cline and of those that follow it, whose entries list the tools that need no prompt.
var Approving = Dialect{Disabled: "disabled", Approved: "alwaysAllow autoApprove"}
