package claude

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	sandboxProtective = slices.Concat(inSandbox(srt.Protective), agentconfig.Keys("sandbox.filesystem.deny sandbox.filesystem.ask sandbox.network.deny sandbox.network.ask"))

	protective = slices.Concat(modeDisablers[modeBypass], modeDisablers[modeAuto], managedOnly, sandboxProtective, agentconfig.Keys(`permissions.deny permissions.ask
		permissions.blockReadsOutsideWorkingDirectories permissions.blockWritesOutsideWorkingDirectories permissions.denyInsteadOfPrompting
		sandbox.enabled sandbox.failIfUnavailable sandbox.allowUnsandboxedCommands hooks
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
	s.accept()
	for _, key := range retired {
		if value := s.get(key.written); len(value.Items()) > 0 {
			s.Ineffective(value.Origin().WithFix(remedy.WriteAsRulesUnder.With(string(key.meant))),
				flaw.KeyNotInSettings.With(firstChecked, string(key.written)))
		}
	}
	s.NearMisses(s.root, protective, lookalikes...)
	s.reportMisplaced()
	s.reportWrongScope()
}

// reportMisplaced reports each protective key that stands in the wrong mapping.
func (s *settings) reportMisplaced() {
	reported := map[*doc.Node]bool{}
	// A list named deny or ask is most likely meant for `permissions`.
	for _, key := range slices.Concat(agentconfig.Keys("sandbox permissions.deny permissions.ask"), protective) {
		levels := key.Levels()
		name := levels[len(levels)-1]
		if name == "enabled" || name == "files" {
			continue // too common a word to tell what was meant
		}
		for _, container := range append([]agentconfig.Key{""}, containers...) {
			written := agentconfig.Key(strings.TrimPrefix(string(container)+"."+name, "."))
			if value := s.get(written); value.Present() && !reported[value] && written != key && !slices.Contains(protective, written) {
				reported[value] = true
				s.Ineffective(value.Origin().WithFix(remedy.MoveTo.With(string(key))), flaw.KeyReadElsewhere.With(name, string(key)))
			}
		}
	}
}
