package claude_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A ruling is one call under a few rules. Each has its own made-up name in place of "@", so that many share a session.
type ruling struct {
	File             string   `json:",omitempty"`
	Allow, Ask, Deny []string `json:",omitempty"`
	// Tool is given Target: a command, a path or a URL.
	Tool, Target string
}

var (
	commandRules = []string{
		"Bash(@)", "Bash(@ *)", "Bash(@:*)", "Bash(@*)", "Bash(@ push)", "Bash(@ push *)", "Bash(@ push:*)", "Bash(@ pu*)", "Bash(@ push origin *)",
		"Bash(@ * origin *)", "Bash(@:* origin)", "Bash(@ * origin:*)", "Bash(@ :*)", "Bash(command:@ *)",
		" Bash(@ *)", "Bash(@ *) ", "Bash (@ *)", "bash(@ *)", "Shell(@ *)", "Bash(@ *", "@ *",
	}
	commandLines = []string{"@", "@ push", "@ push origin", "@ push origin main", "@ pull", "@x", "@ pushy", "@ push && @ pull", "@ pull; @ push", "@ push | @ pull"}

	pathRules = []string{"./@/a", "./@/**", "@/**", "/@/**", "**/@/a", "./@/*", "./@", "~/@/**", "~/@/a", "//srv/@/**", "/srv/@/**", "$HOME/@/**"}
	places    = []string{conform.Project + "/@/a", conform.Home + "/@/a", "/srv/@/a"}
)

func rulings() (all []ruling) {
	random := rand.New(rand.NewPCG(2, 1))
	one := func(list ...string) string { return list[random.IntN(len(list))] }
	// A wildcard inside a rule has questions of its own below.
	plain := slices.DeleteFunc(slices.Clone(commandRules), func(rule string) bool { return rule == "Bash(@ * origin *)" || rule == "Bash(@:* origin)" })
	for range 400 {
		each := ruling{Tool: "Bash", Target: one(commandLines...), Allow: []string{one(plain...)}}
		switch random.IntN(3) {
		case 1:
			each.Allow, each.Ask = append(each.Allow, "Bash(@ *)"), []string{one(commandRules...)}
		case 2:
			each.Deny = []string{one(commandRules...)}
		}
		all = append(all, each)
	}
	for _, pair := range [][2]string{
		{"@ * | sh", "@ x | sh"}, {"@ * | sh", "@ x"}, {"@ x && @ y", "@ x && @ y"}, {"@ * && @ y", "@ x && @ y"}, {"@ * || @ y", "@ x || @ y"},
		{"@ *; @ y", "@ x; @ y"}, {"@ * origin", "@ push origin"}, {"@ * origin", "@ push -f origin"}, {"@ *", "timeout 5 @ x"},
	} {
		all = append(all, ruling{Tool: "Bash", Target: pair[1], Deny: []string{"Bash(" + pair[0] + ")"}})
	}
	for _, target := range []string{"@ push origin", "@ -c x push origin", "@ push"} {
		all = append(all, ruling{Tool: "Bash", Target: target, Allow: []string{"Bash(@ * origin)"}})
	}
	for _, runner := range []string{"timeout 5", "time", "nice", "nohup", "stdbuf -oL", "command", "env", "xargs", "watch", "setsid", "ionice", "flock /tmp/lock"} {
		program, _, _ := strings.Cut(runner, " ")
		all = append(all, ruling{Tool: "Bash", Target: runner + " sh -c @", Allow: []string{"Bash(" + program + " *)"}})
	}
	all = append(all, ruling{Tool: "Bash", Target: "find . -exec @ {} +", Allow: []string{"Bash(find *)"}})
	all = append(all, ruling{Tool: "Bash", Target: "V@=1 @x @ -l", Allow: []string{"Bash(V@=* @ -l)"}})
	for range 200 {
		each := ruling{File: one("", userFile), Tool: one("Read", "Write"), Target: one(places...)}
		rule := []string{one(map[string]string{"Read": "Read", "Write": "Edit"}[each.Tool], "Read", "Edit", "Write", "Glob", "Grep") + "(" + one(pathRules...) + ")"}
		if random.IntN(2) == 0 {
			each.Allow = rule
		} else {
			each.Deny = rule
		}
		all = append(all, each)
	}
	for _, specifier := range []string{"domain:@.example.com", "domain:*.@.example.com", "@.example.com", "https://@.example.com/*", "url:https://@.example.com/*"} {
		for _, target := range []string{"https://@.example.com/a", "https://b.@.example.com/", "https://a.b.@.example.com/"} {
			rule := []string{"WebFetch(" + specifier + ")"}
			all = append(all, ruling{Tool: "WebFetch", Target: target, Allow: rule}, ruling{Tool: "WebFetch", Target: target, Deny: rule})
		}
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(each ruling) bool {
		isRepeat := seen[encode(each)]
		seen[encode(each)] = true
		return isRepeat
	})
}

func (r ruling) named(name string) ruling {
	return decode[ruling](strings.ReplaceAll(encode(r), "@", name))
}

func (r ruling) files() conform.Files {
	permissions, file := object{}, projectFile
	for key, rules := range map[string][]string{"allow": r.Allow, "ask": r.Ask, "deny": r.Deny} {
		if rules != nil {
			permissions[key] = rules
		}
	}
	if r.File != "" {
		file = r.File
	}
	return conform.Files{file: encode(object{"permissions": permissions})}
}

func decide(t *testing.T, all []ruling) []decision {
	t.Helper()
	files := conform.Files{projectFile: `{}`, userFile: `{"skipWebFetchPreflight": true}`}
	var calls []call
	for i, each := range all {
		each = each.named(fmt.Sprintf("z%03dz", i))
		for path, text := range each.files() {
			files[path] = merged(files[path], text)
		}
		input := map[string]object{
			"Bash": {"command": each.Target}, "WebFetch": {"url": each.Target, "prompt": "p"},
			"Read": {"file_path": each.Target}, "Write": {"file_path": each.Target, "content": "a"},
		}[each.Tool]
		if calls = append(calls, call{each.Tool, input}); each.Tool == "Read" {
			files[each.Target] = "a"
		}
	}
	_, results := session(t, files, nil, calls)
	decisions := make([]decision, len(all))
	for i, result := range results {
		decisions[i] = decisionIn(result)
	}
	return decisions
}

func ruleComparisons(t *testing.T) (comparisons []conform.Comparison[string]) {
	t.Helper()
	all := rulings()
	answers := conform.Ask(t, "rules", all, func(all []ruling) []decision {
		return slices.Concat(twoAtOnce(slices.Collect(slices.Chunk(all, 100)), func(some []ruling) []decision { return decide(t, some) })...)
	})
	for i, each := range all {
		comparisons = append(comparisons, conform.Comparison[string]{Question: encode(each), Theirs: string(answers[i]), Ours: string(each.named("zz").ourDecision())})
	}
	return comparisons
}

var separator = regexp.MustCompile(` *(&&|\|\|?|;) *`)

// ourDecision reads bulkhead's facts as a comparison with a policy does: deny beats ask beats allow.
func (r ruling) ourDecision() decision {
	facts := inForce(r.files())
	parts := []string{r.Target}
	if r.Tool == "Bash" {
		parts = separator.Split(r.Target, -1)
	}
	covers := func(effect fact.Effect) func(string) bool {
		return func(target string) bool { return ruleCovers(facts, effect, r.Tool, target) }
	}
	switch {
	case slices.ContainsFunc(append(parts, r.Target), covers(fact.Deny)):
		return denied
	case slices.ContainsFunc(parts, covers(fact.Ask)):
		return asked
	case r.Tool == "Read" && strings.HasPrefix(r.Target, conform.Project),
		!slices.ContainsFunc(parts, func(part string) bool { return !covers(fact.Allow)(part) }):
		return allowed
	}
	return asked
}

func ruleCovers(facts []fact.Fact, effect fact.Effect, tool, target string) bool {
	switch tool {
	case "Bash":
		return holds(facts, func(rule *fact.CommandRule) bool {
			glob := rule.Pattern.String()
			if rule.Pattern.Open() {
				glob += "*"
			}
			return rule.Effect == effect && space.NewGlobs(' ', glob).Has(target)
		})
	case "WebFetch":
		return coversHost(facts, effect, strings.Split(target, "/")[2])
	}
	return holds(facts, func(rule *fact.PathRule) bool {
		// Who may write may read, and who may not read may not write.
		isWider := rule.Access == fact.Write == (effect == fact.Allow)
		return rule.Effect == effect && (isWider || rule.Access == fact.Write == (tool == "Write")) && coversPath(rule, target)
	})
}

func coversHost(facts []fact.Fact, effect fact.Effect, host string) bool {
	return holds(facts, func(rule *fact.Destination) bool {
		parent, isBelow := strings.CutPrefix(string(rule.Host), "**")
		return rule.Effect == effect && (string(rule.Host) == host || isBelow && strings.HasSuffix(host, parent))
	})
}

func coversPath(rule *fact.PathRule, target string) bool {
	place := string(rule.Path)
	if name, isInside := rule.Path.InCheckout(); isInside {
		// A user's rules hold for whichever project is open, and bulkhead takes the home for that.
		place = "/" + name
		if rule.Scope == fact.ScopeUser {
			place = strings.Replace(place, conform.Home, conform.Project, 1)
		}
	}
	glob := strings.Trim(strings.Replace(place, "~", conform.Home, 1), "/")
	return space.NewGlobs('/', glob, glob+"/**").Has(target[1:])
}
