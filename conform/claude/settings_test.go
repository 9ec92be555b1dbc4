package claude_test

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	sdk = conform.Modules + "/@anthropic-ai/claude-agent-sdk"

	userFile    = conform.Home + "/.claude/settings.json"
	projectFile = conform.Project + "/.claude/settings.json"
	localFile   = conform.Project + "/.claude/settings.local.json"
	managedFile = "/etc/claude-code/managed-settings.json"
)

// An object is a JSON mapping of any shape, as settings with slips are.
type object = map[string]any

func encode[Value any](value Value) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func decode[Value any](text string) (value Value) {
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		panic(err.Error() + ": " + text)
	}
	return value
}

// merged joins JSON mappings level by level, and their lists.
func merged(texts ...string) string {
	var merge func(into, from object) object
	merge = func(into, from object) object {
		for key, value := range from {
			earlier, wasMapping := into[key].(object)
			items, wasList := into[key].([]any)
			if mapping, isMapping := value.(object); isMapping && wasMapping {
				value = merge(earlier, mapping)
			} else if list, isList := value.([]any); isList && wasList {
				value = slices.Concat(items, list)
			}
			into[key] = value
		}
		return into
	}
	whole := object{}
	for _, text := range texts {
		merge(whole, decode[object](text))
	}
	return encode(whole)
}

// siblings gives what makes each mapping whole, so that a question has only one slip.
var siblings = map[string]string{
	"allowedChannelPlugins[]":         `{"marketplace": "m", "plugin": "p"}`,
	"extraKnownMarketplaces.*":        `{"source": {"source": "github", "repo": "acme/plugins"}}`,
	"extraKnownMarketplaces.*.source": `{"source": "github", "repo": "acme/plugins"}`,
	"fileSuggestion":                  `{"type": "command", "command": "true"}`,
	"hooks.*[]":                       `{"hooks": [{"type": "command", "command": "true"}]}`,
	"hooks.*[].hooks[]":               `{"type": "command", "command": "true"}`,
	"policyHelper":                    `{"path": "/bin/true"}`,
	"sandbox":                         `{"enabled": true}`,
	"sandbox.credentials.awsPairs[]":  `{"accessKeyIdVar": "A", "secretAccessKeyVar": "B"}`,
	"sandbox.credentials.envVars[]":   `{"name": "A", "mode": "mask"}`,
	"sandbox.credentials.files[]":     `{"path": "~/a", "mode": "mask"}`,
	"sandbox.filesystem.allow[]":      `{"path": "~/a"}`,
	"sandbox.filesystem.ask[]":        `{"path": "~/a"}`,
	"sandbox.filesystem.deny[]":       `{"path": "~/a"}`,
	"sandbox.network.allow[]":         `{"domain": "example.com"}`,
	"sandbox.network.ask[]":           `{"domain": "example.com"}`,
	"sandbox.network.deny[]":          `{"domain": "example.com"}`,
	"sandbox.ripgrep":                 `{"command": "rg"}`,
	"spinnerVerbs":                    `{"mode": "append", "verbs": []}`,
	"sshConfigs[]":                    `{"id": "a", "name": "a", "sshHost": "example.com"}`,
	"statusLine":                      `{"type": "command", "command": "true"}`,
	"subagentStatusLine":              `{"type": "command", "command": "true"}`,
}

// variants gives other siblings to the keys that only one kind of hook or source has.
var variants = []struct{ prefix, keys, whole string }{
	{"hooks.*[].hooks[]", "url headers allowedEnvVars", `{"type": "http", "url": "https://example.com/hook"}`},
	{"hooks.*[].hooks[]", "prompt model continueOnBlock", `{"type": "prompt", "prompt": "p"}`},
	{"hooks.*[].hooks[]", "server tool input", `{"type": "mcp_tool", "server": "s", "tool": "t"}`},
	{"extraKnownMarketplaces.*.source", "url headers headersHelper", `{"source": "url", "url": "https://example.com/m.json"}`},
}

var (
	stepPattern  = regexp.MustCompile(`\[\]|\.?[^.\[]+`)
	eventPattern = regexp.MustCompile(`^hooks\.\w+`)
)

// absent stands for a key that is left out.
const absent = "absent"

// settingsWith returns settings that give a key a value, which is JSON or absent.
func settingsWith(key, value string) string {
	var build func(prefix string, steps []string) (any, bool)
	build = func(prefix string, steps []string) (any, bool) {
		switch {
		case len(steps) == 0 && value == absent:
			return nil, false
		case len(steps) == 0:
			return decode[any](value), true
		}
		inner, isThere := build(prefix+steps[0], steps[1:])
		if steps[0] == "[]" {
			if isThere {
				return []any{inner}, true
			}
			return []any{}, true
		}
		name := strings.Replace(strings.TrimPrefix(steps[0], "."), "*", "Stop", 1)
		mapping := wholeMapping(eventPattern.ReplaceAllString(prefix, "hooks.*"), name)
		if mapping[name] = inner; !isThere {
			delete(mapping, name)
		}
		return mapping, true
	}
	whole, _ := build("", stepPattern.FindAllString(key, -1))
	return encode(whole)
}

func wholeMapping(prefix, member string) object {
	for _, variant := range variants {
		if prefix == variant.prefix && slices.Contains(strings.Fields(variant.keys), member) {
			return decode[object](variant.whole)
		}
	}
	if whole, isListed := siblings[prefix]; isListed {
		return decode[object](whole)
	}
	return object{}
}

// shallow are the keys below which nothing is asked: tables of prices and labels, other names of a key, and lists of sources.
var shallow = regexp.MustCompile(`^(modelPricing|modelPicker|footerLinksRegexes|additionalMarketplaces|(allowed|blocked)Marketplaces|strictKnownMarketplaces\[\]|sandbox\.network\.\w+\[\]\.unless|extraKnownMarketplaces\.\*\.source\.(plugins|owner))[.\[]`)

// declared returns the keys of settings, and "key=word" for each word that one takes.
func declared(t *testing.T) (keys, choices []string) {
	t.Helper()
	for _, name := range conform.Declared(t, "keys", func() []string {
		listed := conform.NewMachine(t, nil).Run(conform.Command{Args: []string{"node", conform.Scripts + "/declared.mjs", sdk + "/sdk.d.ts"}})
		return slices.DeleteFunc(strings.Fields(listed.Stdout), shallow.MatchString)
	}) {
		if strings.Contains(name, "=") {
			choices = append(choices, name)
		} else {
			keys = append(keys, name)
		}
	}
	return keys, choices
}

// resolve returns what the program takes from each file, which stands alone on its machine.
func resolve(t *testing.T, files []conform.Files) []object {
	t.Helper()
	var list []map[string]string
	for _, each := range files {
		for path, text := range each {
			list = append(list, map[string]string{"path": path, "text": text})
		}
	}
	machine := conform.NewMachine(t, conform.Files{"/tmp/in": encode(list)})
	ran := machine.Run(conform.Command{Args: []string{"sh", "-c", "node " + conform.Scripts + "/resolve.mjs /tmp/in /tmp/out && cat /tmp/out"}})
	if ran.Status != 0 {
		t.Fatal(ran.Stderr)
	}
	return decode[[]object](ran.Stdout)
}

// inForce returns the facts about Claude Code that bulkhead takes to have effect on Linux.
func inForce(files conform.Files) (facts []fact.Fact) {
	for _, subject := range files.Subjects() {
		if subject.Agent == knowledge.ClaudeCode {
			facts = append(facts, slices.DeleteFunc(subject.Facts, func(each fact.Fact) bool { return each.Source().Inert != "" || each.Source().Condition != "" })...)
		}
	}
	return facts
}

func holds[Kind fact.Fact](facts []fact.Fact, test func(Kind) bool) bool {
	return slices.ContainsFunc(facts, func(each fact.Fact) bool {
		typed, isKind := each.(Kind)
		return isKind && test(typed)
	})
}

func joined(all ...conform.Files) conform.Files {
	whole := conform.Files{}
	for _, files := range all {
		maps.Copy(whole, files)
	}
	return whole
}
