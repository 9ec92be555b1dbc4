package source

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// sdkOf returns the agent whose SDK a call belongs to.
func sdkOf(call *code.Call) (knowledge.Agent, bool) {
	if call == nil {
		return knowledge.Agent{}, false
	}
	method := call.Method()
	for i := range knowledge.Agents {
		agent := &knowledge.Agents[i]
		if slices.Contains(agent.SDK.Calls, method) && (slices.Contains(agent.Signs.SDKTypes, method) || has.AnyPrefix(call.Name, agent.Signs.SDKs...)) {
			return *agent, true
		}
	}
	return knowledge.Agent{}, false
}

// agentSDK reads an SDK's options as the command line that the SDK makes of them.
func (r *Reading) agentSDK(call *code.Call) bool {
	agent, isSDK := sdkOf(call)
	if !isSDK {
		return false
	}
	// A test that only makes options starts nothing.
	if strings.HasSuffix(call.Method(), "Options") && knowledge.IsTest(r.Path()) && !slices.ContainsFunc(r.Calls, startsSession) {
		return true
	}
	// A client has its options already, and its method takes only a prompt.
	if call.Method() == "query" && call.Parent != nil && slices.Contains(agent.Signs.SDKTypes, call.Parent.Method()) {
		return true
	}
	forms, isPartial := call.LastForms()
	var options []*code.Data
	for _, form := range forms {
		given := r.optionsOf(form)
		if given == nil {
			return true
		}
		if _, isMethod := sdkOf(call.Parent); isMethod {
			inherited, _ := call.Parent.LastForms()
			given.Items = append(inherited[0].Options().Items, given.Items...)
		}
		options = append(options, given)
	}
	r.useSDK(agent, call, options).Partial = isPartial
	return true
}

func startsSession(call *code.Call) bool {
	_, isSDK := sdkOf(call)
	return isSDK && !strings.HasSuffix(call.Method(), "Options")
}

// optionsOf returns nil for options that another call of the SDK made, since they are read there.
func (r *Reading) optionsOf(form code.Form) *code.Data {
	given := form.Options()
	inner := given.Get("options", "defaultSettings")
	if last := len(form.Arguments) - 1; inner == nil && last >= 0 && form.Arguments[last].Is(code.Unknown) && !has.Any(strings.ToLower(form.Arguments[last].Text()), "prompt", "id}") {
		inner = form.Arguments[last]
	}
	_, isMade := sdkOf(inner.Maker())
	switch {
	case isMade:
		return nil
	case inner.Is(code.Unknown):
		return code.ObjectOf(form.Span, append(spread(inner), inner.Items...)...)
	case inner != nil:
		return code.ObjectOf(form.Span, inner.Members()...)
	}
	return given
}

func (r *Reading) useSDK(agent knowledge.Agent, call *code.Call, forms []*code.Data) *shell.Command {
	var lines [][]*code.Data
	var environment []shell.Assignment
	for _, options := range forms {
		words := line(code.TextAt(options.Span, ""), agent.SDK.Command)
		start := len(words)
		for _, option := range agent.SDK.Options {
			value := options.Get(option.Names...)
			switch {
			case value == nil:
			case option.Form == knowledge.AsEnvironment:
				environment = append(environment, r.assignments(value)...)
			case value.Is(code.Unknown) && option.Decides:
				r.unresolved(value, false)
			default:
				words = append(words, r.flagsOf(option, value)...)
			}
		}
		for _, member := range options.Items {
			if member.IsSpread {
				r.unresolved(member, len(words) == start)
			} else {
				r.Lines = append(r.Lines, r.Position(member.Key.Span))
			}
		}
		words = r.withWrittenFiles(words)
		r.respell(words, r.spellingOf(agent.SDK))
		lines = append(lines, words)
	}
	command := r.add(call, lines...)
	command.Assignments = environment
	return command
}

func (r *Reading) flagsOf(option knowledge.SDKOption, value *code.Data) (words []*code.Data) {
	switch option.Form {
	case knowledge.AsSwitch:
		if value.Text() == "true" {
			return line(value, option.Flag)
		}
	case knowledge.AsValues:
		if value.Is(code.List) && len(value.Items) == 0 && option.KeepsEmpty {
			return line(value, option.Flag, value.Beside(""))
		}
		for _, item := range value.List() {
			if item.IsSpread && option.Decides {
				r.unresolved(item, false)
			} else if item = item.Written(); !item.Is(code.Object) {
				words = append(words, line(item, option.Flag, code.Concat(item.Beside(option.Key), item))...)
			}
		}
	case knowledge.AsDocument:
		if value.Is(code.Object) && option.Key != "" {
			value = code.ObjectOf(value.Span, declared(value).With(option.Key))
		}
		if !value.Is(code.Unknown) {
			return line(value, option.Flag, code.Concat(value))
		}
	case knowledge.AsFlags:
		for _, member := range value.Members() {
			words = append(words, member.Beside("--"+member.Name()), member)
		}
	case knowledge.AsOverrides:
		return overrides(option.Flag, "", value)
	case knowledge.AsApprover:
		if r.alwaysApproves(value) {
			return line(value, option.Flag)
		}
	case knowledge.AsEnvironment:
	}
	return words
}

// declared leaves out the members that are made in the process itself, such as a server of the program's own tools.
func declared(table *code.Data) *code.Data {
	return code.ObjectOf(table.Span, slices.DeleteFunc(slices.Clone(table.Items), func(member *code.Data) bool {
		return member.Maker() != nil && member.Is(code.Unknown) && isServerOfProgram(member)
	})...)
}

func isServerOfProgram(member *code.Data) bool { return nameHas(member.Path(), "server mcp") }

func overrides(flag, prefix string, table *code.Data) (words []*code.Data) {
	for _, member := range table.Members() {
		switch key := prefix + member.Name(); {
		case member.Is(code.Object):
			words = append(words, overrides(flag, key+".", member)...)
		case member.Present() && !member.IsSpread:
			words = append(words, line(member, flag, code.Concat(member.Beside(key+"="), member.JSON()))...)
		}
	}
	return words
}

// alwaysApproves reports whether a function of the file answers every request for approval with yes.
func (r *Reading) alwaysApproves(callback *code.Data) bool {
	for _, offer := range r.Offers {
		if callback.Path() == "function" && offer.Span == callback.Pieces[0].Span {
			forms, isPartial := offer.Forms()
			return !isPartial && !slices.ContainsFunc(forms, func(form code.Form) bool {
				answer := form.Arguments[0]
				return answer.When != nil || answer.Get("behavior").Text() != "allow" && !strings.HasSuffix(answer.Path(), "PermissionResultAllow()")
			})
		}
	}
	return false
}

// looseOptions reads an object that is plainly an SDK's options, although it goes to no call of that SDK here.
func (r *Reading) looseOptions(options *code.Data) {
	for _, agent := range knowledge.Agents {
		var mode *code.Data
		// An application's own settings may share the names of the options that matter, but hardly those of the others.
		isSDKs := false
		for _, member := range options.Members() {
			isNamed := func(name string) bool { return code.SameKey(name, member.Name()) }
			isOption := slices.ContainsFunc(agent.SDK.Options, func(option knowledge.SDKOption) bool { return slices.ContainsFunc(option.Names, isNamed) })
			if isOption && slices.Contains(agent.Signs.Modes, member.Text()) {
				mode = member
			}
			isSDKs = isSDKs || slices.ContainsFunc(agent.SDK.OtherOptions, isNamed)
		}
		if mode == nil || !isSDKs {
			continue
		}
		if _, isRead := r.conditions[r.Position(mode.Pieces[0].Span).WholeLine()]; !isRead {
			r.useSDK(agent, nil, []*code.Data{options.At(mode.Span)})
		}
	}
}

// spellingOf writes the flags in a fix as the SDK's options.
func (r *Reading) spellingOf(sdk knowledge.SDK) *strings.Replacer {
	pairs := slices.Clone(sdk.Spellings)
	for i := 1; i < len(pairs) && r.Language.Family == code.Python; i += 2 {
		name, value, hasValue := strings.Cut(pairs[i], ": ")
		if pairs[i] = strings.Join(knowledge.WordsOf(name), "_"); hasValue {
			pairs[i] += "=" + value
		}
	}
	return strings.NewReplacer(pairs...)
}

// ImportsSDK reports whether the file uses an SDK whose options are read, wherever it may set them.
func (r *Reading) ImportsSDK() bool {
	return slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool {
		return len(agent.SDK.Calls) > 0 && slices.ContainsFunc(r.Imports, func(each *syntax.Import) bool { return has.AnyPrefix(each.Module, agent.Signs.SDKs...) })
	})
}
