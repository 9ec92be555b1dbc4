package aider

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Checked against the source of Aider 0.86.
var (
	product  = agentconfig.Product{Agent: agentName}
	switches = []agentconfig.Switch{
		agentconfig.Bypass("yes-always"), agentconfig.Bypass("yes"),
		{Key: "verify-ssl", Weak: "false", Guard: fact.VerifiedTLS, OnlyWeak: true},
	}
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "aider-config", Paths: []string{".aider.conf.yml", ".aider.conf.yaml"}, Syntax: doc.YAML, Telltales: "yes-always", Read: readSettings,
		}),
		{Name: "aider-models", Paths: []string{".aider.model.settings.yml"}, Analyze: analyzeModels},
	}
}

// analyzeModels reads a list of models, whose extra parameters go into every request.
func analyzeModels(ctx *analyzers.Context, file *analyzers.File) {
	models := ctx.Parse(file, doc.YAML).Root().Items()
	product.OpenIfUsed(ctx, file, func(layer agentconfig.Layer) {
		for _, model := range models {
			extra := model.Get("extra_params")
			layer.Values().Endpoint(cmp.Or(extra.Get("api_base"), extra.Get("base_url")), fact.ForModel)
			layer.Values().Headers(extra.Get("extra_headers"), "")
			ctx.Secrets.Assess(layer.Subject, "api_key", extra.Get("api_key").Text(), extra.Get("api_key").Origin())
		}
	})
}

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().OnlyAsks()
	layer.Switches(root, switches...)
	layer.Runs().Keys(root, "notifications-command")
	layer.Values().Endpoint(root.Get("openai-api-base"), fact.ForModel)
	if !root.Get("auto-lint").False() || root.Get("lint").True() {
		for _, command := range root.Get("lint-cmd").OneOrMany() {
			layer.Runs().Script("`lint-cmd` setting", command.Origin(), layer.Ctx.Sources.Text(withoutLanguage(command.Text()), command.At))
		}
	}
	if root.Get("auto-test").True() || root.Get("test").True() {
		layer.Runs().Keys(root, "test-cmd")
	}
	for _, key := range []string{"openai-api-key", "anthropic-api-key"} {
		layer.Ctx.Secrets.Assess(layer.Subject, key, root.Get(key).Text(), root.Get(key).Origin())
	}
	for _, entry := range root.Get("api-key").OneOrMany() {
		_, key, _ := strings.Cut(entry.Text(), "=")
		layer.Ctx.Secrets.Assess(layer.Subject, "api-key", key, entry.Origin())
	}
	for _, entry := range root.Get("set-env").OneOrMany() {
		name, value, _ := strings.Cut(entry.Text(), "=")
		layer.Ctx.Secrets.Variable(layer.Subject, name, value, entry.Origin())
	}
	for _, file := range root.Get("read").OneOrMany() {
		layer.Grants().Import(layer.Path(file.Text()), file.Origin())
	}
	readScript(layer, root.Get("load"))
}

// withoutLanguage drops the start of "python: ruff check".
func withoutLanguage(command string) string {
	if language, rest, named := strings.Cut(command, ":"); named && !strings.ContainsFunc(language, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return rest
	}
	return command
}

// readScript reads the chat commands that run at launch.
func readScript(layer agentconfig.Layer, load *doc.Node) {
	if load.Text() == "" {
		return
	}
	layer.Runs().State("`load` setting", load.Origin(), "/load "+load.Text())
	file := layer.Files().Follow(layer.Path(load.Text()), "aider-commands", load.Origin())
	if file == nil {
		return
	}
	offset := 0
	for line := range strings.Lines(file.Text) {
		for runs, program := range map[string]string{"/run ": "", "/test ": "", "!": "", "/git ": "git "} {
			if command, isRun := strings.CutPrefix(strings.TrimSpace(line), runs); isRun {
				if !layer.Ctx.Afford(file.At(offset), 0) {
					return
				}
				layer.Ctx.Shell(layer.Subject, analyzers.Script{Source: file.Embed(program+command, file.At(offset)), Setting: layer.Runs().Setting()})
			}
		}
		offset += len(line)
	}
}

// program reads each flag as the key of the same name.
func program() analyzers.Program {
	flags := map[string]agentconfig.Flag{"--no-verify-ssl": agentconfig.TurnsOff(fact.VerifiedTLS), "--yes-always --yes": agentconfig.TurnsOff(fact.Approvals)}
	for name := range strings.FieldsSeq("--openai-api-base --openai-api-key --anthropic-api-key --api-key --set-env --load --lint-cmd --read --notifications-command") {
		flags[name] = agentconfig.Flag{Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
			readSettings(layer, &doc.Node{Kind: doc.Map, At: option.At, Children: []*doc.Node{option.Node(strings.TrimPrefix(name, "--"))}})
		}}
	}
	flags["--message --msg -m"] = agentconfig.Flag{Arity: argv.OneValue}
	flags["--test-cmd"] = agentconfig.Flag{Arity: argv.OneValue}
	flags["--config -c"] = agentconfig.Loads("aider-config")
	return product.Program(agentconfig.CommandLine{Names: []string{"aider"}, Flags: flags, Read: readTestCommand})
}

func readTestCommand(layer agentconfig.Layer, options []agentconfig.Option) {
	runs := slices.ContainsFunc(options, func(option agentconfig.Option) bool { return option.Name == "--auto-test" || option.Name == "--test" })
	for _, option := range options {
		if runs && option.Name == "--test-cmd" {
			layer.Runs().Command("`test-cmd` setting", option.Node(""), nil)
		}
	}
}
