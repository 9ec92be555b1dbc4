package copilot_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
)

func askOpenings(t *testing.T, topic conform.Topic, machines []conform.Files) [][]string {
	t.Helper()
	return conform.Ask(t, topic, machines, func(machines []conform.Files) [][]string { return drive[[]string](t, "openings", machines) })
}

// openings names what bulkhead takes the sandbox to leave open, as ask.mjs does for the program.
func openings(files conform.Files) (open []string) {
	subjects := files.Subjects()
	if !isStated(subjects, fact.AgentSandbox, true) {
		return []string{"off"}
	}
	for guard, name := range map[fact.GuardName]string{
		fact.NoUnsandboxedRetry: "bypass", fact.PrivateCache: "caches", fact.EgressDenied: "internet", fact.NoPrivateRanges: "local",
	} {
		if !isStated(subjects, guard, true) {
			open = append(open, name)
		}
	}
	for _, loophole := range inForce[fact.Loophole](subjects) {
		switch loophole.Opens.Code {
		case hole.SignedInThroughProxy.Code:
			open = append(open, loophole.Opens.Values[0])
		case hole.ServersUnsandboxed.Code:
			open = append(open, "mcp")
		case hole.LanguageServersUnsandboxed.Code:
			open = append(open, "lsp")
		}
	}
	if slices.ContainsFunc(inForce[fact.PathRule](subjects), func(rule *fact.PathRule) bool { return strings.HasSuffix(string(rule.Path), "Keychains") }) {
		open = append(open, "keychain")
	}
	return slices.Compact(slices.Sorted(slices.Values(open)))
}

// guardKeys are those for which the stricter of two layers wins.
const guardKeys = "allowBypass allowDevToolAccess userPolicy.network.allowOutbound userPolicy.network.allowLocalNetwork"

func generatedSandbox(random *rand.Rand, keys string) conform.Sample {
	sample := conform.Sample(`{"sandbox": {"enabled": true}}`)
	for key := range strings.FieldsSeq(keys) {
		if value := []string{"", "true", "false"}[random.IntN(3)]; value != "" {
			sample = sample.With(conform.Slip("sandbox." + key + "=" + value))
		}
	}
	return sample
}

func compareSandboxes(t *testing.T) (comparisons []conform.Comparison[string]) {
	t.Helper()
	random := rand.New(rand.NewPCG(3, 4))
	var machines []conform.Files
	for range 30 {
		machines = append(machines,
			conform.Files{userFile: string(generatedSandbox(random, guardKeys+" enabled auth.git auth.gh sandboxMcpServers sandboxLspServers userPolicy.seatbelt.keychainAccess"))},
			conform.Files{userFile: string(generatedSandbox(random, guardKeys)), managedFile: string(generatedSandbox(random, guardKeys))},
		)
	}
	for i, theirs := range askOpenings(t, "sandboxes", machines) {
		comparisons = append(comparisons, conform.Comparison[string]{
			Question: machines[i][userFile] + " under " + machines[i][managedFile], Theirs: strings.Join(theirs, " "), Ours: strings.Join(openings(machines[i]), " "),
		})
	}
	return comparisons
}
