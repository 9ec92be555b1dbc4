package gemini

import (
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Gemini CLI only warns of a value of the wrong type, and goes on to use it. These tables say what comes of that.
var (
	switches = agentconfig.Keys(`tools.sandbox.enabled tools.sandbox.networkAccess tools.sandboxNetworkAccess security.toolSandboxing
		security.disableYoloMode security.folderTrust.enabled security.environmentVariableRedaction.enabled hooksConfig.enabled
		telemetry.enabled telemetry.logPrompts mcp.autoAllowInHeadless`)

	// Unset is what JavaScript takes for no value.
	Unset = form.Either(form.Null, form.Bool.Where("", (*doc.Node).False), form.Whole(0, 0))
	// Texts is a list of strings, where a lone string does no harm.
	Texts = form.Either(form.Strings, form.String, Unset)

	anyList = form.Either(form.ListOf(form.Any), form.String, Unset)
	text    = form.Either(form.String, Unset)
	// `yolo` is discarded, not refused.
	mode = form.Text("`default`, `auto_edit` or `plan`", func(text string) bool { return has.Field("default auto_edit plan yolo", text) })
	// startsWith takes the settings with which the program starts.
	startsWith = form.Object(form.Fields{
		"policyPaths adminPolicyPaths": Texts,
		"general":                      Section(form.Fields{"defaultApprovalMode": form.Either(mode, Unset)}),
		"tools": Section(form.Fields{
			"allowed": Texts, "exclude confirmationRequired": anyList,
			"sandbox": Section(form.Fields{"allowedPaths": form.Either(form.ListOf(form.Any), form.String, form.Null)}),
			"core":    form.Either(form.Strings, Unset), "discoveryCommand": text,
		}),
		"mcp": Section(form.Fields{"allowed excluded": anyList}),
		"context": Section(form.Fields{
			"fileName includeDirectories": Texts, "fileFiltering": Section(form.Fields{"customIgnoreFilePaths": form.Either(form.Strings, form.String)}),
		}),
		"experimental": Section(form.Fields{"extensionRegistryURI": text}),
		"telemetry": Section(form.Fields{
			"target": form.OneOf("local gcp"), "otlpProtocol": form.OneOf("grpc http"), "otlpHeaders": form.MapOf(form.String),
		}),
	})
	// spelledOut are the lists that take a lone string letter by letter.
	spelledOut = agentconfig.Keys("tools.exclude tools.confirmationRequired mcp.excluded")
)

// Section is a mapping of settings. Any other value in its place is passed over.
func Section(fields form.Fields) form.Form {
	return form.Either(form.Object(fields), form.Null, form.Bool, form.Number, form.String, form.ListOf(form.Any))
}

// ReportRefusals reports the values with which a program does not start. One that comes from a variable is not known.
func ReportRefusals(layer agentconfig.Layer, program string, startsWith form.Form, root *doc.Node) {
	for _, misfit := range startsWith.Check(root) {
		// A workflow's expression stands as null.
		if !strings.Contains(misfit.Found.Text(), "$") && (misfit.Found.Present() || layer.Subject.Kind == fact.KindAgent) {
			layer.Subject.Add(misfit.Refusal(program))
		}
	}
}

// ReportLoneStrings reports a string in the place of a list that protects.
func ReportLoneStrings(layer agentconfig.Layer, root *doc.Node, lists []agentconfig.Key) {
	for _, key := range lists {
		if value := layer.Get(root, key); value.Is(doc.String) && value.Text() != "" {
			layer.Ineffective(value.Origin().WithFix(remedy.ChangeType.With(string(key), "a list of strings")), flaw.StringForList.With(string(key)))
		}
	}
}

// MakeBoolean turns a value into the `true` or `false` that JavaScript takes it for, so "no" is true.
func MakeBoolean(value *doc.Node) {
	if !value.Present() || value.Is(doc.Bool) || strings.Contains(value.Text(), "$") {
		return
	}
	number, err := strconv.ParseFloat(value.Text(), 64)
	isFalse := value.Is(doc.String) && value.Text() == "" || value.Is(doc.Number) && err == nil && number == 0
	value.Kind, value.Value, value.Children = doc.Bool, strconv.FormatBool(!isFalse), nil
}

func checkValues(layer agentconfig.Layer, root *doc.Node) {
	ReportRefusals(layer, title, startsWith, root)
	ReportLoneStrings(layer, root, spelledOut)
	var values []*doc.Node
	for _, key := range switches {
		values = append(values, layer.Get(root, key))
	}
	for _, server := range root.Get("mcpServers").Members() {
		values = append(values, server.Get("trust"))
	}
	for _, value := range values {
		if !strings.EqualFold(value.Text(), "false") {
			MakeBoolean(value)
		}
	}
}
