package command

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A runner fetches a package and runs it.
type runner struct {
	phrases []string
	valued  string
	// from are the options that name the package when the command differs from it, and extra those that add others.
	from, extra string
	// call are the options whose value is a script.
	call string
	// prefersLocal marks a runner that takes the project's own dependency when there is one.
	prefersLocal bool
	// local marks a runner whose command is the project's own.
	local    bool
	registry fact.Registry
}

const (
	npmValued = "-p --package -c --call --registry --cache --prefix -w --workspace --node-options --loglevel --allow-scripts"
	uvValued  = `--from -w --with --with-editable --with-requirements -c --constraints -b --build-constraints --overrides --env-file -p --python
		--python-platform --torch-backend --index --default-index -i --index-url --extra-index-url -f --find-links --index-strategy --keyring-provider
		-P --upgrade-package --upgrade-group --resolution --prerelease --prerelease-package --fork-strategy --exclude-newer --exclude-newer-package
		--no-sources-package --reinstall-package --link-mode -C --config-setting --config-settings-package --no-build-isolation-package
		--no-build-package --no-binary-package --cache-dir --refresh-package --color --allow-insecure-host --directory --project --config-file
		--extra --no-extra --group --no-group --only-group --no-editable-package --package --spec --pip-args`
)

// runners has the options of npm 11, pnpm 10, Bun 1.2, uv 0.12 and pipx 1.7.
var runners = []runner{
	{phrases: []string{"npx", "npm exec", "npm x", "bunx", "bun x"}, valued: npmValued, from: "-p --package", call: "-c --call", prefersLocal: true, registry: fact.NPM},
	{phrases: []string{"pnpm dlx", "pnpx", "yarn dlx"}, valued: npmValued, from: "-p --package", call: "-c --call", registry: fact.NPM},
	{phrases: []string{"uvx", "uv tool run", "pipx run"}, valued: uvValued, from: "--from --spec", extra: "--with -w", registry: fact.PyPI},
	{phrases: []string{"uv run"}, valued: uvValued, extra: "--with -w", local: true, registry: fact.PyPI},
}

// installers put packages in place without running them.
var installers = []string{
	"npm install", "npm i", "npm add", "pnpm add", "pnpm install", "pnpm i", "yarn global add", "yarn add", "bun add", "bun install", "bun i",
	"pip install", "pip3 install", "python -m pip install", "python3 -m pip install", "pipx install", "uv tool install", "uv pip install", "volta install",
}

// runsPackage reads a command that fetches a package in order to run it.
func (c call) runsPackage() bool {
	for _, known := range runners {
		for _, phrase := range known.phrases {
			if rest, matches := cutPhrase(phrase, c.program, c.words[1:]); matches {
				c.runPackage(known, rest)
				return true
			}
		}
	}
	for _, phrase := range []string{"go run", "deno run", "deno x"} {
		rest, _ := cutPhrase(phrase, c.program, c.words[1:])
		if i := slices.IndexFunc(rest, isOperand); i >= 0 && isRemoteModule(rest[i].Text) {
			c.fetches(rest[i], registryOf(phrase))
			return true
		}
	}
	return false
}

func isRemoteModule(spec string) bool {
	return has.AnyPrefix(spec, "npm:", "jsr:") || strings.Contains(spec, "@") && !strings.Contains(spec, "://")
}

func (c call) runPackage(known runner, arguments []shell.Word) {
	found, command := argv.Leading(arguments, known.valued)
	specs := found.Values(set(known.from)...)
	named := len(specs) > 0 || known.local
	if !named && len(command) > 0 {
		specs = command[:1]
	}
	for _, spec := range append(specs, found.Values(set(known.extra)...)...) {
		c.installsAgent(spec, known.registry)
		if !found.Has("--no-install", "--no", "--offline") && (!known.prefersLocal || !c.declares(spec.Text)) {
			c.fetches(spec, known.registry)
		}
	}
	for _, code := range found.Values(set(known.call)...) {
		c.text(code, nil)
	}
	if len(command) > 1 && command[1].Text == "--" {
		command = slices.Delete(slices.Clone(command), 1, 2)
	}
	switch {
	case len(command) == 0:
	case known.local && strings.HasSuffix(command[0].Text, ".py"):
		c.interpret(language{name: "Python"}, command)
	case named || isLocalSpec(command[0].Text):
		c.run(command)
	default:
		c.release = releaseOf(command[0].Text)
		c.run(renamed(command, programOfPackage(packageName(command[0].Text))))
	}
}

func programOfPackage(name string) string {
	agent, isAgent := knowledge.AgentOfPackage(name)
	if !isAgent {
		return strings.ReplaceAll(name, "/", "-")
	}
	for program, known := range sharedNames() {
		if known == agent {
			return program
		}
	}
	for _, known := range knowledge.Agents {
		if known.Name == agent && len(known.Programs) > 0 {
			return known.Programs[0]
		}
	}
	return string(agent)
}

func isLocalSpec(spec string) bool {
	return strings.IndexAny(spec, "./~$") == 0 || strings.HasPrefix(spec, "file:")
}

func (c call) fetches(spec shell.Word, registry fact.Registry) {
	if c.phase == fact.PhaseBuild || c.phase == fact.PhaseManual || isLocalSpec(spec.Text) || spec.Text == "" {
		return
	}
	fetched := &fact.Package{Origin: c.origin(spec), Spec: spec.Text, Pinned: exactVersion().MatchString(spec.Text), Phase: c.phase, Registry: registry}
	name := packageName(spec.Text)
	switch {
	case fetched.Pinned:
	case strings.Contains(spec.Text[len(name):], "$"):
		fetched.State = fact.Unresolved
	case strings.Contains(spec.Text, "://") || strings.HasPrefix(spec.Text, "github:"):
		fetched.Fix = remedy.PinAddressToCommit
	default:
		fetched.Fix = remedy.NameExactVersionAs.With(name + exampleVersion(registry))
	}
	c.subject.Add(fetched)
}

// exactVersion matches a spec that ends in a whole version or a commit. Python's "==" is exact with any number of parts.
var exactVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[^$]*(?:.@[=v]?\d+\.\d+\.\d+[\w.+-]*(?:/[\w./-]+)?|===?\d[\w.+!-]*|[@#][0-9a-f]{7,64}(?:#.*)?)$`)
})

// packageName returns a spec without its version and extras.
func packageName(spec string) string {
	if end := strings.IndexAny(spec[min(len(spec), 1):], "@=<>~![ "); end >= 0 {
		return spec[:end+1]
	}
	return spec
}

func releaseOf(spec string) fact.Release {
	return fact.NewestRelease(strings.TrimPrefix(spec[len(packageName(spec)):], "@"))
}

// installs states the agents that a command installs.
func (c call) installs() {
	for _, phrase := range installers {
		specs, _ := cutPhrase(phrase, c.program, c.words[1:])
		for _, spec := range specs {
			c.installsAgent(spec, registryOf(phrase))
			// A job, a guest or a new machine installs it anew on every start.
			if _, isAgent := knowledge.AgentOfPackage(packageName(spec.Text)); isAgent && (c.phase == fact.PhaseGuest || c.phase == fact.PhaseBuild && c.subject.Machine) {
				c.phase = fact.PhaseGuest
				c.fetches(spec, registryOf(phrase))
			}
		}
	}
}

func registryOf(phrase string) fact.Registry {
	switch {
	case has.Any(phrase, "pip", "uv "):
		return fact.PyPI
	case phrase == "go run":
		return fact.GoModules
	}
	return fact.NPM
}

// exampleVersion is an exact version in a registry's syntax.
func exampleVersion(registry fact.Registry) string {
	switch registry {
	case fact.PyPI:
		return "==1.2.3"
	case fact.GoModules:
		return "@v1.2.3"
	default:
		return "@1.2.3"
	}
}
