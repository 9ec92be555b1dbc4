package workflow

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const runToken = "GITHUB_TOKEN"

// usualWrites stand for a token whose rights are set outside the workflow.
var usualWrites = words("contents.write issues.write pull-requests.write")

// token is authority over the workflow's own repository that ends with the run.
func token(name string, origin fact.Origin, actions []string) *fact.Credential {
	made := &fact.Credential{
		Origin: origin, Name: name, Purpose: fact.SourceControlRead, Store: fact.InPlatform, Delivery: fact.AsVariable, Variable: runToken,
		Lifetime: fact.Lifetime{Ends: fact.WithRun}, Resources: []string{"this repository"}, Actions: append([]string{}, actions...),
	}
	if made.MayWrite() {
		made.Purpose = fact.SourceControlMutation
	}
	return made
}

func (j *job) stateToken() {
	origin := j.permissions.Origin()
	var actions []string
	switch {
	case !j.permissions.Present():
		origin, actions = fact.DefaultedAt(j.node.Position()), usualWrites
	case j.permissions.Text() == "write-all":
		actions = words("*")
	case j.permissions.Text() == "read-all":
		actions = words("*.read")
	}
	for _, granted := range j.permissions.Members() {
		actions = withAction(actions, granted.Key, granted.Text())
	}
	j.subject.Add(token(runToken, origin.WithFix(remedy.NarrowJobPermissions), actions))
}

func withAction(actions []string, scope, level string) []string {
	// The scope for Copilot pays for calls of the model, and changes nothing.
	if level = strings.ToLower(level); level != "read" && level != "write" || scope == "copilot-requests" {
		return actions
	}
	return append(actions, strings.ToLower(scope)+"."+level)
}

// stateVariables states what the agent of a step is handed, by the step and by those before it.
func (j *job) stateVariables(s *step) {
	last := map[string]int{}
	for i, each := range s.env {
		last[each.name] = i
	}
	for i, each := range s.env {
		if last[each.name] == i {
			j.stateVariable(each.name, each.value)
		}
	}
	for _, before := range j.logins {
		name, _ := before.uses()
		j.stateKeys(before, lastingLogins[name])
	}
	j.logins = nil
	j.stateSecrets("", s.script)
	if s.action != nil {
		j.stateKeys(s, s.action.Keys)
		for _, name := range slices.Concat(s.action.Prompts, s.action.Configuration) {
			j.stateSecrets("", s.input(name))
		}
	}
}

// lastingLogins are actions that leave a credential behind for every later step.
var lastingLogins = map[string][]agentconfig.ActionKey{
	"actions/checkout":                      {{Input: "token", Variable: "CHECKOUT_TOKEN"}, {Input: "ssh-key", Variable: "CHECKOUT_SSH_KEY"}},
	"aws-actions/configure-aws-credentials": {{Input: "aws-secret-access-key", Variable: "AWS_SECRET_ACCESS_KEY"}},
	"azure/login":                           {{Input: "creds", Variable: "AZURE_CREDENTIALS"}},
	"google-github-actions/auth":            {{Input: "credentials_json", Variable: "GOOGLE_CREDENTIALS"}},
	"webfactory/ssh-agent":                  {{Input: "ssh-private-key", Variable: "SSH_PRIVATE_KEY"}},
}

// noteCredentials remembers what a step leaves for those after it.
func (j *job) noteCredentials(s *step) {
	name, _ := s.uses()
	if lastingLogins[name] != nil && !strings.EqualFold(s.input("persist-credentials").text, "false") {
		j.logins = append(j.logins, s)
	}
	if slices.Contains(tokenMinters, name) {
		j.minters["steps."+strings.ToLower(s.node.Get("id").Text())+".outputs.token"] = s
	}
}

func (j *job) stateKeys(s *step, keys []agentconfig.ActionKey) {
	for _, each := range keys {
		if given := s.input(each.Input); given.isSet() {
			j.stateVariable(each.Variable, given)
		}
	}
}

var tokenMinters = words("actions/create-github-app-token tibdex/github-app-token peter-murray/workflow-application-token-action")

// stateAppToken states the token of a GitHub App, if a reference is to the output of a step that mints one.
func (l *ledger) stateAppToken(reference string) {
	s := l.minters[reference]
	if s == nil || !l.isNew(s.node.At, "token") {
		return
	}
	var actions []string
	for _, input := range s.inputs {
		if scope, isPermission := strings.CutPrefix(input.name, "permission-"); isPermission {
			actions = withAction(actions, scope, input.text)
		}
	}
	if actions == nil {
		actions = usualWrites
	}
	l.subject.Add(token("GitHub App token", s.origin().WithFix(remedy.NarrowAppToken), actions))
}
