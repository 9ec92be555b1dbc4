package claude

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var shapes = agentconfig.Shapes{
	agentconfig.Mapping: "permissions sandbox hooks env statusLine fileSuggestion enabledPlugins extraKnownMarketplaces autoMode",
	agentconfig.List:    "permissions.allow permissions.ask permissions.deny",
	agentconfig.Strings: "permissions.additionalDirectories sandbox.excludedCommands enabledMcpjsonServers disabledMcpjsonServers",
	agentconfig.String:  "permissions.defaultMode apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper model",
	agentconfig.Number:  "cleanupPeriodDays",
	agentconfig.Boolean: `sandbox.enabled sandbox.failIfUnavailable sandbox.autoAllowBashIfSandboxed sandbox.allowUnsandboxedCommands
		enableAllProjectMcpServers disableAllHooks includeCoAuthoredBy`,
}

var (
	// disablers take the word "disable" where one would expect true.
	disablers = slices.Concat(modeDisablers[modeBypass], modeDisablers[modeAuto])

	protective = slices.Concat(disablers, managedOnly, inSandbox(srt.Protective), agentconfig.Keys(`permissions.deny permissions.ask
		permissions.blockReadsOutsideWorkingDirectories sandbox.enabled sandbox.failIfUnavailable sandbox.allowUnsandboxedCommands hooks
		allowedMcpServers deniedMcpServers disabledMcpjsonServers allowedHttpHookUrls disableSkillShellExecution`))
	// lookalikes are real keys within a slip of a protective one.
	lookalikes = agentconfig.Keys("enabledMcpjsonServers")
	// containers are the mappings among which keys get misplaced.
	containers = agentconfig.Keys("permissions sandbox sandbox.network sandbox.filesystem")

	// retired maps what people write, from old releases or from flags, to the key that does the job.
	retired = []struct{ written, meant agentconfig.Key }{
		{"ignorePatterns", "permissions.deny"},
		{"disallowedTools", "permissions.deny"},
		{"deniedTools", "permissions.deny"},
		{"permissions.disallowedTools", "permissions.deny"},
	}
)

func inSandbox(keys []agentconfig.Key) []agentconfig.Key {
	nested := make([]agentconfig.Key, len(keys))
	for i, key := range keys {
		nested[i] = "sandbox." + key
	}
	return nested
}

// validate reports values that the program rejects, and protections that it passes over.
func (s *settings) validate() {
	wrongType, unknownMode := flaw.WrongTypeLosesFile, flaw.UnknownModeLosesFile
	if s.scope() == fact.ScopeManaged {
		wrongType, unknownMode = flaw.WrongTypeLosesKey, flaw.UnknownModeLosesKey
	}
	mismatches := slices.Concat(shapes.Check(s.root), srt.Shapes.Check(s.get("sandbox")), hookMismatches(s.get("hooks")))
	for _, mismatch := range mismatches {
		s.reject(mismatch.Problem(wrongType))
	}
	if mode := s.get(keyMode); mode.Is(doc.String) && !slices.Contains(modes, mode.Text()) {
		s.reject(&fact.Problem{
			Origin: mode.Origin().WithFix(remedy.UseOneOfFour.With("default", "acceptEdits", "plan", "dontAsk")), Kind: fact.Rejected,
			Reason: unknownMode.With(mode.Text()),
		})
	}
	for _, key := range disablers {
		if value := s.get(key); value.Present() && value.Text() != "disable" && !value.False() {
			s.Ineffective(value.Origin().WithFix(remedy.Write.With(`"`+value.Key+`": "disable"`)),
				flaw.NotDisableString.With(value.Key))
		}
	}
	for _, key := range retired {
		if value := s.get(key.written); len(value.Items()) > 0 {
			s.Ineffective(value.Origin().WithFix(remedy.WriteAsRulesUnder.With(string(key.meant))),
				flaw.KeyNotInSettings.With(checkedVersion, string(key.written)))
		}
	}
	s.NearMisses(s.root, protective, lookalikes...)
	s.reportMisplaced()
	s.reportWrongScope()
}

func (s *settings) reject(problem *fact.Problem) {
	problem.Peripheral = s.byContent
	s.rejected = s.rejected || s.scope() != fact.ScopeManaged
	s.Subject.Add(problem)
}

// reportMisplaced reports each protective key that stands in the wrong mapping.
func (s *settings) reportMisplaced() {
	for _, key := range append(slices.Clone(protective), "sandbox") {
		levels := key.Levels()
		name := levels[len(levels)-1]
		if name == "enabled" || name == "files" {
			continue // too common a word to tell what was meant
		}
		for _, container := range append([]agentconfig.Key{""}, containers...) {
			written := agentconfig.Key(strings.TrimPrefix(string(container)+"."+name, "."))
			if value := s.get(written); value.Present() && written != key && !slices.Contains(protective, written) {
				s.Ineffective(value.Origin().WithFix(remedy.MoveTo.With(string(key))), flaw.KeyReadElsewhere.With(name, string(key)))
			}
		}
	}
}
