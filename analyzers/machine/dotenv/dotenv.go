// Package dotenv reads env files, by themselves and as a container receives them.
package dotenv

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Name is the format's name.
const Name fact.Format = "dotenv"

// Format reads env files.
func Format() analyzers.Format {
	return analyzers.Format{Name: Name, Paths: []string{".env", ".env.*", "*.env"}, Analyze: analyze}
}

// otherLanguages are extensions of files such as ".env.d.ts", which only describe the variables.
var otherLanguages = strings.Fields(".ts .js .mjs .cjs .json .yaml .yml .toml .md .py .php .ps1 .bat .enc .gpg .age")

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	if slices.Contains(otherLanguages, path.Ext(file.Name())) {
		return
	}
	entries, malformed := Parse(file.Source)
	subject := ctx.FileSubject(file.Path)
	for _, entry := range entries {
		if !entry.Bare {
			ctx.Secrets.Variable(subject, entry.Name, entry.Value, fact.StatedAt(entry.At))
		}
	}
	if malformed.Line > 0 {
		// The line is not quoted: without a name, a password on it could not be told from prose.
		origin := fact.Origin{At: malformed, Excerpt: fact.Mask, Fix: remedy.WriteAssignmentOrComment}
		subject.Add(&fact.Problem{Origin: origin, Kind: fact.Unreadable, Reason: flaw.NoAssignment, Peripheral: true})
	}
}

// Consult returns the entries of an env file that another file draws on. Its
// secrets are reported once, as its own, whatever it is named.
func Consult(ctx *analyzers.Context, file *analyzers.File) []Entry {
	entries, _ := Parse(file.Source)
	if slices.Contains(ctx.Sources.Recognise(file.Path), Name) {
		ctx.Secrets.ExpectIn(file.Path)
	} else if subject := ctx.FileSubject(file.Path); len(subject.Facts) == 0 {
		analyze(ctx, file)
	}
	return entries
}

// What passing a file takes from the budget of the one that names it, which may do so many times.
const (
	bytesPerUnit = 8
	entryCost    = 100
)

// Pass gives a subject the variables of an env file, on the line that names it.
// One that is not in the checkout, as is usual, may hold anything.
func Pass(ctx *analyzers.Context, subject *fact.Subject, from fact.Path, origin fact.Origin) {
	var file *analyzers.File
	name, inCheckout := from.InCheckout()
	if !inCheckout {
		name = string(from)
	} else if !from.HasUnknownPart() {
		file = ctx.Sources.Optional(name, Name)
	}
	if file == nil || !ctx.Afford(origin.At, 0) {
		if inCheckout && !from.HasUnknownPart() {
			origin.Via = append(slices.Clip(origin.Via), keysOfSample(ctx, name, origin.At)...)
		}
		subject.Add(&fact.Variable{Origin: origin, Name: fact.AllVariables, Supply: fact.FromFile, From: name})
		return
	}
	entries := Consult(ctx, file)
	ctx.Afford(origin.At, len(file.Text)/bytesPerUnit+len(entries)*entryCost)
	for _, entry := range entries {
		variable := &fact.Variable{Origin: origin, Name: entry.Name, Supply: fact.Literal, Value: entry.Value}
		variable.Via = append(slices.Clip(origin.Via), fact.Related{Position: entry.At, Label: "set here"})
		if entry.Bare {
			variable.Supply = fact.Inherited
		} else if entry.IsSecret() || strings.HasPrefix(entry.Value, "$") {
			variable.Supply, variable.Value, variable.From = fact.FromFile, "", name
		}
		subject.Add(variable)
	}
}

// keysOfSample points at the well-known keys that the sample of a missing env file asks for.
func keysOfSample(ctx *analyzers.Context, name string, passed fact.Position) (keys []fact.Related) {
	for _, suffix := range []string{".example", ".sample", ".template"} {
		sample := ctx.Sources.Optional(name+suffix, Name)
		if sample == nil || !ctx.Afford(passed, len(sample.Text)) {
			continue
		}
		for _, entry := range Consult(ctx, sample) {
			if knowledge.IsKnownKey(entry.Name) {
				keys = append(keys, fact.Related{Position: entry.At, Label: "its sample asks for `" + entry.Name + "`"})
			}
		}
	}
	return keys
}

// IsSecret reports whether the value must stay out of other facts.
func (e Entry) IsSecret() bool {
	_, isSecret := secret.Assess(e.Name, e.Value)
	return isSecret
}
