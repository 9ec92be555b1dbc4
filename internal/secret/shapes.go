// Package secret finds credentials by shape and by name, and redacts them.
package secret

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/coregx/ahocorasick"
)

// A shape is a token that identifies its provider by itself.
type shape struct {
	// id is that of the gitleaks rule, for a shape that comes from one.
	id       string
	what     string
	regex    string
	keywords []string
	// entropy is what a token must exceed.
	entropy  float64
	compiled func() *regexp.Regexp
}

// agentShapes are tokens of coding agents and model providers that gitleaks
// lacks or knows in one length only. They are tried first.
var agentShapes = []shape{
	{what: "Claude Code login token", regex: `sk-ant-o[ar]t\d\d-[\w-]{32,}`, keywords: []string{"sk-ant-"}},
	{what: "Anthropic API key", regex: `sk-ant-[a-z]+\d\d-[\w-]{32,}`, keywords: []string{"sk-ant-"}},
	{what: "OpenRouter key", regex: `sk-or-v1-[a-f0-9]{64}`, keywords: []string{"sk-or-"}},
	{what: "OpenAI key", regex: `sk-(?:proj|svcacct|admin)-[\w-]{40,}`, keywords: []string{"sk-proj-", "sk-svcacct-", "sk-admin-"}},
	{what: "GitHub token", regex: `gh[pousr]_[0-9A-Za-z]{36,}`, keywords: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_"}},
	{what: "Google OAuth token", regex: `ya29\.[\w.-]{50,}`, keywords: []string{"ya29."}},
	{what: "Groq key", regex: `gsk_[0-9A-Za-z]{52}`, keywords: []string{"gsk_"}},
	{what: "xAI key", regex: `xai-[0-9A-Za-z]{80}`, keywords: []string{"xai-"}},
	{what: "Tavily key", regex: `tvly-(?:dev-|prod-)?[0-9A-Za-z]{32,}`, keywords: []string{"tvly-"}},
	{what: "Docker Hub token", regex: `dckr_[po]at_[\w-]{27,}`, keywords: []string{"dckr_"}},
}

// agentShapeEntropy keeps "ghp_xxxx..." and the like out.
const agentShapeEntropy = 3

type shapeIndex struct {
	keywords *ahocorasick.Automaton
	// byKeyword holds the shapes behind each of the automaton's patterns.
	byKeyword [][]*shape
}

// Prepare builds what a first search would have to, for a caller with a core to spare.
func Prepare() { shapes() }

// shapes is built on first use: most files hold nothing that looks random.
var shapes = sync.OnceValue(func() shapeIndex {
	var index shapeIndex
	var keywords []string
	for _, candidate := range slices.Concat(agentShapes, gitleaksShapes) {
		if candidate.id == "" {
			candidate.entropy = agentShapeEntropy
		}
		candidate.compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(candidate.regex) })
		for _, keyword := range candidate.keywords {
			slot := slices.Index(keywords, strings.ToLower(keyword))
			if slot < 0 {
				slot, keywords = len(keywords), append(keywords, strings.ToLower(keyword))
				index.byKeyword = append(index.byKeyword, nil)
			}
			index.byKeyword[slot] = append(index.byKeyword[slot], &candidate)
		}
	}
	automaton, err := ahocorasick.NewBuilder().AddStrings(keywords).Build()
	if err != nil {
		panic("secret: the built-in keywords do not compile: " + err.Error())
	}
	index.keywords = automaton
	return index
})
