package claude

import (
	"math"
	"strconv"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// settingsForm has each key for whose sake the program drops a whole file. It mends or passes over
// a slip in any other. Hooks have rules of their own.
var settingsForm = sync.OnceValue(func() form.Form {
	positive, disable := form.Whole(1, math.MaxInt), form.OneOf("disable")
	sources := form.Either(form.ListOf(marketplaceSource()), form.Null)
	option := form.Either(form.String, form.Number, form.Bool, form.Strings)
	clock := form.Matching("a time such as `22:00`", `^([01]?\d|2[0-3]):[0-5]\d$`)
	return form.Object(form.Fields{
		"permissions": form.Object(form.Fields{
			"allow ask deny":        form.ListOf(form.Any),
			"additionalDirectories": form.Strings,
			"defaultMode":           form.OneOf("default manual acceptEdits plan auto dontAsk bypassPermissions"),
			"disableBypassPermissionsMode disableAutoMode": disable,
			`blockReadsOutsideWorkingDirectories blockFileToolReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories
			denyInsteadOfPrompting webFetchAllowRulesSkipAsk`: form.Bool,
		}),
		"sandbox":  sandboxForm(),
		"autoMode": form.Object(form.Fields{"allow soft_deny hard_deny environment": form.Strings, "classifyAllShell": form.Bool}),

		`$schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory awsAuthRefresh awsCredentialExport claudeMd
		customHeadersHelper downloadsMirrorUrl gcpAuthRefresh language minimumVersion model modelCatalogPublicKey modelCatalogUrl
		otelHeadersHelper outputStyle plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper
		requiredMaximumVersion requiredMinimumVersion timeFormat timeZone`: form.String,

		`agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp allowNestedModelAccessUnderForceLogin
		alwaysThinkingEnabled autoCompactEnabled autoDreamEnabled autoMemoryEnabled autoScrollEnabled awaySummaryEnabled
		bashEditDiffEnabled clawdFileProgressEnabled disableAllHooks disableReplyCheck doneMeansMerged emojiCompletionEnabled fastMode
		forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions inputNeededNotifEnabled
		keepAwakeWhileWorking precomputeCompactionEnabled prefersReducedMotion promptSuggestionEnabled respectGitignore
		respondToBashCommands sessionTitleUpdatesEnabled showClearContextOnPlanAccept showMessageTimestamps showThinkingSummaries
		showTurnDuration spinnerTipsEnabled switchModelsOnFlag syntaxHighlightingDisabled terminalProgressBarEnabled
		terminalTitleFromRename todoFeatureEnabled totalTokensReminderAfterUserTurn verbose voiceEnabled
		wheelScrollAccelerationEnabled workflowKeywordTriggerEnabled wslInheritsWindowsSettings`: form.Bool,

		`allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly autoContinueAtUsageLimit autoUploadSessions
		channelsEnabled disableAgentView disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources
		disableLocalMcpServers disableRemoteControl disableSideloadFlags disableSkillShellExecution disableWindowsBashCommandSplit
		disableWorkflows enableAllProjectMcpServers enableArtifact enableWorkflows enforceAvailableModels fastModePerSessionOptIn
		fileCheckpointingEnabled isolatePeerMachines remoteControlAtStartup responseComparisonEnabled skipAutoPermissionPrompt
		skipDangerousModePermissionPrompt skipWebFetchPreflight skipWorkflowUsageWarning syncClaudeAiPlugins syncClaudeAiSkills
		useAutoModeDuringPlan`: form.Either(form.Bool, form.Null),

		`allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel httpHookAllowedEnvVars
		pluginSuggestionMarketplaces`: form.Strings,
		"disabledMcpjsonServers enabledMcpjsonServers": form.Either(form.Strings, form.Matching("a list of strings", `^[\w-]+$`)),

		"disableAutoMode":             form.Either(disable, form.Null),
		"disableDeepLinkRegistration": form.Either(disable, form.Bool, form.Null),
		"feedbackDrafts":              form.Either(form.OneOf("notify quiet off"), form.Null),
		"autoUpdatesChannel":          form.OneOf("latest stable rc"),
		"daemonColdStart":             form.OneOf("transient ask"),
		"defaultShell":                form.OneOf("bash powershell"),
		"defaultView":                 form.OneOf("chat transcript"),
		"managedSourcesBehavior parentSettingsBehavior": form.OneOf("first-wins merge"),
		"totalTokensReminder":                           form.OneOf("off infinite fixed countdown padded-countdown"),
		"tui":                                           form.OneOf("default fullscreen"),
		"workflowSizeGuideline":                         form.OneOf("unrestricted small medium large"),

		"cleanupPeriodDays skillListingMaxDescChars totalTokensReminderBudget": positive,
		"desktopSessionCleanupPeriodDays":                                      form.Whole(0, math.MaxInt),
		"feedbackSurveyRate":                                                   number("a number from 0 to 1", func(n float64) bool { return n >= 0 && n <= 1 }),
		"skillListingBudgetFraction":                                           number("a number above 0, up to 1", func(n float64) bool { return n > 0 && n <= 1 }),

		"env":                   form.Mapping,
		"allowedChannelPlugins": form.ListOf(form.Object(form.Fields{"marketplace! plugin!": form.String})),
		"attribution":           form.Either(form.Object(form.Fields{"commit pr": form.String, "sessionUrl": form.Bool}), form.Bool),
		"breakReminder":         form.Object(form.Fields{"enabled": form.Bool, "intervalMinutes breakThresholdMinutes": positive, "message": form.String}),
		"enabledPlugins":        form.MapOf(form.Either(form.Bool, form.Strings)),
		"fileSuggestion":        commandForm,
		"forceLoginOrgUUID":     form.Either(form.String, form.Strings),
		"modelOverrides":        form.MapOf(form.String),
		"pluginConfigs":         form.MapOf(form.Object(form.Fields{"mcpServers": form.MapOf(form.MapOf(option)), "options": form.MapOf(option)})),
		"quietHours":            form.Object(form.Fields{"enabled": form.Bool, "start end": clock}),
		"remote":                form.Object(form.Fields{"defaultEnvironmentId": form.String}),
		"remoteTools":           form.Object(form.Fields{"allowUnattendedServing allowWithoutSandbox": form.Bool, "chatTools": form.Strings}),
		"skillOverrides":        form.MapOf(form.OneOf("on name-only user-invocable-only off")),
		"spinnerVerbs":          form.Object(form.Fields{"mode!": form.OneOf("append replace"), "verbs!": form.Strings}),
		"sshConfigs":            form.ListOf(form.Object(form.Fields{"id! name! sshHost! sshIdentityFile startDirectory": form.String, "sshPort": form.Whole(0, math.MaxInt)})),
		"statusLine":            form.Object(form.Fields{"type!": form.OneOf("command"), "command!": form.String, "padding": form.Number, "hideVimModeIndicator": form.Bool}),
		"voice":                 form.Object(form.Fields{"enabled autoSubmit": form.Bool, "mode": form.OneOf("hold tap")}),
		"worktree":              form.Object(form.Fields{"symlinkDirectories sparsePaths": form.Strings, "baseRef": form.OneOf("fresh head")}),

		"strictKnownMarketplaces allowedMarketplaces blockedMarketplaces": sources,
	})
})

// sandboxForm leaves out the other lists named allow, ask and deny, in which a slip costs at most its own entry.
func sandboxForm() form.Form {
	variable := form.Matching("a variable's name", `^[A-Za-z_]\w*$`)
	paths := form.Either(form.String, form.Strings.Where("a list that is not empty", func(list *doc.Node) bool { return len(list.Children) > 0 }))
	return form.Object(form.Fields{
		`enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands allowManagedExcludedCommandsOnly
		enableWeakerNestedSandbox enableWeakerNetworkIsolation allowAppleEvents allowNestedUserNamespaces allowNewRepositories`: form.Bool,
		"excludedCommands": form.Strings,
		"ignoreViolations": form.MapOf(form.Strings),
		"ripgrep":          form.Object(form.Fields{"command!": form.String, "args": form.Strings}),
		"windows":          form.Object(form.Fields{"backend": form.OneOf("sandboxuser mxc")}),
		"network": form.Object(form.Fields{
			"allowedDomains deniedDomains allowUnixSockets trustGitOverSsh":                 form.Strings,
			"strictAllowlist allowManagedDomainsOnly allowAllUnixSockets allowLocalBinding": form.Bool,
			"httpProxyPort socksProxyPort":                                                  form.Number,

			"allowLocalPorts": form.ListOf(form.Port),
			"allowMachLookup": form.ListOf(form.Matching("names with `*` only at their end", `^[^*]*\*?$`)),
			"tlsTerminate": form.Object(form.Fields{
				"caCertPath caKeyPath": form.Filled, "excludeDomains": form.Strings, "extraCaCertPaths": form.ListOf(form.Filled), "onlyWhereNeeded": form.Bool,
			}),
		}),
		"filesystem": form.Object(form.Fields{
			"allowWrite denyWrite allowRead denyRead": form.Strings,
			"allowManagedReadPathsOnly disabled":      form.Bool,

			"deny": form.ListOf(form.Either(paths, form.Object(form.Fields{"path!": paths}))),
		}),
		"credentials": form.Object(form.Fields{
			"preset":               form.OneOf("standard none"),
			"allowPlaintextInject": form.Bool,
			"files":                credentialsForm("path!", form.Filled),
			"envVars":              credentialsForm("name!", variable),
			"awsPairs":             form.ListOf(form.Object(form.Fields{"accessKeyIdVar! secretAccessKeyVar! sessionTokenVar": variable})),
			"sigv4":                form.Object(form.Fields{"streaming presigned sigv4a": form.OneOf("deny passthrough")}),
		}),
	})
}

// credentialsForm checks the keys about masking only where an entry masks.
func credentialsForm(key string, named form.Form) form.Form {
	return form.ListOf(form.Either(
		form.Object(form.Fields{
			key: named, "mode!": form.OneOf("deny mask"), "extract": form.Matching("an expression with a group", `\(`),
			"onExtractNoMatch": form.OneOf("warn deny error"), "decode": form.OneOf("jwt"), "maskClaims injectHosts": form.Strings, "maskDuplicates": form.Bool,
		}).Where("entries with `decode` beside any `maskClaims`", func(entry *doc.Node) bool {
			return entry.Get("maskClaims") == nil || entry.Get("decode") != nil
		}),
		form.Object(form.Fields{key: named, "mode!": form.OneOf("deny")}),
	))
}

var commandForm = form.Object(form.Fields{"type!": form.OneOf("command"), "command!": form.String})

const marketplaceKinds = "url github git npm file directory skills-dir hostPattern pathPattern settings"

var marketplaceSource = sync.OnceValue(func() form.Form {
	choices := []form.Form{
		form.Object(form.Fields{"source!": form.OneOf("skills-dir")}),
		form.Object(form.Fields{"source!": form.OneOf("url"), "url!": address(), "headersHelper": form.String}),
	}
	for _, each := range [][2]string{
		{"github", "repo! ref path"}, {"git", "url! ref path"}, {"npm", "package! version registry"},
		{"file directory", "path!"}, {"hostPattern", "hostPattern!"}, {"pathPattern", "pathPattern!"}, {"settings", "name!"},
	} {
		choices = append(choices, form.Object(form.Fields{"source!": form.OneOf(each[0]), each[1]: form.String}))
	}
	return form.Either(choices...)
})

// handlerForms has each type of hook.
var handlerForms = sync.OnceValue(func() map[string]form.Form {
	onFailure := form.OneOf("continue block")
	forms := map[string]form.Form{}
	for kind, fields := range map[string]form.Fields{
		"command":  {"command!": form.String, "args": form.Strings, "shell": form.OneOf("bash powershell"), "async asyncRewake": form.Bool, "onFailure": onFailure},
		"prompt":   {"prompt! model": form.String, "continueOnBlock": form.Bool},
		"agent":    {"prompt! model": form.String},
		"http":     {"url!": address(), "headers": form.MapOf(form.String), "allowedEnvVars": form.Strings, "onFailure": onFailure},
		"mcp_tool": {"server! tool!": form.String, "input": form.Mapping},
	} {
		fields["if statusMessage"], fields["once"] = form.String, form.Bool
		fields["timeout"] = number("a number above 0", func(n float64) bool { return n > 0 })
		forms[kind] = form.Object(fields)
	}
	return forms
})

func address() form.Form { return form.Matching("a URL", `^\s*[A-Za-z][\w+.-]*:`) }

func number(wants string, fits func(float64) bool) form.Form {
	return form.Number.Where(wants, func(value *doc.Node) bool {
		parsed, err := strconv.ParseFloat(value.Value, 64)
		return err == nil && fits(parsed)
	})
}
