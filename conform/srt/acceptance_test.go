package srt_test

import (
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

const hostEntries = `* *.com *.example.com **.example.com a.*.com *-a.example.com example example.com. .example.com localhost LOCALHOST Example.COM
	example.com:443 example.com:0 example.com:080 example.com:70000 example.com:* *:22 https://example.com example.com/a 192.0.2.1 192.0.2.0/24
	::1 [::1] [::1]:443 [::1]x [example.com] *.example..com a..com`

// documents returns each question's text: slips in the whole sample, entries in the least one, and whole files.
func documents(t *testing.T) (questions []string, texts map[string]conform.Sample) {
	t.Helper()
	texts = map[string]conform.Sample{}
	add := func(question string, text conform.Sample) {
		questions, texts[question] = append(questions, question), text
	}
	whole := conform.ReadSample(t, "whole")
	for _, slip := range append(whole.Slips(), "filesystem.disabled=1", "network.filterRequest=1", `credentials.awsPairs.0.sessionTokenVar="B"`,
		`credentials.files.0.path="~/a/"`, `credentials.files.1.path="~/*/"`, `credentials.envVars.0.injectHosts=["pin.example.net"]`,
		`credentials.envVars.0.injectHosts=["*.a.example.net"]`, `credentials.envVars.0.injectHosts=["*.example.com"]`, "windows.proxyPortRange=[1,99]") {
		add(string(slip), whole.With(slip))
	}
	alone := []conform.Slip{`credentials.envVars=[{"name":"A","mode":"mask"}]`, `default="allow"`, `allowedDomains=7`, `network.allowWrite=["."]`, `network.denyRead=["~/.ssh"]`}
	for list := range strings.FieldsSeq("allowedDomains deniedDomains allowRead denyWrite tlsTerminate.excludeDomains deniedResolvedAddresses") {
		for entry := range strings.FieldsSeq(hostEntries) {
			alone = append(alone, conform.Slip("network."+list+`=["`+entry+`"]`))
		}
	}
	for list := range strings.FieldsSeq("allowRead allowWrite denyRead denyWrite") {
		for entry := range strings.FieldsSeq("/a/ /a/*/ ~/**/ */ /a/[b]/") {
			alone = append(alone, conform.Slip("filesystem."+list+`=["`+entry+`"]`))
		}
	}
	for _, slip := range alone {
		add("only "+string(slip), least.With(slip))
	}
	for _, layout := range []string{"", " ", "[]", "null", "{}", "%", "% // c", "\ufeff%", "%,"} {
		add("file '"+layout+"'", conform.Sample(strings.Replace(layout, "%", string(least), 1)))
	}
	return questions, texts
}

func TestAcceptance(t *testing.T) {
	questions, texts := documents(t)
	loaded := conform.Ask(t, "acceptance", questions, func(questions []string) []bool {
		var all []conform.Sample
		for _, question := range questions {
			all = append(all, texts[question])
		}
		return drive[[]bool](t, conform.NewMachine(t, nil), "schema.mjs", "load", all)
	})
	var comparisons []conform.Comparison[bool]
	for i, question := range questions {
		comparisons = append(comparisons, conform.Comparison[bool]{Question: question, Theirs: loaded[i], Ours: !install(texts[question]).IsRejected()})
	}
	conform.Agree(t, "acceptance", comparisons)
}
