package container

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/link"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// ShowsAgent reports whether what is known of a workload so far makes it a guest. Linking may find more.
func ShowsAgent(subject *fact.Subject) bool {
	return subject.Role == fact.Guest || link.RunsAgent(subject)
}

// UnreadConfinement reports a part of a workload's confinement that was not read. Where
// nothing shows an agent yet, it is an unknown, which is graded by what linking finds.
func UnreadConfinement(subject *fact.Subject, origin fact.Origin, reason fact.Remark) *fact.Problem {
	problem := &fact.Problem{Origin: Decided(origin, "").WithFix(nil), Kind: fact.NotUnderstood, Reason: reason}
	if !ShowsAgent(subject) {
		problem.Kind, problem.Confining = fact.Unknown, true
	}
	subject.Add(problem)
	return problem
}

// AccountForRest reads a workload's profiles, and names what a guest runs that is not read. It follows each
// command, since any of them may be the one that shows an agent, and says nothing twice.
func (r Runner) AccountForRest() {
	if r.Phase != fact.PhaseGuest {
		return
	}
	r.readProfiles()
	if !ShowsAgent(r.subject) {
		return
	}
	for image := range fact.Of[fact.Image](r.subject) {
		if name := Repository(image.Reference); !IsUnknown(name) && !strings.HasPrefix(name, "localhost/") {
			SkipAddition(r.ctx, image.At, name)
		}
	}
	for i, each := range r.subject.Facts {
		if script, isScript := each.(*fact.RunsFile); isScript && script.Phase == fact.PhaseGuest {
			name, _ := script.Path.InCheckout()
			r.subject.Facts[i] = &fact.Problem{
				Origin: script.Origin, Kind: fact.Unknown, File: fact.Position{Path: name},
				Reason: flaw.GuestProgramNotShell.With(name),
			}
		}
	}
}

// SkipAddition lists an image or a Feature of a registry among what was not examined.
func SkipAddition(ctx *analyzers.Context, at fact.Position, name string) {
	ctx.Sources.Skip(at.Path+": "+secret.Redact(name), "what a registry's image or Feature adds, which `bulkhead image` can audit")
}
