package workflow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers/workflow/gitlabci"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A pipelineSource is a value of CI_PIPELINE_SOURCE.
type pipelineSource struct {
	// keyword is its name in `only` and `except`.
	name, keyword string
	gate          fact.Gate
	// at is the rule that lets it in, and isChosen says that the rule singles it out.
	at       fact.Position
	isChosen bool
}

const mergeRequest = "merge_request_event"

var (
	// pipelineSources can bring an outsider's text. A fork's merge request runs with this project's variables only when a member starts it.
	pipelineSources = []pipelineSource{
		{name: "trigger", keyword: "triggers", gate: fact.GateRelayed},
		{name: "api", keyword: "api", gate: fact.GateRelayed},
		{name: "chat", keyword: "chat", gate: fact.GateChecked},
		{name: "web", keyword: "web", gate: fact.GateChecked},
		{name: mergeRequest, keyword: "merge_requests", gate: fact.GateChecked},
	}
	sourceKeywords = words("api chat external external_pull_requests merge_requests pipelines pushes schedules triggers web")
	pushSource     = pipelineSource{name: "push", keyword: "pushes"}
)

// situation is what is known of a pipeline that an outsider caused. Whoever starts one can override the file's variables, so those are unknown.
func (p *pipeline) situation(source pipelineSource) situation {
	return func(name string) outcome {
		isMergeRequest := source.name == mergeRequest
		switch {
		case name == "ci_pipeline_source" && len(p.parents) > 0:
			return known("parent_pipeline")
		case name == "ci_pipeline_source":
			return known(source.name)
		case name == "ci_pipeline_triggered" && len(p.parents) == 0 && source.name != "trigger",
			strings.HasPrefix(name, "ci_merge_request_") && !isMergeRequest,
			(name == "ci_commit_branch" || name == "ci_commit_tag") && isMergeRequest,
			source.name == pushSource.name && isRelayedText(strings.ToUpper(name), true):
			return falsy
		case has.AnyPrefix(name, "ci_merge_request_source_project_id", "ci_merge_request_source_project_path", "ci_merge_request_id", "ci_merge_request_iid"):
			return known(stranger)
		case name == "ci_default_branch":
			return known("main")
		}
		return outcome{}
	}
}

// admitted returns the sources whose pipelines can hold a job.
func (p *pipeline) admitted(job gitlabci.Job) []pipelineSource {
	_, onPush := p.admits(job, pushSource)
	var sources []pipelineSource
	for _, source := range p.sources {
		rule, admits := p.admits(job, source)
		if !admits {
			continue
		}
		if rule != nil {
			source.at = rule.Position()
		}
		if cmp.Or(rule.Get("when"), job.Get("when")).Text() == "manual" {
			source.gate = fact.GateChecked
		}
		source.isChosen = source.isChosen || !onPush
		sources = append(sources, source)
	}
	return sources
}

// admits reports whether a job can run for a source, with the rule that lets it, if any.
func (p *pipeline) admits(job gitlabci.Job, source pipelineSource) (*doc.Node, bool) {
	in, outer := p.situation(source), p.workflow.Get("rules")
	first, passes := p.firstRule(outer, in, "")
	if !passes {
		return nil, false
	}
	if rules := job.Get("rules"); rules.Present() {
		own, passes := p.firstRule(rules, in, job.Get("when").Text())
		return own, passes
	}
	only, except := job.Get("only"), job.Get("except")
	refs := only.Get("refs")
	if !only.Is(doc.Map) {
		refs = only
	}
	if !refs.Present() && !outer.Present() && source.name == mergeRequest {
		return nil, false
	}
	// A branch or tag may be that of any pipeline but a merge request's.
	listed := slices.IndexFunc(refs.OneOrMany(), func(ref *doc.Node) bool {
		name, _, _ := strings.Cut(ref.Text(), "@")
		return name == source.keyword || !slices.Contains(sourceKeywords, name) && source.name != mergeRequest
	})
	tests := only.Get("variables").Items()
	isLeftOut := refs.Present() && listed < 0 || slices.Contains(append(except.Texts(), except.Get("refs").Texts()...), source.keyword) ||
		len(tests) > 0 && !slices.ContainsFunc(tests, func(test *doc.Node) bool { return !p.test(test, in).isFalse() }) ||
		slices.ContainsFunc(except.Get("variables").Items(), func(test *doc.Node) bool { return p.test(test, in).truthy })
	if listed >= 0 {
		first = refs.OneOrMany()[listed]
	}
	return first, !isLeftOut
}

// firstRule returns the first rule that may match and add the job, unless one that must match keeps it out first.
// A rule that waits for a click is passed over for a later one that does not.
func (p *pipeline) firstRule(rules *doc.Node, in situation, when string) (found *doc.Node, passes bool) {
	for _, rule := range rules.Items() {
		result := p.test(rule.Get("if"), in)
		// A rule that lies in another repository may be any.
		isCertain := result.truthy && rule.Present() && rule.Get("changes") == nil && rule.Get("exists") == nil
		switch action := cmp.Or(rule.Get("when").Text(), when); {
		case result.isFalse(), action == "never":
		case action == "manual":
			found = cmp.Or(found, rule)
		default:
			return rule, true
		}
		if isCertain || p.budget.Exhausted() {
			break
		}
	}
	return found, found != nil || !rules.Is(doc.List) || p.budget.Exhausted()
}

func (p *pipeline) test(written *doc.Node, in situation) outcome {
	if !p.charge(cmp.Or(written, p.Root), 4+2*len(written.Text())) {
		return outcome{}
	}
	if !written.Present() {
		return boolean(true)
	}
	return in.evaluate(parseTokens(ruleTokens(written.Text())))
}

var ruleToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\$\{?\w+\}?|"[^"]*"|'[^']*'|/(?:\\.|[^/\\])+/[a-z]*|[=!][=~]|&&|\|\||\w+|\S`)
})

// ruleTokens spells the tokens of a `rules: if` as those of a GitHub expression.
func ruleTokens(text string) []string {
	tokens := ruleToken().FindAllString(text, maxTokens+1)
	for i, token := range tokens {
		switch {
		case len(token) == 1:
		case token[0] == '$':
			tokens[i] = strings.ToLower(strings.Trim(token, "${}"))
		case strings.Contains(token, "${"):
			tokens[i] = computedMember // an input with no value
		case token[0] == '"' || token[0] == '\'':
			tokens[i] = "'" + token[1:len(token)-1]
		case token[0] == '/':
			tokens[i] = "'" + token[:strings.LastIndex(token, "/")+1]
		}
	}
	return tokens
}

// isShut reports whether a job's rules keep it out of every pipeline.
func (p *pipeline) isShut(job gitlabci.Job) bool {
	_, passes := p.firstRule(job.Get("rules"), func(string) outcome { return outcome{} }, job.Get("when").Text())
	return !passes
}
