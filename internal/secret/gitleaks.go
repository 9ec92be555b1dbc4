package secret

import (
	"slices"
	"strconv"
	"strings"

	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// contextualShapes are gitleaks rules that match on surroundings or on bare
// hex, which this package judges by name, and private keys, which it finds apart.
var contextualShapes = []string{
	"generic-api-key", "curl-auth-header", "curl-auth-user", "private-key", "sourcegraph-access-token",
	"sidekiq-sensitive-url", "sidekiq-secret", "vault-service-token", "facebook-access-token", "jwt-base64",
}

// needsKeyName is how gitleaks starts a rule that matches only after a provider's name.
const needsKeyName = `[\w.-]{0,50}?`

func gitleaksShapes() []shape {
	document, err := doc.Parse(doc.NewSource("gitleaks.toml", gitleaksRules()), doc.TOML)
	if err != nil {
		panic("secret: the gitleaks rules do not parse: " + err.Error())
	}
	var usable []shape
	for _, rule := range document.Root().Get("rules").Items() {
		id := rule.Get("id").Text()
		if rule.Get("path") == nil && !slices.Contains(contextualShapes, id) {
			least, _ := strconv.ParseFloat(rule.Get("entropy").Text(), 64) // without one, any will do
			usable = append(usable, shape{id: id, what: describe(id), regex: rule.Get("regex").Text(), keywords: rule.Get("keywords").Texts(), entropy: least})
		}
	}
	return usable
}

// gitleaksRules cuts from the configuration what is never used, which is three quarters of it, so that this is not parsed.
func gitleaksRules() string {
	const header = "\n[[rules]]\n"
	var kept strings.Builder
	_, rules, _ := strings.Cut(gitleaks.DefaultConfig, header)
	for rule := range strings.SplitSeq(rules, header) {
		if rule, _, _ = strings.Cut(rule, "\n[[rules.allowlists]]"); !strings.Contains(rule, needsKeyName) {
			kept.WriteString(header + rule)
		}
	}
	return kept.String()
}

var properNames = map[string]string{
	"aws": "AWS", "gcp": "GCP", "github": "GitHub", "gitlab": "GitLab", "openai": "OpenAI", "jwt": "JWT",
	"api": "API", "pat": "token", "oauth": "OAuth", "url": "URL", "id": "ID", "npm": "npm", "pypi": "PyPI",
}

// describe turns a rule id such as "aws-access-token" into a noun phrase.
func describe(id string) string {
	words := strings.Split(id, "-")
	for i, word := range words {
		if proper, ok := properNames[word]; ok {
			words[i] = proper
		} else if i == 0 {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, " ")
}
