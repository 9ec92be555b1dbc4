package dockerfile

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/command"
	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/sudoers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func (b *builder) copy(s *stage, node *parser.Node) {
	words := arguments(node)
	origin := fact.StatedAt(b.at(node))
	if from, isGiven := flag(node, "from"); isGiven {
		if from = b.expand(from, b.global.values); b.named[strings.ToLower(from)] == nil && strings.ContainsAny(from, ":/") {
			b.workload(s).Image(from, origin.WithFix(remedy.Pin.With("--from=name:tag@sha256:DIGEST"))).Base = true
		}
		return
	}
	written := b.expand(words[len(words)-1], s.values)
	destination := s.resolve(written)
	for i, heredoc := range node.Heredocs {
		body := b.source.Embed(heredoc.Content, b.bodyAt(node, i))
		if isSudoers(destination) {
			b.sudoers(s, body)
		}
		b.ctx.Written(s.found, analyzers.Writing{To: fact.HostPath(destination, "."), Text: shell.Verbatim(body)})
	}
	isDirectory := strings.HasSuffix(written, "/") || path.Base(written) == "." || slices.Contains(programDirs, destination)
	for _, word := range words[:len(words)-1] {
		if !b.ctx.Afford(origin.At, len(destination)) {
			return
		}
		source := b.expand(word, s.values)
		switch {
		case strings.HasPrefix(source, "<<"):
		case node.Value == command.Add && strings.Contains(source, "://"):
			b.download(s, node, source, destination)
		default:
			names := b.matches(path.Join(b.build.Context, source), origin.At)
			for _, name := range names {
				target := destination
				if (isDirectory || len(names) > 1) && !b.ctx.IsDir(name) {
					target = path.Join(destination, path.Base(name))
				}
				b.copied(s, name, target, origin)
			}
		}
	}
}

// matches returns the scripts and code that a pattern such as "bin/*.sh" copies, or else the name as it is.
func (b *builder) matches(name string, at fact.Position) []string {
	dir, pattern := path.Dir(name), path.Base(name)
	if !strings.Contains(pattern, "*") || !analyzers.IsInside(dir) || !has.Field(".sh .py .js .mjs .ts .go", path.Ext(pattern)) {
		return []string{name}
	}
	var names []string
	entries, _ := fs.ReadDir(b.ctx.Tree, b.ctx.Spelling(dir)) // the engine reports a directory that cannot be read
	for _, entry := range entries {
		if isMatch, _ := path.Match(analyzers.Fold(pattern), analyzers.Fold(entry.Name())); b.ctx.Afford(at, wordSteps) && isMatch {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names
}

// contextOf returns the folder from which a Dockerfile that nothing is seen to build is built: its own, or one above it that has more of what it copies.
func contextOf(ctx *analyzers.Context, parsed parsedFile, own string) string {
	// So many tell the folders apart.
	const most = 16
	var sources []string
	for _, node := range parsed.instructions {
		if _, isOfStage := flag(node, "from"); node.Value == command.Copy && !isOfStage && len(sources) < most {
			words := arguments(node)
			sources = append(sources, words[:min(len(words)-1, most)]...)
		}
	}
	best, fewestMissing := own, len(sources)
	for dir := own; fewestMissing > 0 && own != "."; dir = path.Dir(dir) {
		isThere := func(source string) bool { return ctx.Exists(path.Join(dir, source)) }
		if missing := len(slices.DeleteFunc(slices.Clone(sources), isThere)); missing < fewestMissing {
			best, fewestMissing = dir, missing
		}
		if dir == path.Dir(dir) {
			break
		}
	}
	return best
}

var programDirs = []string{"/usr/local/bin", "/usr/bin", "/bin", "/tmp"}

// download reports a script or program that ADD fetches without a checksum.
func (b *builder) download(s *stage, node *parser.Node, url, destination string) {
	if _, isChecked := flag(node, "checksum"); isChecked {
		return
	}
	origin := fact.StatedAt(b.at(node)).WithFix(remedy.AddToInstruction.With("--checksum=sha256:DIGEST", "ADD"))
	if path.Ext(url) == ".sh" || path.Ext(destination) == ".sh" {
		s.found.Add(&fact.RemoteScript{Origin: origin, URL: url, Phase: fact.PhaseBuild})
	} else {
		s.found.Add(&fact.Package{Origin: origin, Spec: url, Phase: fact.PhaseBuild})
	}
}

func (b *builder) copied(s *stage, name, target string, origin fact.Origin) {
	s.copies[target] = name
	s.found.Add(&fact.CopiedFile{Origin: origin, Name: name, Target: target, AsSettings: isUserOrSystemFile(target)})
	b.noteSDK(s, name, origin)
	origin.Fix = remedy.MountBuildSecret
	switch base := path.Base(name); {
	case isSudoers(target) && !b.ctx.IsDir(name):
		if file := b.ctx.Sources.Optional(name, "sudoers"); file != nil {
			b.sudoers(s, file.Source)
		}
	case slices.Contains([]string{".env", ".env.local", ".env.production"}, base):
		s.found.Add(&fact.Variable{Origin: origin, Name: fact.AllVariables, Supply: fact.FromFile, From: name})
	case slices.Contains(startupFiles, base) && b.ctx.Exists(name):
		// Its aliases start the agent in the guest, not on the host that holds the checkout.
		if file := b.ctx.Sources.Optional(name, "shell"); file != nil {
			b.ctx.Sources.Claim(name)
			b.ctx.Shell(s.found, analyzers.Script{Source: file.Source, Setting: analyzers.Setting{Dir: b.build.Context, Phase: fact.PhaseManual}})
		}
	default:
		if store, isStore := b.storeOf(name, target); isStore {
			s.found.Add(&fact.CredentialStore{Origin: origin, What: store.What, Purpose: store.Purpose, Path: fact.Home + "/" + fact.Path(store.Path)})
		}
	}
}

// noteSDK states the agent of an application that needs an SDK which brings the agent with it.
func (b *builder) noteSDK(s *stage, copied string, origin fact.Origin) {
	for _, manifest := range []string{"package.json", "requirements.txt", "pyproject.toml"} {
		name := path.Join(path.Dir(copied), manifest)
		if b.ctx.IsDir(copied) {
			name = path.Join(copied, manifest)
		} else if matches, _ := path.Match(path.Base(copied), manifest); !matches {
			continue
		}
		file, err := analyzers.ReadFile(b.ctx.Tree, name)
		if err != nil || !b.ctx.Afford(origin.At, len(file.Text)) {
			continue
		}
		needed := file.Text
		for _, rest := range []string{`"devDependencies"`, `"peerDependencies"`, `"optionalDependencies"`, "optional-dependencies", "[dependency-groups]", "[tool.poetry.group"} {
			needed, _, _ = strings.Cut(needed, rest)
		}
		isNeeded := func(sdk string) bool { return has.Any("\n"+needed, `"`+sdk, "\n"+sdk) }
		if agent, found := knowledge.AgentWhere(func(agent knowledge.Agent) bool {
			return len(agent.SDK.Calls) > 0 && slices.ContainsFunc(agent.Signs.SDKs, isNeeded)
		}); found {
			origin.State = fact.Implied
			s.found.Add(&fact.AgentUse{Origin: origin, Agent: agent})
		}
	}
}

var startupFiles = []string{".bashrc", ".zshrc", ".profile", ".bash_profile", ".bash_aliases", ".aliases"}

// settingsToo are stores that a checkout more often holds for their settings, such as a registry's address.
var settingsToo = []string{".npmrc", ".pypirc", ".docker", ".claude.json"}

// storeOf returns the credential store that a copied file is, by where it goes or what it is called.
func (b *builder) storeOf(name, target string) (knowledge.CredentialStore, bool) {
	if slices.Contains([]string{"id_rsa", "id_ecdsa", "id_ed25519", "id_dsa"}, path.Base(name)) {
		target = "~/.ssh/" + path.Base(name)
	}
	store, isStore := knowledge.CredentialStoreAt(fact.HostPath(target, "."))
	isAgentHome := store.Purpose == fact.ModelInference && path.Ext(store.Path) != ".json"
	if !isStore || isAgentHome || path.IsAbs(store.Path) {
		return store, false
	}
	if slices.Contains(settingsToo, store.Path) {
		file, err := analyzers.ReadFile(b.ctx.Tree, name)
		return store, err == nil && !strings.Contains(file.Text, "${") && (strings.Contains(file.Text, "_auth") || strings.Contains(file.Text, "password"))
	}
	return store, true
}

func isUserOrSystemFile(target string) bool {
	_, inHome := knowledge.InHome(fact.HostPath(target, "."))
	return (inHome || fact.Path(target).Within("/etc")) && path.Ext(target) != ""
}

func isSudoers(target string) bool {
	return target == "/etc/sudoers" || fact.Path(target).Within("/etc/sudoers.d")
}

func (b *builder) sudoers(s *stage, source *doc.Source) {
	for offset := range sudoers.Passwordless(source.Text) {
		b.workload(s).Guard(fact.NoSudo, false, fact.StatedAt(source.At(offset)))
	}
}
