package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A plan is one export in the making. A promise counts as not enforced until
// the target's writer says that it has kept it, so none is dropped in silence.
type plan struct {
	*fact.Subject
	Options
	kept  []promise
	noted []Gap
}

func (p *plan) keep(promises ...promise) { p.kept = append(p.kept, promises...) }

// loosen says why a promise is not enforced.
func (p *plan) loosen(field promise, format string, args ...any) {
	p.noted = append(p.noted, Gap{Field: string(field), Reason: fmt.Sprintf(format, args...)})
}

// deny says that something which the policy allows is left out.
func (p *plan) deny(field promise, format string, args ...any) {
	p.noted = append(p.noted, Gap{Field: string(field), Denied: true, Reason: fmt.Sprintf(format, args...)})
}

func (p *plan) gaps() []Gap {
	gaps := slices.Clone(p.noted)
	for _, made := range p.promises() {
		explained := slices.ContainsFunc(p.noted, func(gap Gap) bool { return gap.Field == string(made) && !gap.Denied })
		if !explained && !slices.Contains(p.kept, made) {
			gaps = append(gaps, Gap{Field: string(made)})
		}
	}
	return gaps
}

// header is the comment that opens an export. It is written last, when the gaps are known.
func (p *plan) header(usage string) string {
	return comment(append([]string{fmt.Sprintf("Written by bulkhead from the policy %s. %s", p.Name, usage)}, Notes(p.gaps())...)...)
}

// wants reports whether a safeguard is to be on. Where a policy is silent, an export stays closed.
func (p *plan) wants(guard fact.GuardName) bool { return !p.Lacks(guard) }

func (p *plan) runtime() fact.Runtime {
	if isolation := fact.First[fact.Isolation](p.Subject); isolation != nil {
		return isolation.Runtime
	}
	return fact.RuntimeProcess
}

func (p *plan) allowsAny(inventory fact.Inventory) bool {
	return slices.ContainsFunc(fact.All[fact.Unbounded](p.Subject), func(open *fact.Unbounded) bool { return open.Inventory == inventory })
}

// enforcer returns what the policy says stands in a tool path.
func (p *plan) enforcer(tool fact.Tool) fact.Enforcer {
	for path := range fact.Of[fact.ToolPath](p.Subject) {
		if path.Tool == tool {
			return path.Enforcer
		}
	}
	return fact.ByNothing
}

// keepTools keeps the promise about each tool that the policy gives to the enforcer.
func (p *plan) keepTools(enforcer fact.Enforcer, tools ...fact.Tool) {
	for _, tool := range tools {
		if p.enforcer(tool) == enforcer {
			p.keep(toolPromise(tool))
		}
	}
}

// forbidsHooks reports whether no hook at all may run.
func (p *plan) forbidsHooks() bool {
	listed := slices.ContainsFunc(fact.All[fact.AutoRun](p.Subject), func(run *fact.AutoRun) bool { return !run.Server })
	return p.enforcer(fact.ToolHooks) == fact.ByDisabling || !listed && slices.Contains(p.promises(), promiseHooks)
}

func (p *plan) variables(supply fact.Supply) []string {
	var names []string
	for variable := range fact.Of[fact.Variable](p.Subject) {
		if variable.Supply == supply {
			names = append(names, variable.Name)
		}
	}
	return names
}

// credentialVariables are those in which the policy hands the guest a credential.
func (p *plan) credentialVariables() []string {
	var names []string
	for credential := range fact.Of[fact.Credential](p.Subject) {
		if credential.Variable != "" && (credential.Delivery == fact.AsVariable || credential.Delivery == fact.AsCapability) {
			names = append(names, credential.Variable)
		}
	}
	return names
}

// passable returns the variables that can be handed over by name, less those that the policy withholds.
func (p *plan) passable(allowed []string) []string {
	var names []string
	withheld := p.variables(fact.Withheld)
	for _, name := range allowed {
		switch {
		case !isVariableName(name):
			p.deny(promiseEnv, "`%s` is not one variable's name", name)
		case !slices.ContainsFunc(withheld, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }):
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// madeOf reports whether a text starts with one of first and goes on with those and rest.
func madeOf(text, first, rest string) bool {
	return strings.IndexAny(text, first) == 0 && strings.Trim(text, first+rest) == ""
}

func isVariableName(name string) bool { return madeOf(name, letters+"_", digits) }

func isGlob(text string) bool { return strings.ContainsAny(text, "*?[{") }

// slug turns a name into one that Compose and Kubernetes both take.
func slug(name string) string {
	const maxLength = 50
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !strings.ContainsRune(letters+digits, r) })
	if len(words) == 0 {
		return "agent"
	}
	joined := strings.Join(words, "-")
	return strings.TrimRight(joined[:min(len(joined), maxLength)], "-")
}
