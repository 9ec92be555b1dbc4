package squid

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// stepsPerValue is what weighing one takes. Rules times values can be vast.
const stepsPerValue = 3

// A rule is a line of http_access or ssl_bump. All its terms must hold.
type rule struct {
	action string
	terms  []word
	at     fact.Position
}

type config struct {
	ctx     *analyzers.Context
	subject *fact.Subject
	dir     string

	lists          map[string]*list
	access, bumps  []rule
	included       map[string]bool
	budget         *budget.Budget
	reportedLookup bool

	// granted and denied are what has been stated so far.
	granted, denied []passage
}

func (c *config) afford(steps int, at fact.Position) bool {
	return c.budget.Afford(at, steps*stepsPerValue)
}

func (c *config) read(source *doc.Source) {
	c.included[source.Path] = true
	for words := range c.directives(source) {
		switch name := words[0].text; {
		case name == "include":
			for _, pattern := range words[1:] {
				c.include(pattern)
			}
		case name == "cache_peer":
			c.readPeer(words)
		case len(words) < 3:
		case name == "acl":
			c.define(words[1].text, words[2].text, words[3:])
		case name == "http_access":
			c.access = append(c.access, c.spellOut(rule{action: words[1].text, terms: words[2:], at: words[0].at})...)
		case name == "ssl_bump":
			c.bumps = append(c.bumps, c.spellOut(rule{action: words[1].text, terms: words[2:], at: words[0].at})...)
		}
		c.readVerification(words)
	}
}

// spellOut makes a rule for each line of each `all-of` list that a rule names. Any of them may match.
func (c *config) spellOut(written rule) []rule {
	rules := []rule{{action: written.action, at: written.at}}
	for _, term := range written.terms {
		choices := [][]word{{term}}
		if named := c.lists[strings.ToLower(term.text)]; named != nil && named.kind == "all-of" {
			choices = named.lines
		}
		rules = c.product(rules, choices)
	}
	return rules
}

func (c *config) product(rules []rule, choices [][]word) (longer []rule) {
	for _, each := range rules {
		for _, terms := range choices {
			if c.afford((len(each.terms)+len(terms))/8+len(choices), each.at) {
				longer = append(longer, rule{action: each.action, terms: slices.Concat(each.terms, terms), at: each.at})
			}
		}
	}
	return longer
}

// locate finds a file by the path that it has where Squid runs: the longest end of that path beside the configuration.
func (c *config) locate(written string) (names []string) {
	rest := strings.TrimPrefix(path.Clean(written), "/")
	if c.ctx.Place == analyzers.Filesystem && path.IsAbs(written) {
		names, _ = fs.Glob(c.ctx.Tree, rest)
		return names
	}
	// A bare glob would take in the configuration's unrelated neighbours.
	for ; rest != "" && len(names) == 0 && (rest == written || !strings.HasPrefix(rest, "*")); _, rest, _ = strings.Cut(rest, "/") {
		names, _ = fs.Glob(c.ctx.Tree, path.Join(c.dir, rest))
	}
	return names
}

// open returns the files that a word names. One that is missing leaves the rules unknown.
func (c *config) open(named word) (files []*analyzers.File) {
	const longestPath, cost = 512, 1000
	written := strings.Trim(named.text, `"'`)
	if !c.afford(cost, named.at) {
		return nil
	}
	for _, name := range c.locate(written[:min(len(written), longestPath)]) {
		if file := c.ctx.Sources.Optional(name, formatName); file != nil && c.afford(len(file.Text)/32, named.at) {
			c.ctx.Sources.Claim(name)
			files = append(files, file)
		}
	}
	if len(files) == 0 && !strings.Contains(written, "*") {
		c.unknown(named.at, flaw.MissingSquidFile.With(written))
	}
	return files
}

func (c *config) unknown(at fact.Position, reason fact.Remark) {
	c.report(&fact.Problem{Origin: fact.StatedAt(at), Kind: fact.Unknown, Reason: reason, Confining: true})
}

func (c *config) report(problem *fact.Problem) {
	if c.budget.Spend(factCost * stepsPerValue) {
		c.subject.Add(problem)
	}
}

func (c *config) include(pattern word) {
	for _, file := range c.open(pattern) {
		if !c.included[file.Path] {
			c.read(file.Source)
		}
	}
}

func (c *config) readPeer(words []word) {
	for _, option := range words {
		if login, found := strings.CutPrefix(option.text, "login="); found {
			_, password, _ := strings.Cut(login, ":")
			c.ctx.Secrets.Assess(c.subject, "cache_peer password", password, fact.StatedAt(option.at))
		}
	}
}

func (c *config) readVerification(words []word) {
	last := words[len(words)-1]
	if words[0].text == "sslproxy_cert_error" && len(words) == 3 && words[1].text == "allow" && last.text == "all" {
		origin := fact.StatedAt(words[0].at).WithFix(remedy.RemoveLine)
		c.subject.Add(&fact.Safeguard{Origin: origin, Name: fact.VerifiedTLS, Detail: "`sslproxy_cert_error`"})
	}
	for _, option := range words[1:] {
		if strings.Contains(option.text, "DONT_VERIFY_PEER") {
			origin := fact.StatedAt(option.at).WithFix(remedy.Remove.With("DONT_VERIFY_PEER"))
			c.subject.Add(&fact.Safeguard{Origin: origin, Name: fact.VerifiedTLS, Detail: "`DONT_VERIFY_PEER`"})
		}
	}
}
