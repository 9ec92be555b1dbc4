package fix

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// givenEdits are those that the analyzer worked out, within the finding's own span.
func givenEdits(s *site) (edits []patch.Edit) {
	if s.found.Cause.Fix == nil || len(s.found.Cause.Fix.Edits) != 1 {
		return nil
	}
	edit := s.found.Cause.Fix.Edits[0]
	if edit.At.Start() == s.found.Location.Start() {
		return s.file.Replace(s.span, edit.Old, edit.New)
	}
	if edit.Old != s.place.Value() {
		return nil
	}
	return s.place.SetValue(edit.New)
}

// followAdvice carries out a remedy whose values spell a setting, an option or a value.
func followAdvice(s *site) []patch.Edit {
	values := s.advice().Values
	switch {
	case s.advises(remedy.ReplaceHostPath) && s.place.Key() == "hostPath":
		return s.place.ReplaceMember("emptyDir", "{}")
	case len(values) == 0:
		return nil
	case s.advises(remedy.Rename):
		return s.file.Replace(s.span, s.place.Key(), values[0])
	case s.advises(remedy.SetUnder, remedy.SetIn) && len(values) == 2:
		return s.set(strings.Split(strings.Trim(values[1], "[]"), "."), values[0])
	case s.advises(remedy.Set, remedy.SetWith, remedy.SetEither, remedy.SetInPodSpec, remedy.SetOnUnixRunner, remedy.CloseOrProxyNetwork, remedy.AskOrSandboxCommand):
		return s.set(nil, values[0])
	case s.found.Cause.State != fact.Stated:
		return nil
	case s.advises(remedy.RemoveFlagAndUse, remedy.Use) && strings.HasPrefix(values[0], "-"):
		return s.place.ReplaceOption(strings.Fields(values[0]))
	case s.advises(remedy.Write, remedy.WriteAs) && s.place.Key() != "" && strings.Contains(values[0], s.place.Key()):
		return s.set(nil, values[0])
	case s.advises(remedy.Write, remedy.WriteAs, remedy.SetItTo, remedy.MakeIt, remedy.UseSandboxMode, remedy.UseApprovalPolicy):
		return s.place.SetValue(values[0])
	}
	return nil
}

// set makes a setting such as `a = 1` or `"a": {"b": true}` hold, under some keys.
func (s *site) set(keys []string, setting string) []patch.Edit {
	for literal := "{" + setting + "}"; ; {
		inner := strings.TrimSuffix(strings.TrimPrefix(literal, "{"), "}")
		sign := strings.IndexAny(inner, ":=")
		if sign < 0 || strings.Contains(inner, ",") {
			return nil
		}
		keys, literal = append(keys, strings.Trim(inner[:sign], `" `)), strings.TrimSpace(inner[sign+1:])
		if !strings.HasPrefix(literal, "{") {
			setting = literal
			break
		}
	}
	// The place is the setting itself, or the nearest key on the way to it.
	if reached := slices.Index(keys, s.place.Key()); reached >= 0 {
		return s.place.Set(keys[reached+1:], setting)
	}
	if s.found.Cause.State == fact.Defaulted || s.place.Key() == "" {
		return s.place.Set(keys, setting)
	}
	return nil
}

// remove takes away the setting, but never what a workload is made of, from which a finding may only follow.
func remove(s *site) []patch.Edit {
	place := s.place
	if server := s.server(); server != nil {
		return server.Remove()
	}
	if state := s.found.Cause.State; state == fact.Defaulted || state == fact.Implied && !s.advisesRemoval() || s.mayHoldAgent() {
		return nil
	}
	// A Feature that only loosens a profile is a toolchain, which the agent works with.
	if s.advises(remedy.RemoveFeature) && s.found.Severity < finding.High {
		return nil
	}
	// A chart's template still asks for a value that is taken out of its values.
	if place.Key() != "" && strings.HasPrefix(path.Base(s.file.Path), "values") {
		if place.Value() != "true" {
			return nil
		}
		return place.SetValue("false")
	}
	if item := place.Item(); item != nil && has.Field("name source src type value valueFrom path", place.Key()) {
		return item.Remove()
	}
	if has.Field("image build dockerfile command entrypoint args run script uses source env environment volumes mounts", place.Key()) ||
		place.IsSection() && !s.advises(remedy.RemoveFeature) && !strings.HasPrefix(place.Key(), "/") {
		return nil
	}
	return place.Remove()
}

func removeIfAdvised(s *site) []patch.Edit {
	if !s.advisesRemoval() && !s.advises(remedy.ListStartingAccounts, remedy.KeepUnsteerableAccounts, remedy.LeaveVariableToUser) {
		return nil
	}
	return remove(s)
}

// removeRule removes an agent's allow rule, which may share its text with others.
func removeRule(s *site) []patch.Edit {
	tool := "Bash"
	if s.found.Rule.Group() == "egress" {
		tool = "WebFetch"
	}
	bare := func(pattern string) string { return strings.TrimRight(pattern, " :*") }
	edits, isList := s.place.RemoveListed(func(entry string) bool {
		pattern, isOfTool := strings.CutPrefix(entry, tool)
		return isOfTool && bare(strings.TrimPrefix(strings.Trim(pattern, "()"), "domain:")) == bare(s.found.Value)
	})
	if isList {
		return edits
	}
	if edits = givenEdits(s); edits != nil {
		return edits
	}
	// A variable holds the list, whose other rules must stay.
	if written := s.file.Text[s.span.Start:s.span.End]; !strings.Contains(written, tool) && (strings.Contains(written, "${{") || s.place.Flag() != "" && strings.Contains(written, "$")) {
		return nil
	}
	return remove(s)
}

func removePathRule(s *site) []patch.Edit {
	if _, isRule := factOf(s.found).(*fact.PathRule); !isRule {
		return nil
	}
	return removeRule(s)
}

// leaveHostNetwork leaves a container on its engine's default network, where it still reaches its model.
func leaveHostNetwork(s *site) []patch.Edit {
	if !has.Field("--network --net", s.place.Flag()) && !has.Field("network_mode hostNetwork NetworkMode", s.place.Key()) {
		return nil
	}
	return remove(s)
}

// server returns the MCP server whose arguments open a boundary, or nil.
func (s *site) server() *patch.Place {
	if s.place == nil || s.found.Severity < finding.High {
		return nil
	}
	keys := s.place.Keys()
	if len(keys) != 3 || keys[2] != "args" || !has.Field("mcpServers servers context_servers", keys[0]) || s.found.Rule == "identity/secret-literal" {
		return nil
	}
	return s.place.Root().Get(keys[0]).Get(keys[1])
}

// removeStartHook spares every hook that could be a guard.
func removeStartHook(s *site) []patch.Edit {
	// The quote before a command that starts with the download belongs to the member.
	handler := s.file.Place(patch.Span{Start: max(s.span.Start-1, 0), End: s.span.End})
	if handler == nil || handler.Key() != "command" || !slices.Contains(handler.Keys(), "SessionStart") || handler.Item() == nil || has.Any(handler.Value(), "&&", ";", "\n") {
		return nil
	}
	return handler.Item().Remove()
}

func deleteHidden(s *site) []patch.Edit {
	if s.advises(remedy.DeleteInvisible) && s.isInvisible() {
		return s.file.Cut(s.span)
	}
	start, length := strings.LastIndex(s.file.Text[:s.span.End], "<!--"), strings.Index(s.file.Text[s.span.Start:], "-->")
	if !s.advises(remedy.DeleteComment) || start < 0 || length < 0 || start < s.span.Start && strings.Contains(s.file.Text[start:s.span.Start], "-->") {
		return nil
	}
	return s.file.Cut(patch.Span{Start: start, End: s.span.Start + length + len("-->")})
}

// requireMember gates a GitHub job that has no condition yet, in a workflow that one event starts.
func requireMember(s *site) []patch.Edit {
	author := map[string]string{"issues": "issue", "issue_comment": "comment", "pull_request_review_comment": "comment", "pull_request_target": "pull_request"}[s.place.Key()]
	jobs := s.place.Root().Get("jobs")
	if !s.advises(remedy.RequireMaintainer) || author == "" || jobs == nil || jobs.Get(s.found.About.Name) == nil || jobs.Get(s.found.About.Name).Get("if") != nil {
		return nil
	}
	return jobs.Set([]string{s.found.About.Name, "if"},
		"github.event_name != '"+s.place.Key()+`' || contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), github.event.`+author+".author_association)")
}

// secretName returns the variable that a literal secret is the whole value of, or "".
func (s *site) secretName() string {
	name, keys := s.place.Key(), s.place.Keys()
	if name == "" {
		name, _, _ = strings.Cut(s.place.Value(), "=")
	} else if len(keys) < 2 || !has.Field("env environment containerEnv remoteEnv", keys[len(keys)-2]) {
		return ""
	}
	if found, isSecret := factOf(s.found).(*fact.Secret); !isSecret || found.Name != name {
		return ""
	}
	return name
}

// referToSecret takes the value from the environment instead, in the files that can say so.
func referToSecret(s *site) []patch.Edit {
	name, keys := s.secretName(), s.place.Keys()
	reference := "${" + name + "}"
	switch {
	case name == "":
		return nil
	case len(keys) > 0 && has.Field("containerEnv remoteEnv", keys[0]):
		reference = "${localEnv:" + name + "}"
	case len(keys) > 0 && keys[0] == "services", strings.HasSuffix(s.file.Path, ".mcp.json"):
	default:
		return nil
	}
	if s.place.Key() == "" {
		reference = name + "=" + reference
	}
	return s.place.SetValue(reference)
}

func removeSecret(s *site) []patch.Edit {
	if s.secretName() == "" && !slices.Contains(s.place.Keys(), "allow") {
		return nil
	}
	return s.place.Remove()
}
