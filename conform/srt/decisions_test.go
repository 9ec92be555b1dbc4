package srt_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

const (
	domainEntries = "example.com *.example.com a.example.com *.a.example.com A.Example.com example.net"
	ruleEntries   = domainEntries + " example.com/a a.example.com/a/** *.example.com/* example.com/a/b"
)

// choices gives the entries that each list draws from, or else the values of a key.
var choices = []struct{ key, entries, values string }{
	{key: "network.allowedDomains", entries: domainEntries + " example.com:8001 *.example.com:8002"},
	{key: "network.deniedDomains", entries: domainEntries + " *:8002"},
	{key: "network.allowRead", entries: ruleEntries},
	{key: "network.allowWrite", entries: ruleEntries},
	{key: "network.askWrite", entries: ruleEntries},
	{key: "network.denyRead", entries: ruleEntries},
	{key: "network.denyWrite", entries: ruleEntries},
	{key: "filesystem.denyRead", entries: "~/.ssh ~/.ssh/** ~/.aws/ ~ /home $HOME/.ssh /**/*.pem ~/**/*.pem /data src"},
	{key: "filesystem.allowRead", entries: "~/.ssh ~/notes ~ . /data/c.txt"},
	{key: "filesystem.allowWrite", entries: ". src ~ ~/notes/** /data $HOME ../project"},
	{key: "filesystem.denyWrite", entries: "src a.txt ~/.ssh ~ /data/** **/*.pem $HOME/notes"},
	{key: "filesystem.default", values: `"allow" "deny"`},
	{key: "filesystem.disabled", values: "true false"},
	{key: "network.allowAllUnixSockets", values: "true false"},
	{key: "credentials.files", values: `[{"path":"~/.aws/key","mode":"deny"}]`},
}

// generate returns the slips that make settings of the least ones, with spaces between them.
func generate(random *rand.Rand) string {
	var slips []string
	pick := func(words string) string { return strings.Fields(words)[random.IntN(len(strings.Fields(words)))] }
	// Rules on requests need TLS to be terminated, which is slow to set up.
	hasRules := random.IntN(3) == 0
	if hasRules {
		slips = append(slips, "network.tlsTerminate={}")
	}
	for _, choice := range choices {
		if hasRules && choice.key == "network.allowedDomains" {
			choice.entries = "example.com a.example.com example.com:8001 *.a.example.com"
		}
		switch roll := random.IntN(10); {
		case choice.entries == ruleEntries && !hasRules:
		case choice.values != "" && roll < 2:
			slips = append(slips, choice.key+"="+pick(choice.values))
		case choice.entries != "" && roll < 2:
			slips = append(slips, choice.key+`=["`+pick(choice.entries)+`","`+pick(choice.entries)+`"]`)
		case choice.entries != "" && roll < 4:
			slips = append(slips, choice.key+`=["`+pick(choice.entries)+`"]`)
		}
	}
	return strings.Join(slips, " ")
}

func settingsOf(question string) conform.Sample {
	var slips []conform.Slip
	for slip := range strings.FieldsSeq(question) {
		slips = append(slips, conform.Slip(slip))
	}
	return least.With(slips...)
}

func enforceAll(t *testing.T, topic conform.Topic, questions []string) []reach {
	t.Helper()
	return conform.Ask(t, topic, questions, func(questions []string) []reach {
		var settings []conform.Sample
		for _, question := range questions {
			settings = append(settings, settingsOf(question))
		}
		return enforce(t, settings)
	})
}

func TestDecisions(t *testing.T) {
	random, questions := rand.New(rand.NewPCG(1, 2)), []string{"", `network.tlsTerminate={} network.allowedDomains=["*.example.com"] network.allowRead=["a.example.com"]`}
	for range 110 {
		questions = append(questions, generate(random))
	}
	var comparisons []conform.Comparison[reach]
	for i, theirs := range enforceAll(t, "decisions", questions) {
		comparisons = append(comparisons, conform.Comparison[reach]{Question: questions[i], Theirs: theirs, Ours: predict(t, settingsOf(questions[i]))})
	}
	conform.Agree(t, "decisions", comparisons)
}
