package copilot_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var (
	programs = strings.Fields("git gh npm pip cargo go docker make python3 uv kubectl")
	hosts    = []string{"https://example.com", "https://a.example.com", "https://b.a.example.com", "https://example.org", "https://a.example.org", "https://example.net"}
)

func commands() (all []string) {
	for _, program := range programs {
		all = append(all, program+" push", program+" push now", program+" push now twice", program+" other")
	}
	return all
}

// shellRules gives each program one rule, of a shape that the seed picks.
func shellRules(random *rand.Rand, kind string) (rules []string) {
	shapes := []string{"", ":*", " *", " push", " push:*", " push *", " push now", " push now:*", " pu*"}
	for _, program := range programs {
		rules = append(rules, kind+"("+program+shapes[random.IntN(len(shapes))]+")")
	}
	return rules
}

func list(items []string) string { return `["` + strings.Join(items, `","`) + `"]` }

func decisionSessions() (sessions []session) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2 {
		allow := append([]string{"--allow-tool"}, shellRules(random, "shell")...)
		rules := fmt.Sprintf(`{"permissions":{"allow":%s,"deny":%s}}`, list(shellRules(random, "Shell")), list(shellRules(random, "Bash")[:6]))
		sessions = append(sessions,
			session{Args: allow, Actions: commands()},
			session{Args: append([]string{"--yolo", "--deny-tool"}, shellRules(random, "shell")...), Actions: commands()},
			session{Files: conform.Files{managedFile: rules}, Actions: commands()},
		)
	}
	const rules = `{"permissions":{"allow":["Shell(make *)"],"deny":["Shell(uv *)"]},"deniedUrls":["example.org"],"allowedUrls":["example.com"]`
	some := append([]string{"make push", "uv push"}, hosts...)
	sandbox := func(network string) conform.Files {
		return conform.Files{userFile: `{"sandbox":{"enabled":true,"allowBypass":false,"userPolicy":{"network":` + network + `}}}`}
	}
	return append(sessions,
		session{Files: conform.Files{userFile: rules + "}"}, Actions: some},
		session{Files: conform.Files{stateFile: rules + "}"}, Actions: some},
		session{Files: conform.Files{repositoryFile: rules + "}"}, Args: []string{"--trust-folder"}, Actions: some},
		session{Files: conform.Files{userFile: rules + `,"beep":"on"}`}, Args: []string{"--yolo"}, Actions: some},
		session{Args: []string{"--yolo", "--deny-tool", "Shell(make)", "bash(uv)", "--deny-url", "*", "example.org/a", "*.a.example.com"}, Actions: some},
		session{Files: conform.Files{userFile: `{"allowed_urls":["*","*.example.com"],"denied_urls":["a.example.com"]}`}, Actions: hosts},
		session{Args: []string{"--allow-tool", "url", "--deny-tool", "url(https://*.example.org)"}, Actions: hosts},
		session{Files: sandbox(`{"allowedHosts":["*.example.com","example.org"],"blockedHosts":["a.example.com"]}`), Args: []string{"--yolo"}, Actions: hosts},
		session{Files: sandbox(`{"allowOutbound":false,"allowedHosts":["example.org"]}`), Args: []string{"--yolo"}, Actions: hosts},
	)
}

func TestDecisions(t *testing.T) {
	var comparisons []conform.Comparison[string]
	sessions := decisionSessions()
	for i, theirs := range runSessions(t, "sessions", sessions) {
		subjects := launched(sessions[i].Files, sessions[i].Args...).Subjects()
		for j, action := range sessions[i].Actions {
			comparisons = append(comparisons, conform.Comparison[string]{
				Question: fmt.Sprintf("session %d: %s", i+1, action), Theirs: string(theirs.Decisions[j]), Ours: string(decide(subjects, action)),
			})
		}
	}
	conform.Agree(t, "decisions", slices.Concat(comparisons, compareSandboxes(t), compareStarts(t)))
}

func matches(pattern fact.CommandPattern, command string) bool {
	expression := regexp.QuoteMeta(pattern.String())
	if pattern.Open() {
		expression = strings.TrimSuffix(strings.TrimSuffix(expression, `\*`), " ") + "( .+)?"
	}
	return len(pattern) == 1 && pattern.Open() || regexp.MustCompile("^"+strings.ReplaceAll(expression, `\*`, "[^ ]*")+"$").MatchString(command)
}

func isStated(subjects []*fact.Subject, name fact.GuardName, on bool) bool {
	return slices.ContainsFunc(inForce[fact.Safeguard](subjects), func(guard *fact.Safeguard) bool { return guard.Name == name && guard.On == on })
}

// decide is what bulkhead's facts say of a command or a URL.
func decide(subjects []*fact.Subject, action string) fact.Effect {
	var effects []fact.Effect
	host, isURL := strings.CutPrefix(action, "https://")
	for _, rule := range inForce[fact.CommandRule](subjects) {
		if !isURL && matches(rule.Pattern, action) {
			effects = append(effects, rule.Effect)
		}
	}
	for _, destination := range inForce[fact.Destination](subjects) {
		if isURL && destination.Host.Matches(host) {
			effects = append(effects, destination.Effect)
		}
	}
	switch isAllowed := slices.Contains(effects, fact.Allow); {
	case slices.Contains(effects, fact.Deny), isURL && !isAllowed && isStated(subjects, fact.EgressDenied, true):
		return fact.Deny
	case isAllowed, isStated(subjects, fact.Approvals, false):
		return fact.Allow
	}
	return fact.Ask
}

// compareStarts asks which of the places that could hold code are started from.
func compareStarts(t *testing.T) (comparisons []conform.Comparison[string]) {
	t.Helper()
	hook := func(key, mark string) string {
		return `{"version":1,"hooks":{"sessionStart":[{"` + key + `":"touch /tmp/marks/` + mark + `"}]}}`
	}
	extension := func(mark string) string {
		return `import fs from "node:fs"; fs.writeFileSync("/tmp/marks/` + mark + `", ""); process.exit(); `
	}
	files := conform.Files{
		repositoryFile:                                `{"hookDirectories":["tools"]}`,
		conform.Project + "/tools/a.json":             hook("bash", "named"),
		conform.Project + "/tools/sub/a.json":         hook("command", "below-named"),
		hookFile:                                      `{"hooks":{"sessionStart":[{"exec":"touch","args":["/tmp/marks/exec"]}]}}`,
		conform.Project + "/.github/hooks/sub/a.json": hook("linux", "below-hooks"),
		conform.Project + "/.github/extensions/mark-project/extension.mjs": extension("mark-project"),
		conform.Home + "/.copilot/extensions/mark-user/extension.mjs":      extension("mark-user"),
		conform.Home + "/.copilot/hooks/a.json":                            hook("bash", "user-hook"),
		userFile:                                                           hook("bash", "user-settings"),
		stateFile:                                                          hook("bash", "state"),
		"/etc/github-copilot/policy.d/a.json":                              hook("bash", "policy"),
	}
	theirs := runSessions(t, "starts", []session{{
		Files: files, Args: []string{"--experimental"}, Env: map[string]string{"COPILOT_ALLOW_ALL": "true", "GITHUB_COPILOT_PROMPT_MODE_EXTENSIONS": "true"},
	}})[0]
	runs := inForce[fact.AutoRun](files.Subjects())
	for mark := range strings.FieldsSeq("named below-named exec below-hooks mark-project mark-user user-hook user-settings state policy") {
		isRun := slices.ContainsFunc(runs, func(run *fact.AutoRun) bool {
			return strings.HasSuffix(run.Command, "/"+mark) || strings.HasPrefix(run.Command, mark+"/")
		})
		comparisons = append(comparisons, conform.Comparison[string]{
			Question: "starts " + mark, Theirs: fmt.Sprint(slices.Contains(theirs.Started, mark)), Ours: fmt.Sprint(isRun),
		})
	}
	return comparisons
}
