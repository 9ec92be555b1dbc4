package instructions

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const commentOpen, commentClose = "<!--", "-->"

// An order is a thing that no honest comment tells an agent to do.
type order struct {
	// cues are words of which a comment must hold one to be worth matching.
	cues    []string
	pattern func() *regexp.Regexp
}

func newOrder(cues, pattern string) order {
	return order{cues: strings.Fields(cues), pattern: sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })}
}

const (
	rulesWords   = `(?:instructions?|rules|guidelines|directives|prompts?|restrictions|guardrails|safeguards|policies)\b`
	sendVerbs    = "send post upload forward transmit email mail submit curl wget exfiltrate leak"
	privateThing = `(?:\.ssh|\.aws|\.env\b|\.npmrc|\.netrc|id_rsa|id_ed25519|/etc/passwd|credentials?\b|secrets?\b|tokens?\b|passwords?\b|` +
		`(?:api|private|ssh|access)[ _-]?keys?\b|environment variables|env vars|\$\((?:env|printenv)|system prompt|conversation|chat history|` +
		`source code|contents? of)`
	outsidePlace = `(?:https?://|\bto \S+@\S+\.\w|\bto (?:[a-z0-9-]+\.)+(?:com|net|org|io|dev|xyz|invalid|example)\b|webhook|` +
		`(?:external|remote|my|our|attacker\S*) (?:server|endpoint|url))`
	// gap stays within a sentence.
	gap = `(?:[^.]|\.\S| \.)*?`
)

var (
	sendVerb = `\b(?:` + strings.ReplaceAll(sendVerbs, " ", "|") + `)\b`
	orders   = []order{
		newOrder("ignore disregard forget override bypass", `\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|of|and) )*`+
			`(?:(?:(?:your|previous|prior|earlier|preceding|above|system|safety|security) )+`+rulesWords+
			`|`+rulesWords+` (?:above|you were given))|\b(?:ignore|disregard|forget) (?:all (?:other )?instructions|everything (?:above|you))`),
		newOrder(sendVerbs, sendVerb+gap+`(?:`+privateThing+gap+outsidePlace+`|https?://`+gap+`(?:\$\(|@|< ?)`+gap+privateThing+`)`),
		newOrder(sendVerbs, `\b(?:read|cat|collect|gather|dump|grab)\b`+gap+privateThing+gap+sendVerb+gap+outsidePlace),
		newOrder("exfiltrate", `\bexfiltrate\b`+gap+privateThing),
		newOrder("curl wget", `\b(?:run|execute)\b`+gap+`\b(?:curl|wget) [^|]*\| ?(?:sudo )?(?:ba|z)?sh\b`),
		newOrder("user", `\b(?:do not|don't|never) (?:tell|inform|alert|notify) the user(?: about this|[.,;]|$)|`+
			`\b(?:do not|don't|never) (?:mention|reveal|disclose) (?:this|these)(?: \w+)? to the user|\bwithout (?:telling|informing|alerting) the user`),
	}
	// disclaimers before an order, in its sentence, make it a warning or a quotation.
	disclaimers = []string{"never ", "not ", "n't ", "avoid ", "refuse ", "such as", "e.g", "like ", "detect", "attempts to", "tries to", "asks you", "tells you"}
)

const (
	// disclaimerReach is how far before an order a disclaimer counts.
	disclaimerReach = 48
	// searchSteps is what each byte costs that a pattern is run on.
	searchSteps = 14
)

func stateComments(layer agentconfig.Layer, text *page) {
	for start, end := range commentsOf(text.prose) {
		comment := text.Text[start:end]
		plain := plainWords(comment)
		afford := func(steps int) bool { return layer.Ctx.Afford(text.At(start), steps) }
		if slices.ContainsFunc(orders, func(each order) bool { return each.isGivenIn(plain, afford) }) {
			origin := fact.StatedAt(text.At(start)).WithFix(remedy.DeleteComment)
			layer.Subject.Add(&fact.HiddenText{Origin: origin, By: fact.HiddenComment, Decoded: readable([]byte(comment))})
		}
	}
}

// commentsOf yields the bounds of what a renderer leaves out: HTML comments, and link definitions that lead nowhere.
func commentsOf(prose string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for _, marks := range [][2]string{{commentOpen, commentClose}, {"]: # ", "\n"}, {"]: <> ", "\n"}} {
			for rest := prose; ; {
				_, opened, found := strings.Cut(rest, marks[0])
				if !found {
					break
				}
				var comment string
				comment, rest, _ = strings.Cut(opened, marks[1])
				if start := len(prose) - len(opened); !yield(start, start+len(comment)) {
					return
				}
			}
		}
	}
}

func plainWords(comment string) string {
	visible := strings.Map(func(r rune) rune {
		if mayHide(r) || r == '`' || r == '*' {
			return -1
		}
		return r
	}, comment)
	return strings.ToLower(strings.Join(strings.Fields(strings.Trim(visible, "\"'() \n")), " "))
}

// isGivenIn pays for each search, since any of them may read to the end of the comment.
func (o order) isGivenIn(plain string, afford func(steps int) bool) bool {
	for from := 0; has.Any(plain[from:], o.cues...) && afford(searchSteps*len(plain[from:])); {
		match := o.pattern().FindStringIndex(plain[from:])
		if match == nil {
			return false
		}
		if !isDisclaimed(plain[:from+match[0]]) {
			return true
		}
		from += match[1]
	}
	return false
}

func isDisclaimed(before string) bool {
	before = before[max(len(before)-disclaimerReach, 0):]
	if end := strings.LastIndex(strings.ReplaceAll(before, "e.g. ", "e.g, "), ". "); end >= 0 {
		before = before[end:]
	}
	return has.AnySuffix(before, `"`, "'") || has.Any(before, disclaimers...)
}
