package claude

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// accept does what the program does with values that do not fit: it rejects the whole
// file, except that from managed settings it takes out only those values.
func (s *settings) accept() {
	isManaged := s.scope() == fact.ScopeManaged
	dropped := map[*doc.Node]bool{}
	for _, misfit := range settingsForm().Check(s.root) {
		isQuoted := misfit.Found.Is(doc.String) && has.Field("true false", misfit.Found.Value) && strings.Contains(misfit.Wants, "`true`")
		if isManaged && isQuoted {
			continue
		}
		problem := rejection(misfit, isManaged)
		problem.Peripheral = isManaged && (misfit.Found.Is(doc.Null) || !isAboutProtection(misfit.Key))
		s.reject(problem)
		dropped[misfit.Found] = true
	}
	if isManaged && len(dropped) > 0 {
		s.root, _ = without(s.root, dropped, false)
	}
	for _, misfit := range slices.Concat(unknownMarketplaces(s.root), lostGuards(s.root)) {
		s.reject(rejection(misfit, isManaged))
	}
	if stray := strayGuard(s.root); stray != nil {
		s.reject(&fact.Problem{Origin: stray.Origin().WithFix(remedy.MoveTo.With("hooks")), Kind: fact.Rejected, Reason: flaw.HooksOutOfPlace.With(stray.Key)})
	}
}

func (s *settings) reject(problem *fact.Problem) {
	problem.Peripheral = problem.Peripheral || s.byContent
	s.rejected = s.rejected || s.scope() != fact.ScopeManaged
	s.Subject.Add(problem)
}

func isAboutProtection(key string) bool {
	top, _, _ := strings.Cut(key, ".")
	return has.AnyPrefix(top, "permissions", "sandbox", "autoMode", "env", "allow", "disable", "block", "strict", "force", "required", "http")
}

func rejection(misfit form.Misfit, isManaged bool) *fact.Problem {
	wrongType, wrongValue, unknownMode := flaw.WrongTypeLosesFile, flaw.WrongValueLosesFile, flaw.UnknownModeLosesFile
	if isManaged {
		wrongType, wrongValue, unknownMode = flaw.WrongTypeLosesKey, flaw.WrongValueLosesKey, flaw.UnknownModeLosesKey
	}
	// Fingerprints name the keys that sandbox-runtime shares as that program does.
	if inner, _ := strings.CutPrefix(misfit.Key, "sandbox."); has.AnyPrefix(inner, "network", "filesystem", "credentials", "ignoreV", "enableWeaker", "allowApple") {
		misfit.Key = inner
	}
	problem := misfit.Refusal("")
	switch {
	case misfit.Key == string(keyMode) && misfit.Fault == form.WrongValue:
		problem.Reason, problem.Fix = unknownMode.With(misfit.Found.Value), remedy.UseOneOfFour.With("default", "acceptEdits", "plan", "dontAsk")
	case has.AnyPrefix(misfit.Key, "permissions.disable", "disableAutoMode"):
		problem.Reason, problem.Fix = wrongValue.With(misfit.Key, "only the string `disable`"), remedy.Write.With(`"`+misfit.Found.Key+`": "disable"`)
	case misfit.Fault == form.WrongType:
		problem.Reason = wrongType.With(misfit.Key, misfit.Wants, string(misfit.Found.Kind))
	case misfit.Fault == form.UnknownKey:
		problem.Reason = wrongValue.With(strings.TrimSuffix(misfit.Key, "."+misfit.Found.Key), "no `"+misfit.Found.Key+"`")
	default:
		problem.Reason = wrongValue.With(misfit.Key, misfit.Wants)
	}
	return problem
}

// without copies a value without some of its parts. An item of a list goes whole, which isLost reports to the list.
func without(value *doc.Node, dropped map[*doc.Node]bool, inItem bool) (kept *doc.Node, isLost bool) {
	copied := *value
	copied.Children = nil
	for _, child := range value.Children {
		part, isLost := without(child, dropped, inItem || value.Is(doc.List))
		if isLost && inItem {
			return nil, true
		} else if !isLost {
			copied.Children = append(copied.Children, part)
		}
	}
	return &copied, dropped[value]
}

// marketplaces returns the mapping of added marketplaces, under either of its names.
func marketplaces(root *doc.Node) *doc.Node {
	if added := root.Get("extraKnownMarketplaces"); added.Present() {
		return added
	}
	return root.Get("additionalMarketplaces")
}

// unknownMarketplaces finds the one slip in a marketplace that costs more than its own entry.
func unknownMarketplaces(root *doc.Node) (misfits []form.Misfit) {
	for _, market := range marketplaces(root).Members() {
		if kind := market.Get("source", "source"); kind.Is(doc.String) && !has.Field(marketplaceKinds, kind.Value) {
			misfits = append(misfits, form.Misfit{Fault: form.WrongValue, Key: "source.source", Wants: "a kind of source, such as `github` or `git`", Found: kind})
		}
	}
	return misfits
}
