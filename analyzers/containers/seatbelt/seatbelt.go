// Package seatbelt reads the profile with which macOS's sandbox-exec confines an agent. Apple
// documents none of the language, so only its rules about files, the network and starting applications are read, and what is not understood is named.
package seatbelt

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// FormatName is the format under which a profile is listed as examined.
const FormatName fact.Format = "seatbelt-profile"

// Format reads a profile that no known command is given. Embedded, it is a subject of its own, and a guest if the subject that holds it is one.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: FormatName, Candidates: []string{"*.sb", "*.sbpl", "*.sb.*", "*.seatbelt", "*.profile"}, Sniff: Sniff,
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) { Read(ctx, file.Source, nil, fact.Bystander) },
		Embed: func(ctx *analyzers.Context, holder *fact.Subject, source *doc.Source) {
			Read(ctx, source, nil, holder.Role)
		},
	}
}

// Sniff reports whether a text is a profile, or a part of one.
func Sniff(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != ';' {
			return line[0] == '(' && has.Any(text, "(allow default", "(deny default", "(allow file", "(deny file", "(allow network", "(deny network")
		}
	}
	return false
}

// The operations that are judged.
const (
	connect = "network-outbound"
	launch  = "lsopen"
	read    = "file-read-data"
	write   = "file-write-data"
)

// A rule decides one operation for what one filter takes in.
type rule struct {
	// written is the filter, or the rule if it has none.
	written   *form
	allows    bool
	operation string
	condition string
	rank      rank
	matches   filter
	// isNegated is set while the inside of a `require-not` is read.
	isNegated bool
}

// A rank orders rules before their position does: those that name the operation are asked first, then wildcards, then the default.
type rank int

const (
	named rank = iota
	wildcard
	fallback
)

type profile struct {
	container.Workload
	ctx        *analyzers.Context
	source     *doc.Source
	start      fact.Position
	budget     *budget.Budget
	parameters map[string]string
	rules      []placedRule
	mentions   []mention
	// launching is the rule that lets the sandbox have applications started, or nil.
	launching *fact.Origin
	imported  map[string]bool
	isPartial bool
}

type placedRule struct {
	rule
	fact.Origin
}

// Read declares the sandbox that a profile makes. parameters are the values of its `param` forms.
func Read(ctx *analyzers.Context, source *doc.Source, parameters map[string]string, role fact.Role) {
	start := source.Start()
	name := path.Base(start.Path)
	p := profile{ctx: ctx, start: start, budget: ctx.Budget(start.Path), parameters: parameters, imported: map[string]bool{start.Path: true}}
	p.Subject = ctx.Declare(fact.Subject{Kind: fact.KindProxy, Name: name, Label: "Seatbelt profile " + name, At: start, Role: role})
	p.MadeFor(ctx, source, source.Text)
	names := new(scope).inner()
	helpers, _ := parse(prelude)
	p.expandAll(helpers, names, 0)
	p.readSource(source, names)
	p.state()
}

func (p *profile) readSource(source *doc.Source, names *scope) {
	defer func(outer *doc.Source) { p.source = outer }(p.source)
	p.source = source
	if !p.budget.Afford(p.start, len(source.Text)) {
		return
	}
	forms, isWhole := parse(source.Text)
	if !isWhole || len(forms) == 0 {
		p.leaveUnread(&form{})
	}
	for _, each := range forms {
		p.readForm(p.expand(each, names, 0), names, "")
	}
}

func (p *profile) readForm(written *form, names *scope, condition string) {
	if !p.budget.Afford(p.start, formCost) {
		return
	}
	switch arguments := written.arguments(); written.head() {
	case "version", "debug", "trace":
	case "allow", "deny":
		p.readRule(written, condition)
	case "if", "when", "unless":
		condition, arguments = "the profile's `"+written.head()+"` takes this branch", arguments[min(len(arguments), 1):]
		fallthrough
	case "begin":
		for _, each := range arguments {
			p.readForm(each, names, condition)
		}
	case "import":
		p.readImport(written, names)
	default:
		p.leaveUnread(written)
	}
}

func (p *profile) readImport(written *form, names *scope) {
	given := path.Base(written.items[len(written.items)-1].text)
	// Apple's own base profiles open only what any program needs to start.
	if slices.Contains([]string{"system.sb", "bsd.sb", "dyld-support.sb"}, given) {
		return
	}
	name := path.Join(path.Dir(p.source.Path), given)
	if p.imported[name] || !p.ctx.Exists(name) {
		p.leaveUnread(written)
	} else if file := p.ctx.Sources.Optional(name, FormatName); file != nil {
		p.imported[name] = true
		p.ctx.Sources.Claim(name)
		p.readSource(file.Source, names)
	}
}

func (p *profile) origin(written *form, of *rule) fact.Origin {
	origin := p.source.Origin(written.start, written.end)
	origin.Condition = cmp.Or(origin.Condition, of.condition)
	return origin
}

func (p *profile) leaveUnread(written *form) {
	if !p.isPartial {
		problem := container.UnreadConfinement(p.Subject, fact.StatedAt(p.source.Span(written.start, written.end)), flaw.UnreadSeatbeltRules)
		problem.Peripheral, problem.Confining = problem.Kind == fact.Unknown, false
	}
	p.isPartial = true
}

func (p *profile) readRule(written *form, condition string) {
	names := written.arguments()
	filters := slices.DeleteFunc(slices.Clone(names), func(item *form) bool {
		return item.head() == "with" || !item.isList && !has.AnyPrefix(item.text, "$", "%", "{", "_", "@")
	})
	if slices.ContainsFunc(names, func(item *form) bool { return item.text == launch }) {
		if written.head() == "allow" {
			p.launching = new(p.origin(written, &rule{condition: condition}))
		} else if condition == "" {
			p.launching = nil
		}
	}
	for _, operation := range []string{connect, read, write} {
		decided := rule{written: written, allows: written.head() == "allow", operation: operation, condition: condition, matches: always(yes)}
		switch {
		case slices.ContainsFunc(names, func(item *form) bool { return item.text == operation }):
		case slices.ContainsFunc(names, func(item *form) bool { return covers(item.text, operation) }):
			decided.rank = wildcard
		case slices.ContainsFunc(names, func(item *form) bool { return item.text == "default" }):
			decided.rank = fallback
		default:
			continue
		}
		if len(filters) == 0 {
			p.rules = append(p.rules, placedRule{decided, p.origin(written, &decided)})
		}
		p.readFilters(decided, filters)
	}
}

// readFilters gives each alternative a rule of its own, so that a finding lies on the one that causes it.
func (p *profile) readFilters(decided rule, filters []*form) {
	for _, each := range filters {
		if !p.budget.Afford(p.start, formCost) {
			return
		}
		if each.head() == "require-any" {
			p.readFilters(decided, each.arguments())
			continue
		}
		if each.isList {
			decided.written = each
		} else {
			// What a launcher fills in has no place of its own.
			each = listOf(decided.written, each.text)
		}
		decided.matches = p.filterOf(each, &decided)
		p.rules = append(p.rules, placedRule{decided, p.origin(each, &decided)})
	}
}

func covers(name, operation string) bool {
	family, isWildcard := strings.CutSuffix(name, "*")
	return isWildcard && strings.HasPrefix(operation, family)
}
