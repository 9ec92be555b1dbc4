package source

import (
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
	defaultingWords = "default defaults config cfg configuration settings env getenv"
	// choosingWords name one choice among several.
	choosingWords = "bypass yolo full danger dangerous unsafe preset presets profiles modes"
)

func isOpenMode(text string) bool { return has.Field("bypassPermissions danger-full-access", text) }

// readDefaults states the modes that the file gives an agent unless its user says otherwise.
func (r *Reading) readDefaults() {
	if r.Unasked || knowledge.IsTest(r.Path()) || r.IsShort() {
		return
	}
	holds := r.Holding(isOpenMode)
	for _, offer := range r.Offers {
		if holds(offer) {
			forms, _ := offer.Forms()
			for _, form := range forms {
				r.walkDefaults(offer.Name, form.Arguments[0], false)
			}
		}
	}
	for _, call := range r.Calls {
		if nameHas(call.Method(), "default getenv env") && holds(call) {
			forms, _ := call.Forms()
			r.useDefault(forms[0].Argument(len(forms[0].Arguments) - 1))
		}
	}
}

func (r *Reading) walkDefaults(name string, value *code.Data, isInForce bool) {
	if nameHas(name, choosingWords+" "+listingWords) {
		return
	}
	isOwnName := nameHas(name, "permission sandbox") && name == strings.ToUpper(name)
	if isInForce = isInForce || isOwnName || nameHas(name, defaultingWords); isInForce && has.AnySuffix(strings.ToLower(name), "mode", "sandbox", "permission", "permissions") {
		r.useDefault(value)
	}
	for _, member := range value.Members() {
		r.walkDefaults(member.Name(), member, isInForce)
	}
}

func (r *Reading) useDefault(mode *code.Data) {
	if !mode.Is(code.Text) || !isOpenMode(mode.Text()) || mode.When != nil || r.isRead(mode) {
		return
	}
	mode = mode.Written()
	for _, agent := range knowledge.Agents {
		i := slices.IndexFunc(agent.SDK.Options, func(option knowledge.SDKOption) bool {
			return option.Decides && strings.HasSuffix(option.Names[0], "Mode")
		})
		if i >= 0 && slices.Contains(agent.Signs.Modes, mode.Text()) {
			r.infer([]*code.Data{mode})
			r.useSDK(agent, nil, []*code.Data{code.ObjectOf(mode.Span, mode.With(agent.SDK.Options[i].Names[0]))}).Offered = true
		}
	}
}
