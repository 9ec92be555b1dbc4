// Package lima reads the templates and command lines of Lima, which runs an agent in a virtual machine.
//
// Written from the source of Lima 2.2.
package lima

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// FormatName is the format under which a template is listed as examined.
const FormatName fact.Format = "lima"

// Format reads a template that no known command is given.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: FormatName, Candidates: []string{"*.yaml", "*.yml", "*.yaml.*", "*.yml.*"}, Cues: []string{"location:", "template:", "minimumLimaVersion:"}, Sniff: sniff,
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) { readAlone(ctx, nil, file.Source) },
		Embed:   readAlone,
	}
}

func sniff(text string) bool {
	hasKey := func(key string) bool { return strings.HasPrefix(text, key) || strings.Contains(text, "\n"+key) }
	return strings.Contains(text, "location:") && (hasKey("images:") && has.Any(text, " arch:", "\nprovision:", "\nmounts:") || hasKey("vmType:")) ||
		has.Any(text, "template:_", "template://", "template:default", "template:ubuntu", "template:debian") && hasKey("base:") || hasKey("minimumLimaVersion:")
}

var fixes = &container.Fixes{
	Port:   remedy.Remove.With("hostIP"),
	Guards: map[fact.GuardName]*fact.Fix{fact.EgressDenied: remedy.FilterOnHost},
}

// A config is what the templates and flags of one machine come to.
type config struct {
	mounts  []mount
	isPlain bool
	// steps state the rest, once the mounts are known.
	steps []func(container.Machine)
}

type mount struct {
	container.MountSpec
	fact.Origin
}

// entryCost is what a mount or a script takes from the budget.
const entryCost = 200

func readAlone(ctx *analyzers.Context, _ *fact.Subject, source *doc.Source) {
	var c config
	if c.readTemplate(ctx, source, map[string]bool{}) {
		name := path.Base(source.Path)
		machine := container.DeclareMachine(ctx, fact.Subject{Name: name, Label: "Lima machine " + name, At: source.Start()}, fixes)
		c.state(machine)
		machine.Defaults(source.Start())
	}
}

func (c *config) state(machine container.Machine) {
	for _, each := range c.mounts {
		if !c.isPlain {
			machine.Mount(each.MountSpec, each.Origin)
		}
	}
	for _, step := range c.steps {
		step(machine)
	}
}

func (c *config) later(step func(container.Machine)) { c.steps = append(c.steps, step) }

// readTemplate reports whether the template could be parsed. seen holds the files that it is a base of.
func (c *config) readTemplate(ctx *analyzers.Context, source *doc.Source, seen map[string]bool) bool {
	root := ctx.Parse(&analyzers.File{Source: withoutPlaceholders(source), Sniffed: true}, doc.YAML).Root()
	if seen[source.Path] = true; root == nil {
		return false
	}
	for _, base := range root.Get("base").OneOrMany() {
		locator := base.Text() + base.Get("url").Text()
		name := path.Join(path.Dir(source.Path), locator)
		if c.readStock(locator, base.Origin()) || seen[name] {
			continue
		}
		if file := ctx.Sources.Optional(name, FormatName); file != nil {
			ctx.Sources.Claim(name)
			c.readTemplate(ctx, file.Source, seen)
		} else {
			c.later(func(m container.Machine) { m.Unknown(flaw.MissingFile.With(locator), base.Origin()) })
		}
	}
	c.readMounts(ctx, root.Get("mounts"))
	c.isPlain = c.isPlain || root.Get("plain").True()
	c.later(func(m container.Machine) {
		m.NamedFor(path.Base(source.Path)+" "+source.SavedAs, fact.StatedAt(source.Start()))
		stateSharing(ctx, m, root)
		provision(ctx, m, root.Get("provision"), path.Dir(source.Path))
		if fact.First[fact.AgentUse](m.Subject) == nil {
			// Its launcher may install the agent later, into a home that is made ready here.
			var values []string
			root.Walk(func(node *doc.Node) { values = append(values, node.Value) })
			m.HomeOf(strings.Join(values, "\n"), fact.StatedAt(source.Start()))
		}
	})
	return true
}

// withoutPlaceholders blanks the lines that a launcher replaces with entries of its own, which are no YAML.
func withoutPlaceholders(source *doc.Source) *doc.Source {
	lines := strings.SplitAfter(source.Text, "\n")
	for i, line := range lines {
		if has.AnyPrefix(line, "$", "{{", "__", "@") && !strings.Contains(line, ": ") {
			lines[i] = "#" + line[1:]
		}
	}
	return source.Assembled(source.SavedAs, strings.Join(lines, ""), source.Origin)
}

// unmounted are the stock templates that leave the home out.
var unmounted = strings.Fields("buildkit faasd k0s k3s k8s windows")

// readStock reads the name of a template that Lima ships, most of which mount the home read-only.
func (c *config) readStock(locator string, origin fact.Origin) bool {
	name, isStock := strings.CutPrefix(locator, "template:")
	if name = strings.TrimLeft(name, "/"); isStock && !strings.HasPrefix(name, "_images/") && !slices.Contains(unmounted, name) {
		origin.State, origin.Fix = fact.Defaulted, remedy.MountOnlyCheckout
		c.add(mount{container.MountSpec{Source: "~", ReadOnly: true}, origin})
	}
	return isStock
}

var hostVariables = strings.NewReplacer("${Home}", "~", "${GlobalTempDir}", "/tmp", "${TempDir}", "/tmp", "${Dir}", "/tmp/lima")

func (c *config) readMounts(ctx *analyzers.Context, list *doc.Node) {
	for _, entry := range list.Items() {
		if location := entry.Get("location"); location.Text() != "" && ctx.Afford(entry.At, entryCost+len(c.mounts)) {
			spec := container.MountSpec{Source: hostVariables.Replace(container.Unfilled(location.Text())), Target: entry.Get("mountPoint").Text(), ReadOnly: !entry.Get("writable").True()}
			c.add(mount{spec, location.Origin()})
		}
	}
}

// add replaces an earlier mount at the same place.
func (c *config) add(added mount) {
	added.Kind, added.Target = container.Bind, cmp.Or(added.Target, added.MountSpec.Source)
	c.mounts = append(slices.DeleteFunc(c.mounts, func(earlier mount) bool { return earlier.Target == added.Target }), added)
}

// stateSharing states the sockets, ports and variables that cross the machine's wall.
func stateSharing(ctx *analyzers.Context, m container.Machine, root *doc.Node) {
	for _, forwarded := range [][2]string{{"forwardAgent", "${SSH_AUTH_SOCK}"}, {"forwardX11", "/tmp/.X11-unix"}} {
		if key := root.Get("ssh", forwarded[0]); key.True() {
			m.Subject.Add(&fact.Socket{Origin: key.Origin().WithFix(remedy.SetItTo.With("false").By(key.Changed("false"))), Path: fact.Path(forwarded[1])})
		}
	}
	for _, rule := range root.Get("portForwards").Items() {
		if socket := rule.Get("hostSocket"); rule.Get("reverse").True() {
			m.Subject.Add(&fact.Socket{Origin: socket.Origin(), Path: fact.HostPath(hostVariables.Replace(container.Unfilled(socket.Text())), ".")})
		} else if address := rule.Get("hostIP"); address.Present() && !rule.Get("ignore").True() {
			m.Listen(address.Text(), cmp.Or(rule.Get("hostPort").Text(), rule.Get("guestPort").Text(), "*"), address.Origin())
		}
	}
	for _, variable := range root.Get("env").Members() {
		m.Variable(ctx, shell.Word{Text: variable.Key + "=" + container.Unfilled(variable.Text()), Origin: variable.Origin()})
	}
}

func provision(ctx *analyzers.Context, m container.Machine, steps *doc.Node, dir string) {
	runner := m.Runner(ctx, fact.PhaseGuest)
	for _, step := range steps.Items() {
		script, file := step.Get("script"), step.Get("file").Text()+step.Get("file", "url").Text()
		switch content := step.Get("content"); {
		case content.Present():
			ctx.NameUnreadPart(ctx.Sources.Text(content.Text(), content.At), step.Get("path").Text())
		case script.Present():
			runner.Shell(script.Text(), script.At, ctx.Sources.Text)
		case file != "" && step.Get("mode").Text() != "data":
			runner.Exec([]shell.Word{{Text: "sh", Origin: step.Origin()}, {Text: "./" + path.Join(dir, file), Origin: step.OriginOf("file")}})
		}
	}
}
