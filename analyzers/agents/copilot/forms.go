package copilot

import (
	"math"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// dropped reports a misfit. One is enough for the program to go on without the whole file.
func dropped(misfit form.Misfit) *fact.Problem {
	problem := misfit.Refusal(title)
	problem.Reason = flaw.DroppedForValue.With(title, misfit.Key, misfit.Wants)
	if misfit.Fault == form.UnknownKey {
		problem.Reason = flaw.DroppedForKey.With(title, misfit.Key)
	}
	return problem
}

func booleans(keys string) form.Form { return form.Object(form.Fields{keys: form.Bool}) }

func isFilled(list *doc.Node) bool { return len(list.Items()) > 0 }

func isBareHost(text string) bool {
	hosts, ports := agentconfig.HostSyntax{}.Parse(text)
	return len(hosts) > 0 && ports == nil && (text == "*" || !strings.Contains(strings.TrimPrefix(text, "*."), "*"))
}

func isRule(text string) bool {
	family, argument, hasArgument := strings.Cut(text, "(")
	return has.Field("bash shell powershell read edit write domain mcp customtool", strings.ToLower(family)) &&
		(!hasArgument || len(argument) > 1 && strings.HasSuffix(argument, ")"))
}

// The parts that several files share.
var (
	hostsForm    = form.ListOf(form.Text("host names or addresses, with no URL, port or range", isBareHost))
	rulesForm    = form.ListOf(form.Text("rules such as `Shell(git push)`, `Read(PATH)` or `Domain(HOST)`", isRule))
	pathsForm    = form.Object(form.Fields{"readwritePaths readonlyPaths deniedPaths": form.Strings})
	seatbeltForm = booleans("keychainAccess")
	captureForm  = booleans("identity policyDetail prompts responses toolArguments toolOutput").Closed()
	positiveForm = form.Number.Where("a number above 0", func(value *doc.Node) bool { return strings.Trim(value.Value, "0.") != "" && value.Value[0] != '-' })
	marketsForm  = form.MapOf(form.Object(form.Fields{"source!": form.Either(
		form.Object(form.Fields{"source!": form.OneOf("github"), "repo!": form.String}),
		form.Object(form.Fields{"source!": form.OneOf("git"), "url!": form.String}),
		form.Object(form.Fields{"source!": form.OneOf("directory"), "path!": form.String}),
	)}))
	handlerForm = form.Object(form.Fields{
		"type": form.OneOf("command http prompt"), "command exec bash powershell cwd url prompt": form.String,
		"timeoutSec": positiveForm, "env": form.MapOf(form.String),
	}).Where("hooks that each have a command, a URL or a prompt", func(handler *doc.Node) bool {
		for _, member := range handler.Members() {
			if has.Field(hookDialect.Commands+" url prompt hooks", member.Key) {
				return true
			}
		}
		return false
	})
	hooksForm = form.Object(form.Fields{ownEvents: form.ListOf(handlerForm)})
)

const sandboxSwitchKeys = "enabled allowBypass addCurrentWorkingDirectory sandboxMcpServers sandboxLspServers allowDevToolAccess"

var hookFileForm = form.Object(form.Fields{
	"version":         form.Number.Where("the number 1", func(value *doc.Node) bool { return value.Value == "1" }),
	"disableAllHooks": form.Bool,
	"hooks":           form.Object(form.Fields{ownEvents: form.ListOf(form.Any)}),
})

var repositoryForm = form.Object(form.Fields{
	"disableAllHooks includeCoAuthoredBy respectGitignore": form.Bool,
	"model modelProviderId effortLevel":                    form.String,
	`skillDirectories agentDirectories instructionDirectories hookDirectories companyAnnouncements deniedUrls
		disabledMcpServers disabledSkills`: form.Strings,
	"contextTier":   form.OneOf("default long_context"),
	"mergeStrategy": form.OneOf("rebase merge"), "enabledPlugins": form.MapOf(form.Bool), "extraKnownMarketplaces": marketsForm, "hooks": hooksForm,
})

var userForm = form.Object(form.Fields{
	`askUser autoUpdate bashEnv beep beepOnSchedule compactPaste connectors contextManagementTools continueOnAutoMode copyOnSelect
		disableAllHooks enableAllGithubMcpTools experimental githubMcpInsiders imageGeneration imageGenerationWatermark includeCoAuthoredBy
		inlineImages memory mouse notifications pinnedPrompts remoteExport remoteSessions renderHexColors renderMarkdown respectGitignore
		screenReader scrollbar shellShortcut showReasoning showTimestamps showTipsOnStartup showToolDurations stayInAutopilot
		storeTokenPlaintext stream streamerMode taskbarPresence terminalNotifications terminalProgress updateTerminalTitle`: form.Bool,
	"assistedApprovalInstructions copilotUrl model modelProviderId planModel planModelProviderId proxyKerberosServicePrincipal proxyUrl": form.String,
	`allowedUrls companyAnnouncements deniedUrls disabledHooks disabledMcpServers disabledSkills enabledMcpServers githubMcpTools
		githubMcpToolsets ignoredSkillsLocations powershellFlags skillDirectories`: form.Strings,
	"enabledFeatureFlags enabledPlugins": form.MapOf(form.Bool),

	"autoUpdatesChannel":    form.OneOf("stable prerelease"),
	"banner":                form.OneOf("always once never"),
	"bannerStyle":           form.OneOf("mona classic"),
	"defaultMode":           form.OneOf("interactive plan autopilot"),
	"defaultPermissionMode": form.OneOf("manual assisted allow-all"),
	"editorMode":            form.OneOf("normal vim"),
	"keepAlive":             form.OneOf("on off busy"),
	"logLevel":              form.OneOf("none error warning info debug all default"),
	"mergeStrategy":         form.OneOf("rebase merge"),
	"transcriptView":        form.OneOf("default concise"),
	"worktreeBaseRef":       form.OneOf("head defaultBranch"),
	"worktreePathTemplate": form.Text("a path with `{branch}` or `{branchSlug}`", func(text string) bool {
		return text == "" || has.Any(text, "{branch}", "{branchSlug}")
	}),

	"ahpEnvironment": form.Object(form.Fields{
		"acceptRemoteConnections publishNewSessionsByDefault requireConnectionBinding": form.Bool,
		"name": form.Either(form.String, form.Null), "computeId": form.Text("a UUID", func(text string) bool { return strings.Count(text, "-") == 4 }),
	}),
	"builtInAgents":          booleans("rubberDuck rubberDuckAutoInvoke"),
	"customAgents":           booleans("defaultLocalOnly"),
	"dynamicRetrieval":       booleans("mcp skills"),
	"extensions":             form.Object(form.Fields{"mode": form.OneOf("disabled load_only load_and_augment"), "disabledExtensions": form.Strings}),
	"extraKnownMarketplaces": marketsForm,
	"feature_flags":          form.Object(form.Fields{"enabled": form.Strings}),
	"footer": booleans(`showAgent showAiUsed showBranch showCiStatus showCodeChanges showContextWindow showCustom showDirectory
		showModelEffort showPullRequest showQuota showSandbox showSchedules showUsername showYolo`),
	"hooks": hooksForm,
	"ide":   booleans("autoConnect openDiffOnEdit"),
	"permissions": form.Object(form.Fields{
		"allow ask deny": rulesForm, "defaultMode disableBypassPermissionsMode": form.String, "disableAssistedPermissionsMode": form.Bool,
		"limitTo": form.ListOf(form.Text("rules such as `Domain(HOST)`", func(text string) bool { return isRule(text) && has.AnyPrefix(text, "Domain", "domain") })),
	}),
	"sandbox": form.Object(form.Fields{
		sandboxSwitchKeys: form.Bool, "auth": booleans("git gh"),
		"credentials": form.Object(form.Fields{"envVars!": form.MapOf(form.Object(form.Fields{
			"injectHosts!": hostsForm.Where("named hosts, and at least one", func(list *doc.Node) bool {
				return isFilled(list) && !has.Field(strings.Join(list.Texts(), " "), "*")
			}),
		}).Closed())}).Closed(),
		"userPolicy": form.Object(form.Fields{
			"filesystem": pathsForm, "seatbelt": seatbeltForm, "experimental": form.Object(form.Fields{"seatbelt": seatbeltForm}),
			"network": form.Object(form.Fields{
				"allowOutbound allowLocalNetwork": form.Bool, "allowedHosts blockedHosts": hostsForm,
				"proxy": form.Object(form.Fields{"url username password": form.String}),
			}),
		}),
	}),
	"sidebar":    form.Either(booleans("accentActiveSession coloredHints enabled hoverFocus showCloseButton showHeaderButtons showResumableSessions"), form.Bool),
	"statusLine": form.Object(form.Fields{"command!": form.String, "type": form.OneOf("command"), "padding": form.Number, "refreshInterval": form.Whole(1, 2147483)}),
	"subagents":  form.Object(form.Fields{"maxConcurrency maxDepth": form.Whole(1, 128), "disabledSubagents": form.Strings, "agents": form.MapOf(form.Mapping)}),
	"tabs":       form.Object(form.Fields{"enabled": form.Bool, "hide sort": form.Strings}),
	"telemetry":  form.Object(form.Fields{"captureContent": form.Bool, "capture": captureForm}).Closed(),
	"voice":      form.Object(form.Fields{"enabled": form.Bool, "selectedModel": form.Either(form.String, form.Null)}),
	"workflows": form.Object(form.Fields{
		"logPhaseNames": form.Bool, "maxConcurrentRuns": form.Whole(1, 16),
		"defaultLimits": form.Object(form.Fields{"maxAiCredits timeoutSeconds": positiveForm, "maxConcurrentSubagents maxTotalSubagents": form.Whole(1, math.MaxInt)}),
	}),
})

var managedForm = form.Object(form.Fields{
	"requireBase64ImageAttachments forceRemoteSettingsRefresh":   form.Bool,
	"allowedMcpServers deniedMcpServers strictKnownMarketplaces": form.ListOf(form.Mapping),
	"model": form.String, "autoTier": form.Either(form.Filled, form.Object(form.Fields{"overridable!": form.Filled})), "forceLoginOrgs": form.Strings,
	"enabledPlugins": form.MapOf(form.Bool), "extraKnownMarketplaces": marketsForm, "features": form.MapOf(form.Either(form.Bool, form.String, form.Mapping)),
	"fusionTier": form.Either(form.OneOf("standard high max unmanaged"), form.Object(form.Fields{"overridable!": form.Filled})),
	"vscode":     booleans("temporaryDefaultToLocalHarness"),
	"permissions": form.Object(form.Fields{
		"allow ask deny": rulesForm, "defaultMode disableBypassPermissionsMode": form.String, "disableAssistedPermissionsMode": form.Bool,
	}),
	"policyHelper":            form.Object(form.Fields{"path!": form.Filled, "args": form.Strings, "timeoutMs": form.Whole(1, 30000)}),
	"policyHelperFailureMode": form.OneOf("ignore failClosed"),
	"remoteControl": form.Object(form.Fields{
		"mode!": form.OneOf("enabled disabled requireSSO"), "githubDotComOrganizations githubEnterpriseCloudDomains": form.ListOf(form.Filled).Where("a list that is not empty", isFilled),
	}),
	"sandbox": form.Object(form.Fields{
		sandboxSwitchKeys + " failIfUnavailable": form.Bool, "auth": booleans("git gh"),
		"userPolicy": form.Object(form.Fields{
			"filesystem": pathsForm, "seatbelt": seatbeltForm,
			"network": form.Object(form.Fields{
				"allowOutbound allowLocalNetwork": form.Bool,
				"proxy":                           form.Object(form.Fields{"url!": form.Text("an HTTP URL", func(text string) bool { return has.AnyPrefix(text, "http://", "https://") })}),
			}),
		}),
	}),
	"telemetry": form.Object(form.Fields{
		"enabled captureContent lockCaptureContent": form.Bool, "endpoint protocol serviceName": form.String, "filePath": form.Filled,
		"headers resourceAttributes": form.MapOf(form.String), "capture": captureForm,
		"headersProvider": form.Either(
			form.Object(form.Fields{"path!": form.Filled, "args": form.Strings, "refreshIntervalMs": form.Whole(1, math.MaxInt)}).Closed(),
			form.Bool.Where("`false` or a command", (*doc.Node).False),
		),
	}).Where("an `endpoint` beside its headers", func(telemetry *doc.Node) bool {
		return telemetry.Get("endpoint") != nil || telemetry.Get("headers") == nil
	}),
})
