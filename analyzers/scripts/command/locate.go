package command

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// maxPathParts bounds the endings of a path that are tried.
const maxPathParts = 8

// locate finds a script in the target. In a guest, or behind an unknown
// directory, the path is not the repository's, so its endings are tried.
func (r reader) locate(file shell.Word, dir fact.Path) (string, bool) {
	return r.locateWhere(file, dir, func(name string) bool { return r.ctx.Exists(name) && !r.ctx.IsDir(name) })
}

func (r reader) locateWhere(file shell.Word, dir fact.Path, fits func(name string) bool) (string, bool) {
	place := shell.Resolve(file.Text, dir)
	candidates := r.namesOf(place)
	if name, isCopied := r.copiedTo(string(place)); isCopied {
		candidates = []string{name}
	}
	if !r.onHost() && (r.phase != fact.PhaseManual || place.Within(fact.Checkout)) || place.HasUnknownPart() {
		parts := strings.Split(string(place), "/")
		for i := max(len(parts)-maxPathParts, 1); i < len(parts); i++ {
			ending, caller := path.Join(parts[i:]...), path.Dir(file.At.Path)
			candidates = append(candidates, ending, path.Join(caller, ending))
			if base, inCheckout := dir.InCheckout(); inCheckout {
				candidates = append(candidates, path.Join(base, ending))
			}
		}
	}
	for _, name := range candidates {
		if !analyzers.IsInside(name) || !r.budget.Spend(analyzers.LookupCost) {
			continue
		}
		if name = r.ctx.Spelling(name); fits(name) {
			return name, true
		}
	}
	return "", false
}

// copiedTo returns the script of the target that lies at an absolute path in the guest.
func (r reader) copiedTo(place string) (string, bool) {
	if r.inGuest == nil || !path.IsAbs(place) {
		return "", false
	}
	script, found := r.inGuest(place)
	name, _ := fact.Path(script).InCheckout()
	return name, found
}

// runsCopiedScripts follows the guest's scripts that a command names by their path there, as tmux or a supervisor runs them.
func (c call) runsCopiedScripts() {
	if c.phase != fact.PhaseGuest || runsNothing(c.program) {
		return
	}
	for _, word := range c.words[1:] {
		for field := range strings.FieldsSeq(word.Text) {
			if name, isCopied := c.copiedTo(strings.Trim(field, `"';`)); isCopied && !c.ctx.Sources.IsClaimed(name) && c.languageOfFile(name) == shellLanguage {
				word.Text = string(fact.HostPath("./"+name, "."))
				c.once(name, func() { c.readShell(word, name, nil) })
			}
		}
	}
}

// namesOf returns what a place may be called in the target.
func (r reader) namesOf(place fact.Path) []string {
	if name, inCheckout := place.InCheckout(); inCheckout {
		return []string{name}
	}
	if rest, inHome := strings.CutPrefix(string(place), "~/"); inHome && r.subject.Kind == fact.KindAgent {
		// The settings are a home's, or those of a repository of dotfiles.
		return []string{path.Join(r.subject.Dir, rest)}
	}
	if rest, absolute := strings.CutPrefix(string(place), "/"); absolute && r.ctx.Place == analyzers.Filesystem {
		return []string{rest}
	}
	return nil
}
