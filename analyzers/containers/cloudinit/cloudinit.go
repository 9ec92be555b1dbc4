// Package cloudinit reads what a virtual machine is given at its first boot: a
// cloud-config, a script, or a MIME message of several. It follows cloud-init's reference.
package cloudinit

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/command"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Format reads a cloud-config that stands alone and names an agent.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: "cloud-init",
		Candidates: []string{
			"*.yaml", "*.yml", "*.cfg", "*.tftpl", "*.tpl", "*.tmpl", "*.template", "*.j2", "*user[-_]data*", "*userdata*", "*cloud[-_]init*", "*cloud[-_]config*",
		},
		Cues:    []string{header, "runcmd", "write_files"},
		Sniff:   func(text string) bool { return isConfig(text) && MayShowAgent(text) },
		Analyze: analyze,
	}
}

const header = "#cloud-config"

// ownKeys show a cloud-config that has no header, as a part with a stated type needs none.
var ownKeys = []string{"\nruncmd:", "\nwrite_files:", "\n\"runcmd\":", "\n\"write_files\":"}

// isConfig also finds the header below other comments, such as a licence.
func isConfig(text string) bool {
	text = strings.TrimLeft(text, " \t\n")
	if strings.HasPrefix(text, "#!") {
		return false
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, header) {
			return true
		}
		if !has.AnyPrefix(line, "#", "---", "\n") {
			break
		}
	}
	return has.Any("\n"+text, ownKeys...)
}

// MayShowAgent reports cheaply whether a text has a word that belongs to a coding agent.
func MayShowAgent(text string) bool {
	lower := strings.ToLower(text)
	_, isShown := knowledge.AgentWhere(func(agent knowledge.Agent) bool {
		return has.Any(lower, agent.Marks...) || has.Any(text, agent.Installers...) || has.Any(text, agent.Environment.Prefixes...)
	})
	return isShown || command.MentionsAgent(text)
}

var fixes = &container.Fixes{Guards: map[fact.GuardName]*fact.Fix{fact.EgressDenied: remedy.FenceMachine}}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	machine := container.DeclareMachine(ctx, fact.Subject{Name: path.Base(file.Path), Label: "machine of " + file.Path, At: file.Start()}, fixes)
	Read(ctx, machine, file.Source)
	machine.Defaults(file.Start())
	if !container.ShowsAgent(machine.Subject) {
		ctx.NameUnreadPart(file.Source, file.Path)
	}
}

// Read adds to a machine what its user data sets up.
func Read(ctx *analyzers.Context, machine container.Machine, data *doc.Source) {
	b := boot{Machine: machine, ctx: ctx, data: data}
	text := strings.TrimLeft(data.Text, " \t\n")
	isScript, isShell := command.Shebang(text)
	switch {
	case has.AnyPrefix(text, "Content-Type: multipart", "MIME-Version:"):
		b.readParts()
	case isConfig(text):
		b.readConfig()
	case isShell, !isScript && !has.AnyPrefix(text, "<", "{"):
		b.run(data)
	default:
		ctx.NameUnreadPart(data, "user-data")
	}
}

// A boot reads one piece of user data.
type boot struct {
	container.Machine
	ctx  *analyzers.Context
	data *doc.Source
}

// run takes a first boot for the build of the machine.
func (b boot) run(script *doc.Source) {
	b.ctx.Shell(b.Subject, analyzers.Script{Source: script, Setting: analyzers.Setting{Dir: b.Dir, Phase: fact.PhaseBuild}})
	if fact.First[fact.AgentUse](b.Subject) == nil && b.ctx.Afford(script.Start(), len(script.Text)) && MayShowAgent(script.Text) {
		b.findInstaller(script)
	}
}

// findInstaller finds an agent that is installed in a way that the shell's reader does not follow, such as from a list.
func (b boot) findInstaller(script *doc.Source) {
	offset := 0
	for line := range strings.Lines(script.Text) {
		code, _, _ := strings.Cut(line, "#")
		agent, isInstalled := knowledge.AgentWhere(func(agent knowledge.Agent) bool {
			return has.Any(code, agent.Installers...) || slices.ContainsFunc(agent.Packages, func(name string) bool { return name[0] == '@' && command.MentionsWord(code, name) })
		})
		if isInstalled {
			b.Subject.Add(&fact.AgentUse{Origin: fact.StatedAt(script.At(offset)), Agent: agent})
		}
		if isInstalled || !b.ctx.Afford(script.Start(), bytesPerSearch) {
			return
		}
		offset += len(line)
	}
}

// readParts reads each part of a MIME message, after its headers.
func (b boot) readParts() {
	_, rest, _ := strings.Cut(b.data.Text, "boundary=")
	boundary, _, _ := strings.Cut(rest, "\n")
	offset := 0
	for part := range strings.SplitSeq(b.data.Text, "\n--"+strings.Trim(boundary, `"; `)) {
		headers, body, _ := strings.Cut(part, "\n\n")
		base := offset + len(headers) + len("\n\n")
		if offset > 0 && body != "" && b.ctx.Afford(b.data.Start(), len(part)) {
			Read(b.ctx, b.Machine, b.data.Joined(doc.Stretch{Text: body, Span: func(start, end int) fact.Position { return b.data.Span(base+start, base+end) }}))
		}
		offset += len(part) + len("\n--"+strings.Trim(boundary, `"; `))
	}
}
