package gitlabci

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

var (
	globalKeywords = strings.Fields("default include stages variables workflow image services cache before_script after_script spec")
	// inherited are the keywords of `default` that bear on an agent.
	inherited = strings.Fields("before_script after_script image services id_tokens tags timeout hooks")
)

// A Job is one job or template, with all that it inherits.
type Job struct {
	*doc.Node
	// Variables are the pipeline's that it inherits, followed by its own.
	Variables []*doc.Node
	// Missing are the templates that it names and that no file here defines.
	Missing []*doc.Node
}

// IsTemplate reports whether the job only runs where another extends it.
func (j Job) IsTemplate() bool { return strings.HasPrefix(j.Key, ".") }

// Jobs yields the jobs, and then the templates.
func (p *Pipeline) Jobs() iter.Seq[Job] {
	return func(yield func(Job) bool) {
		for _, templates := range []bool{false, true} {
			for _, member := range p.Root.Members() {
				isJob := member.Is(doc.Map) && !slices.Contains(globalKeywords, member.Key)
				if isJob && strings.HasPrefix(member.Key, ".") == templates && (!p.Budget.Afford(member.Position(), nodeSteps) || !yield(p.job(member))) {
					return
				}
			}
		}
	}
}

// Global returns a keyword of the whole pipeline, with its references filled in.
func (p *Pipeline) Global(name string) *doc.Node { return p.dereferenced(p.byName[name], new(Job), 0) }

func (p *Pipeline) job(written *doc.Node) Job {
	var job Job
	own := p.extend(written, 0)
	members := slices.Clip(own.Children)
	for _, key := range inherited {
		fallback := cmp.Or(p.byName["default"].Get(key), p.byName[key])
		if fallback != nil && !own.Get(key).Present() && inherits(own.Get("inherit", "default"), key) {
			members = append(slices.DeleteFunc(slices.Clone(members), func(unset *doc.Node) bool { return unset.Key == key }), fallback)
		}
	}
	job.Node = p.dereferenced(own.With(members), &job, 0)
	for _, base := range written.Get("extends").OneOrMany() {
		if p.byName[base.Text()] == nil {
			job.Missing = append(job.Missing, base)
		}
	}
	// GitLab refuses variables under `default`, but published templates put them there.
	for _, variable := range slices.Concat(p.byName["default"].Get("variables").Members(), p.Global("variables").Members()) {
		if choice := own.Get("inherit", "variables"); p.Budget.Spend(len(choice.Items())) && inherits(choice, variable.Key) {
			job.Variables = append(job.Variables, variable)
		}
	}
	job.Variables = append(job.Variables, job.Get("variables").Members()...)
	return job
}

func inherits(choice *doc.Node, key string) bool {
	return !choice.False() && (!choice.Is(doc.List) || slices.Contains(choice.Texts(), key))
}

// extend applies `extends`. GitLab refuses a cycle, which here ends where it closes.
func (p *Pipeline) extend(job *doc.Node, depth int) *doc.Node {
	if job == nil || depth > doc.MaxDepth {
		return job
	}
	if done := p.extended[job.Key]; done != nil {
		return done
	}
	p.extended[job.Key] = job
	var bases *doc.Node
	for _, name := range job.Get("extends").Texts() {
		bases = p.merged(bases, p.extend(p.byName[name], depth+1))
	}
	if bases != nil && job.Is(doc.Map) {
		p.extended[job.Key] = p.merged(bases, job)
	}
	return p.extended[job.Key]
}

// dereferenced fills in each `!reference`, and flattens the lists that they and anchors nest.
func (p *Pipeline) dereferenced(node *doc.Node, job *Job, depth int) *doc.Node {
	if node == nil || !p.Budget.Afford(node.At, nodeSteps+depth*depth/4) || len(node.Children) == 0 {
		return node
	}
	if node.Tag == "!reference" {
		keys := node.Texts()
		var target *doc.Node
		if len(keys) > 0 && depth < doc.MaxDepth {
			target = p.extend(p.byName[keys[0]], 0).Get(keys[1:]...)
		}
		if target == nil {
			job.Missing = append(job.Missing, node.Children[0])
			return (&doc.Node{Kind: doc.Null, At: node.At}).Under(node)
		}
		return p.dereferenced(target, job, depth+1).Under(node)
	}
	var children []*doc.Node
	for _, child := range node.Children {
		if child = p.dereferenced(child, job, depth+1); node.Is(doc.List) && child.Is(doc.List) {
			children = append(children, child.Children...)
		} else {
			children = append(children, child)
		}
	}
	return node.With(children)
}
