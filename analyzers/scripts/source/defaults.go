package source

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// An application that wraps an agent keeps its defaults in one file, and they reach the agent through objects that cannot be followed.
// A value that only an agent has shows where they go.

const (
	// defaultingWords name what holds the settings that are in force, or gives one its default.
	defaultingWords = "default defaults config cfg configuration settings env getenv load"
	// choosingWords name one choice among several.
	choosingWords = "bypass yolo full danger dangerous unsafe preset presets profiles modes"
)

const dangerousFlag = "--dangerously-"

var openModes = []string{"bypassPermissions", "danger-full-access"}

// OpeningWords are values that only an agent has, and that take its prompts or its sandbox away.
var OpeningWords = append([]string{dangerousFlag, "--yolo"}, openModes...)

func isOpenMode(text string) bool { return slices.Contains(openModes, text) }

// readDefaults states the modes that the file gives an agent unless its user says otherwise.
func (r *Reading) readDefaults() {
	if r.Unasked || knowledge.IsTest(r.Path()) || r.IsShort() || !r.AnyText(func(text string) bool { return has.Any(text, OpeningWords...) }) {
		return
	}
	holds := r.Holding(func(text string) bool { return isOpenMode(text) || strings.HasPrefix(text, dangerousFlag) })
	for _, offer := range r.Offers {
		if holds(offer) {
			forms, _ := offer.Forms()
			for _, form := range forms {
				r.walkDefaults(offer.Name, form.Arguments[0], false)
			}
		}
	}
	for _, call := range r.Calls {
		if !holds(call) {
			continue
		}
		forms, _ := call.Forms()
		usual := forms[0].Keywords.Get("default")
		if nameHas(call.Method(), "default getenv env") {
			usual = cmp.Or(usual, forms[0].Argument(len(forms[0].Arguments)-1))
		}
		r.useDefault(usual)
		r.useDefaultFlags(usual)
	}
}

func (r *Reading) walkDefaults(name string, value *code.Data, isInForce bool) {
	if NamesChoice(name) {
		return
	}
	isOwnName := nameHas(name, "permission sandbox") && name == strings.ToUpper(name)
	if isInForce = isInForce || isOwnName || nameHas(name, defaultingWords); isInForce && NamesMode(name) {
		r.useDefault(value)
	} else if isInForce && nameHas(name, holdingWords) {
		r.useDefaultFlags(value)
	}
	for _, member := range value.Members() {
		r.walkDefaults(member.Name(), member, isInForce)
	}
}

func (r *Reading) useDefault(mode *code.Data) {
	agent, option, isMode := ModeOf(mode.Text())
	// Go fills a default in where a field is empty.
	if isMode && (mode.When == nil || !mode.When.Fails && strings.HasSuffix(mode.When.Test, ` == ""`)) && !r.isRead(mode) {
		mode = mode.Written()
		r.infer([]*code.Data{mode})
		r.useSDK(agent, nil, []*code.Data{code.ObjectOf(mode.Span, mode.With(option.Names[0]))}).Offered = true
	}
}

// useDefaultFlags reads flags that only one agent has.
func (r *Reading) useDefaultFlags(flags *code.Data) {
	if !flags.Is(code.Text) && !flags.Is(code.List) || flags.When != nil {
		return
	}
	words := flags.Items
	if flags.Is(code.Text) {
		words = flags.Fields()
	}
	if len(words) == 0 || !strings.HasPrefix(words[0].Text(), "-") || r.wasRead([][]*code.Data{words}) {
		return
	}
	if command := r.withUnknownProgram(words); isAgent(command[0].Text()) {
		r.infer(words)
		r.add(nil, command).Offered = true
	}
}

// ModeOf returns the agent and the option of which a value takes the prompts or the sandbox away.
func ModeOf(value string) (knowledge.Agent, knowledge.SDKOption, bool) {
	if isOpenMode(value) {
		for _, agent := range knowledge.Agents {
			i := slices.IndexFunc(agent.SDK.Options, func(option knowledge.SDKOption) bool {
				return option.Decides && strings.HasSuffix(option.Names[0], "Mode")
			})
			if i >= 0 && slices.Contains(agent.Signs.Modes, value) {
				return agent, agent.SDK.Options[i], true
			}
		}
	}
	return knowledge.Agent{}, knowledge.SDKOption{}, false
}

// NamesMode reports whether an application's name for a setting fits an agent's mode.
func NamesMode(name string) bool {
	return has.AnySuffix(strings.ToLower(name), "mode", "sandbox", "permission", "permissions") && !NamesChoice(name)
}

// NamesChoice reports whether what has a name is only on offer, or only listed.
func NamesChoice(name string) bool { return nameHas(name, choosingWords+" "+listingWords) }
