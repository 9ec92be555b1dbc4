package opencode

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var (
	positive, natural = form.Whole(1, math.MaxInt), form.Whole(0, math.MaxInt)
	isFalse           = form.Bool.Where("`false`", (*doc.Node).False)
	texts, switches   = form.MapOf(form.String), form.MapOf(form.Bool)
	hexColour         = regexp.MustCompile(`^#[\da-fA-F]{6}$`)

	action         = form.OneOf("ask allow deny")
	permissionForm = form.Either(form.Object(form.Fields{"todowrite question webfetch websearch doom_loop": action}).Others(form.Either(action, form.MapOf(action))), action)
	agentForm      = form.Object(form.Fields{
		"model variant prompt description": form.String, "temperature top_p": form.Number, "disable hidden": form.Bool, "steps maxSteps": positive,
		"mode": form.OneOf("subagent primary all"), "options": form.Mapping, "tools": switches, "permission": permissionForm,
		"color": form.Either(form.Text("a colour such as `#336699`", hexColour.MatchString), form.OneOf("primary secondary accent success warning error info")),
	})

	localServer  = form.Fields{"type!": form.OneOf("local"), "command!": form.Strings, "cwd": form.String, "environment": texts}
	remoteServer = form.Fields{
		"type!": form.OneOf("remote"), "url!": form.String, "headers": texts,
		"oauth": form.Either(form.Object(form.Fields{"clientId clientSecret scope redirectUri": form.String, "callbackPort": form.Port}), isFalse),
	}
	anyServer  = form.Fields{"enabled": form.Bool, "timeout": form.Either(positive, form.Mapping)}
	serverForm = form.Either(form.Object(localServer, anyServer), form.Object(remoteServer, anyServer),
		// With only this it switches a server of another file on or off.
		form.Mapping.Where("a `type` of `local` with a `command` list, or of `remote` with a `url`", func(server *doc.Node) bool { return server.Get("enabled").Is(doc.Bool) }))

	prices    = form.Fields{"input! output! cache_read cache_write": form.Number}
	media     = form.ListOf(form.OneOf("text audio image video pdf"))
	modelForm = form.Object(form.Fields{
		"id name family release_date": form.String, "attachment reasoning temperature tool_call experimental": form.Bool,
		"interleaved": form.Either(form.Bool, form.String, form.Object(form.Fields{"field!": form.String})),
		"cost":        form.Object(prices, form.Fields{"context_over_200k": form.Object(prices)}),
		"limit":       form.Object(form.Fields{"context! input output!": form.Number}),
		"modalities":  form.Object(form.Fields{"input output": media}),
		"status":      form.OneOf("alpha beta deprecated active"),
		"provider":    form.Object(form.Fields{"npm api": form.String}),
		"options":     form.Mapping, "headers": texts, "variants": form.MapOf(form.Object(form.Fields{"disabled": form.Bool})),
		"reasoning_options": form.ListOf(form.Object(form.Fields{"type!": form.OneOf("effort toggle budget_tokens")})),
	})
	skillsForm    = form.Object(form.Fields{"paths urls": form.Strings})
	referenceForm = form.Either(form.String, form.Object(form.Fields{"repository! branch description": form.String, "hidden": form.Bool}),
		form.Object(form.Fields{"path! description": form.String, "hidden": form.Bool}))
)

// SharedFields are the keys that OpenCode and its fork demand the same of.
var SharedFields = form.Fields{
	"$schema shell username": form.String, "snapshot autoshare": form.Bool, "disabled_providers enabled_providers instructions": form.Strings,
	"logLevel": form.OneOf("DEBUG INFO WARN ERROR"), "share": form.OneOf("manual auto disabled"), "layout": form.OneOf("auto stretch"),
	"autoupdate": form.Either(form.Bool, form.OneOf("notify")), "subagent_depth": natural,
	"permission": permissionForm, "tools": switches, "agent mode": form.MapOf(agentForm), "references reference": form.MapOf(referenceForm),
	"mcp":        form.MapOf(serverForm),
	"server":     form.Object(form.Fields{"port": positive, "hostname mdnsDomain": form.String, "mdns": form.Bool, "cors": form.Strings}),
	"command":    form.MapOf(form.Object(form.Fields{"template! description agent model variant": form.String, "subtask": form.Bool})),
	"skills":     skillsForm,
	"watcher":    form.Object(form.Fields{"ignore": form.Strings}),
	"enterprise": form.Object(form.Fields{"url": form.String}),
	"plugin": form.ListOf(form.Either(form.String, form.ListOf(form.Any).Where("a name and its options", func(pair *doc.Node) bool {
		return len(pair.Items()) == 2 && pair.Items()[0].Is(doc.String) && pair.Items()[1].Is(doc.Map)
	}))),
	"formatter": form.Either(form.MapOf(form.Object(form.Fields{"disabled": form.Bool, "command extensions": form.Strings, "environment": texts})), form.Bool),
	"lsp": form.Either(form.MapOf(form.Either(
		form.Object(form.Fields{"command! extensions": form.Strings, "disabled": form.Bool, "env": texts, "initialization": form.Mapping}),
		form.Object(form.Fields{"disabled!": form.Bool.Where("`true`", (*doc.Node).True)}),
	)), form.Bool),
	"provider": form.MapOf(form.Object(form.Fields{
		"api name id npm": form.String, "env whitelist blacklist": form.Strings, "models": form.MapOf(modelForm),
		"options": form.Object(form.Fields{
			"apiKey baseURL enterpriseUrl": form.String, "setCacheKey": form.Bool, "timeout headerTimeout chunkTimeout": form.Either(positive, isFalse),
		}),
	})),
	"tool_output": form.Object(form.Fields{"max_lines max_bytes": positive}),
	"compaction":  form.Object(form.Fields{"auto prune": form.Bool, "tail_turns preserve_recent_tokens reserved": natural}),
	"attachment":  form.Object(form.Fields{"image": form.Object(form.Fields{"auto_resize": form.Bool, "max_width max_height max_base64_bytes": positive})}),
	"experimental": form.Object(form.Fields{
		"disable_paste_summary batch_tool openTelemetry continue_loop_on_deny": form.Bool, "primary_tools": form.Strings, "mcp_timeout": positive,
		"policies": form.ListOf(form.Object(form.Fields{"action!": form.OneOf("provider.use"), "effect!": form.OneOf("allow deny"), "resource!": form.String})),
	}),
}

var configForm = form.Object(SharedFields, form.Fields{
	"small_model default_agent": form.String,
	"model":                     form.Either(form.String, form.Object(form.Fields{"providerID! model! variant": form.String})),
	// It also takes these in the forms of the next major version.
	"mcp":    form.Object(form.Fields{"servers timeout": form.Mapping}).Others(serverForm),
	"skills": form.Either(skillsForm, form.Strings),
})

// MisfitsOf leaves out the values that are filled in before the program checks them.
func MisfitsOf(settings form.Form, root *doc.Node) []form.Misfit {
	return slices.DeleteFunc(settings.Check(root), func(misfit form.Misfit) bool {
		return misfit.Fault == form.WrongValue && has.Any(misfit.Found.Text(), "{env:", "{file:")
	})
}

// laterPermissions finds `permissions`, the key of the next major version, at the top and in each agent.
func laterPermissions(root *doc.Node) (found []*doc.Node) {
	blocks := []*doc.Node{root}
	for key := range strings.FieldsSeq("agent agents mode") {
		blocks = append(blocks, root.Get(key).Members()...)
	}
	for _, block := range blocks {
		if key := block.Get("permissions"); key != nil {
			found = append(found, key)
		}
	}
	return found
}
