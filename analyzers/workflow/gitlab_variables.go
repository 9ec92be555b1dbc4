package workflow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

var (
	variableUse = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\$|\$\{([A-Za-z_]\w*)\}?|\$([A-Za-z_]\w*)`) })
	// variableSet matches a script's own variable, or one that it keeps from a command.
	variableSet = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(\w+)=["']?(?:\$\{?(\w+))?|\bread +(?:-r +)?(\w+)|(?:\bunset| -u)[ =]+(\w+(?: +[A-Z]\w+)*)`)
	})
)

func variablesIn(text string) (names []string) {
	for _, use := range variableUse().FindAllStringSubmatch(text, -1) {
		if name := use[1] + use[2]; name != "" {
			names = append(names, name)
		}
	}
	return distinct.Of(names)
}

// An environment holds the variables of a job by name, and expands them as the runner does.
type environment struct {
	*pipelineJob
	written  map[string]*doc.Node
	resolved map[string]value
	// names are in the order written.
	names []string
}

func (j *pipelineJob) environmentOf(variables []*doc.Node) environment {
	e := environment{pipelineJob: j, written: map[string]*doc.Node{}, resolved: map[string]value{}}
	for _, variable := range variables {
		if e.written[variable.Key] == nil {
			e.names = append(e.names, variable.Key)
		}
		e.written[variable.Key] = variable
	}
	return e
}

// hasValue reports whether the file gives a variable a value that it is not there to have replaced.
func (j *pipelineJob) hasValue(name string) bool {
	written := j.env.written[name]
	return written.Text() != "" && written.Text() != "$"+name && !strings.HasPrefix(name, "AI_FLOW_") || written.Get("options") != nil
}

func (e environment) value(name string) value {
	if resolved, isKnown := e.resolved[name]; isKnown {
		return resolved
	}
	e.resolved[name] = e.outer(name)
	written := e.written[name]
	if written == nil || isRelayedText(name, true) && !e.hasValue(name) {
		return e.resolved[name]
	}
	resolved := value{node: cmp.Or(written.Get("value"), written)}
	if resolved.text = resolved.node.Text(); !written.Get("expand").False() {
		resolved.text = variableUse().ReplaceAllStringFunc(resolved.text, func(use string) string {
			if use == "$$" {
				return "$"
			}
			part := e.value(strings.Trim(use, "${}"))
			if !e.charge(written, 1+len(part.text)/8+referenceWork(part.references)) {
				part = value{text: placeholder(""), unknown: true}
			}
			resolved.unknown, resolved.references = resolved.unknown || part.unknown, append(resolved.references, part.references...)
			if strings.HasPrefix(use, "${") && !strings.HasSuffix(use, "}") {
				return use // "${NAME:-fallback}" is left for the shell.
			}
			return part.text
		})
	}
	resolved.references = distinct.Of(resolved.references)
	e.resolved[name] = resolved
	return resolved
}

// outer is a variable that the file does not define: GitLab's own, or one of the project's settings.
func (e environment) outer(name string) value {
	if name == "CI_PROJECT_DIR" {
		return value{text: string(fact.HostPath(".", e.root))}
	}
	outer := value{text: "${" + name + "}", unknown: true}
	// What GitLab gives a job ends with it.
	isTransient := has.AnyPrefix(name, "CI_JOB_", "CI_REGISTRY", "CI_DEPENDENCY_PROXY_", "CI_REPOSITORY_", "CI_BUILD_", "CI_RUNNER_", "AI_FLOW_") || e.Get("id_tokens", name) != nil
	if !isTransient && (secret.IsCredentialName(name) || knowledge.IsModelKey(name) || !strings.HasPrefix(name, "CI_")) {
		outer.references = []string{"secrets." + name}
	}
	return outer
}

// stateVariables states what the agent is handed. A job gets every variable of its project, so each that any of its lines names is among them.
func (j *pipelineJob) stateVariables() {
	own, withheld := j.setByScript()
	for _, name := range j.env.names {
		given := j.env.value(name)
		if !secret.IsCredentialName(name) {
			// The project's settings hold plain values too.
			given.references = slices.DeleteFunc(slices.Clone(given.references), func(from string) bool { return !isStoredSecret(from) })
		}
		for _, from := range given.references {
			own[strings.TrimPrefix(from, "secrets.")] = true
		}
		if own[name] = true; !withheld[name] && given.node != nil && (name != "DOCKER_HOST" || j.daemon() == nil) {
			j.stateVariable(name, given)
		}
	}
	for _, stored := range j.Get("secrets").Members() {
		if own[stored.Key] = true; !withheld[stored.Key] {
			j.subject.Add(&fact.Variable{Origin: fact.StatedAt(stored.Position()), Name: stored.Key, Supply: fact.FromStore})
		}
	}
	for _, line := range slices.Concat(j.lines, j.ruleTests()) {
		source := j.ctx.Sources.Text(line.Text(), line.At)
		for _, use := range variableUse().FindAllStringIndex(source.Text, -1) {
			name := strings.Trim(source.Text[use[0]:use[1]], "${}")
			if !own[name] && !withheld[name] && j.env.outer(name).refersTo(isStoredSecret) {
				own[name] = true
				j.subject.Add(&fact.Variable{Origin: fact.StatedAt(source.Span(use[0], use[1])).WithFix(remedy.ScopeVariable), Name: name, Supply: fact.FromStore})
			}
		}
	}
}

func isStoredSecret(reference string) bool {
	name := strings.TrimPrefix(reference, "secrets.")
	return secret.IsCredentialName(name) || knowledge.IsModelKey(name)
}

// setByScript returns the variables that the scripts make themselves, and those that they take away before the agent starts.
func (j *pipelineJob) setByScript() (own, withheld map[string]bool) {
	own, withheld = map[string]bool{}, map[string]bool{}
	last := 0
	for i, line := range j.lines {
		if slices.ContainsFunc(j.starts, func(start *fact.AgentUse) bool { return holds(line.At, start.At) }) {
			last = i
		}
	}
	for i, line := range j.lines {
		for _, set := range variableSet().FindAllStringSubmatch(line.Text(), -1) {
			own[set[1]+set[3]] = own[set[1]+set[3]] || set[1] != set[2] || set[3] != ""
			for _, name := range words(set[4]) {
				withheld[name] = withheld[name] || i <= last
			}
		}
	}
	return own, withheld
}

func holds(outer, inner fact.Position) bool {
	return outer.Path == inner.Path && outer.Line <= inner.Line && inner.Line <= max(outer.Line, outer.EndLine)
}

func (j *pipelineJob) ruleTests() (tests []*doc.Node) {
	for _, rule := range j.Get("rules").Items() {
		if test := rule.Get("if"); test.Present() {
			tests = append(tests, test)
		}
	}
	return tests
}

// stateTokens states what GitLab mints for the job, and the model's key, which the project's settings must hold if the file does not.
func (j *pipelineJob) stateTokens() {
	own := token("CI_JOB_TOKEN", fact.DefaultedAt(j.Position()), words("contents.read"))
	key := token("the model's key", own.Origin, words("model.read"))
	own.Variable, key.Variable, key.Purpose, key.Lifetime = own.Name, "", fact.ModelInference, fact.Lifetime{}
	j.subject.Add(own, key)
	for _, minted := range j.Get("id_tokens").Members() {
		identity := token(minted.Key, fact.StatedAt(minted.Position()), words(fact.MintIdentity))
		identity.Variable = minted.Key
		j.subject.Add(identity)
	}
}
