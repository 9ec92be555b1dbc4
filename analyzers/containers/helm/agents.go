package helm

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/helm/chart"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/unread"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
)

func holdsText(c *chart.Chart, holds func(text string) bool) bool {
	return slices.ContainsFunc(c.Texts, func(file *chart.File) bool { return holds(file.Text) })
}

// mayMatter spares rendering a chart that has no word of an agent, a sandbox or the control of a node.
func (in *installer) mayMatter(c *chart.Chart) bool {
	if built := in.dockerfileOf(c); built != nil && in.speaksOfAgent(built.Text) {
		return true
	}
	return slices.ContainsFunc(c.All(), func(each *chart.Chart) bool {
		if _, isKnown := in.mentions[each]; !isKnown {
			in.mentions[each] = len(each.Unread) > 0 || holdsText(each, func(text string) bool {
				return in.speaksOfAgent(text) || has.Any(text, "agents.x-k8s.io", "  privileged: true", "/docker.sock")
			})
		}
		return in.mentions[each]
	})
}

func (in *installer) speaksOfAgent(text string) bool {
	if !unread.MentionsAgent(text) {
		return false
	}
	_, isNamed := knowledge.AgentOfName(text)
	_, shows := in.findAgent(text)
	return isNamed || shows
}

// findAgent looks at values as the place that the templates make of them.
func (in *installer) findAgent(text string) (analyzers.Sign, bool) {
	return unread.Lookout{}.Find(in.ctx.Tree, "values.yaml", text+"\ncontainers:")
}

// signOf returns where a chart shows an agent, as a problem that lacks its reason, or nil.
func (in *installer) signOf(c *chart.Chart) *fact.Problem {
	sign, isKnown := in.signs[c]
	if !isKnown {
		sign = in.findSign(c)
		in.signs[c] = sign
	}
	return sign
}

func (in *installer) findSign(c *chart.Chart) *fact.Problem {
	for _, file := range c.Texts[1:] {
		if sign, shows := in.findAgent(file.Text); shows && file.Name != "templates/NOTES.txt" {
			return &fact.Problem{Origin: fact.StatedAt(pick(file.IsPacked, file.Whole(), file.At(sign.Offset)))}
		}
	}
	for _, sub := range c.Subcharts {
		if sign := in.signOf(sub); sign != nil && !sign.Peripheral {
			return sign
		}
	}
	for _, key := range []string{"name", "description", "keywords"} {
		if about := c.Metadata.Get(key); slices.ContainsFunc(about.Texts(), knowledge.NamesAgentProduct) {
			return &fact.Problem{Origin: about.Origin(), Peripheral: key != "name"}
		}
	}
	return nil
}

// showsAgent goes by a release's chart, and by its values, from whichever files they came.
func (in *installer) showsAgent(r *release) bool {
	if r.chart != nil && in.signOf(r.chart) != nil && !in.signOf(r.chart).Peripheral {
		return true
	}
	var text strings.Builder
	r.values.Walk(func(node *doc.Node) {
		text.WriteString(pick(node.Key == "", "- ", node.Key+": ") + node.Value + "\n")
	})
	_, shows := in.findAgent(text.String())
	in.ctx.Afford(r.source.Position(), text.Len())
	return shows || knowledge.NamesAgentProduct(r.chartName) || r.kind != "chart" && knowledge.NamesAgentProduct(r.name)
}

// nameUnseenAgent keeps a chart from looking clean when its agent is switched off, or started by a controller.
func (in *installer) nameUnseenAgent(c *chart.Chart, containers []*fact.Subject) {
	isGuest := func(each *fact.Subject) bool { return each.Role == fact.Guest || len(link.AgentsIn(each)) > 0 }
	if sign := in.signOf(c); sign != nil && !slices.ContainsFunc(containers, isGuest) {
		in.ctx.Report(&fact.Problem{
			Origin: sign.WithFix(remedy.SupplyValues), Kind: fact.NotUnderstood, Peripheral: sign.Peripheral,
			Reason: flaw.ChartRunsNoAgent, Formerly: flaw.UnreadGuestSetup,
		})
	}
}

// dockerfileOf returns the nearest Dockerfile in or above a chart's directory, or nil.
func (in *installer) dockerfileOf(c *chart.Chart) *analyzers.File {
	for dir := range upFrom(c.Dir) {
		for _, name := range []string{"Dockerfile", "Containerfile"} {
			if file, err := analyzers.ReadFile(in.ctx.Tree, path.Join(dir, name)); err == nil {
				return file
			}
		}
	}
	return nil
}

// joinImage takes an image that has the chart's name for the one that the project builds, and so knows the agent in it.
func (in *installer) joinImage(c *chart.Chart, containers []*fact.Subject) {
	containers = slices.DeleteFunc(containers, func(each *fact.Subject) bool {
		image := fact.First[fact.Image](each)
		return image == nil || path.Base(container.Repository(image.Reference)) != c.Name || len(link.AgentsIn(each)) > 0
	})
	file := in.dockerfileOf(c)
	if len(containers) == 0 || file == nil || !in.ctx.Afford(file.Whole(), len(file.Text)) {
		return
	}
	built := &fact.Subject{}
	dockerfile.ReadSource(in.ctx.Aside(), built, file.Source, dockerfile.Build{File: file.Path, Context: file.Dir()})
	if use := fact.First[fact.AgentUse](built); use != nil {
		for _, each := range containers {
			origin := fact.Origin{At: fact.First[fact.Image](each).At, State: fact.Implied, Via: []fact.Related{{Position: use.At, Label: "installed here"}}}
			each.Add(&fact.AgentUse{Origin: origin, Agent: use.Agent})
		}
	}
}
