package workflow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/command"
	"github.com/bulkhead-lint/bulkhead/analyzers/workflow/gitlabci"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const pipelineFile = ".gitlab-ci.yml"

// GitLabFormat reads GitLab's pipelines together, since they include one another.
func GitLabFormat() analyzers.Format {
	return analyzers.Format{
		Name:         gitlabci.FormatName,
		Paths:        []string{"*" + pipelineFile, ".gitlab-ci.yaml"},
		Candidates:   []string{"*.yml", "*.yaml"},
		Cues:         []string{"script:", "AI_FLOW_", "injectGatewayToken"},
		Sniff:        isAgentPipeline,
		AnalyzeGroup: analyzePipelines,
	}
}

// jobKeywords are those of GitLab 18. Other systems have a `script` too, among keys of their own.
const jobKeywords = `after_script allow_failure artifacts before_script cache coverage dast_configuration dependencies environment except extends
	hooks id_tokens identity image inherit inputs interruptible manual_confirmation needs only pages parallel release resource_group retry rules run
	script secrets services stage start_in tags timeout trigger variables when`

// isAgentPipeline recognises a file of jobs that is kept to be included, and the definition of a Duo external agent.
func isAgentPipeline(text string) bool {
	isFlow := strings.Contains(text, "commands:") && has.Any(text, "AI_FLOW_", "injectGatewayToken")
	if !isFlow && (!strings.Contains(text, "script:") || !has.Any(text, "CI_", "stage:", "rules:", "image:", "before_script:")) || !mayStartAgent(text) {
		return false
	}
	document, err := doc.Parse(doc.NewSource("", text), doc.YAML)
	if err != nil || len(document.Roots) == 0 {
		return false
	}
	root, keywords := document.Roots[len(document.Roots)-1], words(jobKeywords)
	return isFlow && isExternalAgent(root) || root.Get("script") == nil && slices.ContainsFunc(root.Members(), func(job *doc.Node) bool {
		isForeign := func(member *doc.Node) bool { return !slices.Contains(keywords, member.Key) }
		return cmp.Or(job.Get("script"), job.Get("before_script")) != nil && len(job.Children) > 1 && !slices.ContainsFunc(job.Children, isForeign)
	})
}

func mayStartAgent(text string) bool { return namesAgent(text) || command.MentionsAgent(text) }

func isExternalAgent(root *doc.Node) bool {
	return root.Get("commands").Is(doc.List) && root.Get("image").Present()
}

// A pipeline is one of GitLab's, as one parent starts it.
type pipeline struct {
	*gitlabci.Pipeline
	*repository
	// sources are the ways to start it that can bring an outsider's text.
	sources []pipelineSource
	// workflow is that keyword's value.
	workflow *doc.Node
	// parents are the jobs that led to a child pipeline, and handed the variables that they pass down.
	parents, handed []*doc.Node
	// used marks the commands that some job runs, so that their template is not judged again.
	used map[fact.Position]bool
	// agentScripts says of each script that was looked at whether it may start an agent.
	agentScripts map[string]bool
}

func analyzePipelines(ctx *analyzers.Context, files []*analyzers.File) {
	r := newRepository(ctx)
	loader := gitlabci.Loader{Ctx: ctx, Parse: r.document}
	var loaded []*gitlabci.Pipeline
	isIncluded := map[string]bool{}
	for _, file := range files {
		each := loader.Load(file, checkoutOf(ctx, file))
		loaded = append(loaded, each)
		for _, name := range each.Included {
			isIncluded[name] = true
		}
	}
	// A file that another includes or starts is read alone only when no other has read it.
	isRead, used, scripts := map[string]bool{}, map[fact.Position]bool{}, map[string]bool{}
	for round := range 3 {
		for i, file := range files {
			isDue := round == 2 || !isIncluded[file.Path] && (round == 1 || file.Name() == pipelineFile)
			if isDue && !isRead[file.Path] {
				isRead[file.Path], r.root, r.budget = true, loaded[i].Dir, loaded[i].Budget
				(&pipeline{Pipeline: loaded[i], repository: r, sources: pipelineSources, used: used, agentScripts: scripts}).read(isRead)
			}
		}
	}
}

// checkoutOf returns the nearest directory above a file that holds a pipeline.
func checkoutOf(ctx *analyzers.Context, file *analyzers.File) string {
	for dir := file.Dir(); dir != "." && !path.IsAbs(dir); dir = path.Dir(dir) {
		if ctx.Exists(path.Join(dir, pipelineFile)) {
			return dir
		}
	}
	return "."
}

func (p *pipeline) read(isRead map[string]bool) {
	for _, name := range p.Included {
		isRead[name] = true
	}
	for _, entry := range p.Foreign {
		p.nameInclude(entry)
	}
	if isExternalAgent(p.Root) {
		p.readExternalAgent()
		return
	}
	p.workflow = p.Global("workflow")
	for job := range p.Jobs() {
		job.Variables = slices.Concat(job.Variables, p.handed)
		isOwnCaller := slices.ContainsFunc(p.parents, func(parent *doc.Node) bool { return parent.At.Start() == job.At.Start() })
		if includes := job.Get("trigger", "include"); includes.Present() && !job.IsTemplate() && !isOwnCaller {
			child := *p
			child.Pipeline, child.sources = p.Child(includes), p.admitted(job)
			child.parents, child.handed = append(slices.Clip(p.parents), job.Node), job.Variables
			child.read(isRead)
		} else {
			p.readJob(job)
		}
	}
}

// nameInclude reports jobs that come from elsewhere. They matter where their name, or what they are given, shows an agent.
func (p *pipeline) nameInclude(entry *doc.Node) {
	if p.used[entry.At.Start()] {
		return
	}
	p.used[entry.At.Start()] = true
	named := cmp.Or(entry.Get("component"), entry.Get("project"), entry.Get("remote"), entry.Get("template"), entry.Get("artifact"), entry.Get("local"), entry)
	name := strings.Join(append(named.Texts(), entry.Get("file").Texts()...), " ")
	problem := unreadUse(named, name, flaw.ForeignInclude)
	hasKey := slices.ContainsFunc(entry.Get("inputs").Members(), func(input *doc.Node) bool { return isModelKey(variable{name: input.Key}) })
	problem.Peripheral = problem.Kind == fact.Unknown && !hasKey && !namesAgent(name)
	p.ctx.Report(problem)
}

// readExternalAgent reads an agent that GitLab Duo starts on a mention, which takes the Developer role.
func (p *pipeline) readExternalAgent() {
	commands := p.Root.Get("commands")
	job := gitlabci.Job{Node: p.Root.With([]*doc.Node{commands.Under(&doc.Node{Key: "script"}), p.Root.Get("image")})}
	job.Key, job.KeyAt = strings.TrimSuffix(path.Base(commands.At.Path), path.Ext(commands.At.Path)), commands.Position()
	for _, name := range p.Root.Get("variables").Items() {
		job.Variables = append(job.Variables, &doc.Node{Kind: doc.String, Key: name.Text(), Value: "$" + name.Text(), At: name.At, KeyAt: name.At})
	}
	p.sources = []pipelineSource{{name: "mention", gate: fact.GateChecked}}
	p.readJob(job)
}
