package inventory

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// addSubject lists what an agent or a guest shows as a whole.
func (l *list) addSubject(subject *fact.Subject) {
	if subject.Kind == fact.KindAgent && subject.Scope != fact.ScopeFlag {
		for _, at := range layersOf(subject) {
			l.addAgent(subject.Agent, source{}, at)
		}
	}
	if guard := subject.Guard(fact.EgressDenied); subject.IsWorkload() && guard != nil && !guard.On {
		l.add(finding.ItemDestination, source{name: string(fact.AnyHost)}, "no egress filter", guard.At)
	}
}

// layersOf returns the files that configure an agent, as reports show them.
func layersOf(agent *fact.Subject) []fact.Position {
	files, layers := map[string]bool{}, []fact.Position{{Path: agent.At.Path, Layer: agent.At.Layer}}
	for _, name := range agent.Files {
		files[name] = true
	}
	for _, each := range agent.Facts {
		at := each.Source().At
		for rest, hasMore := at.Path, at.Path != layers[len(layers)-1].Path; hasMore; _, rest, hasMore = strings.Cut(rest, "/") {
			if files[rest] {
				layers = append(layers, fact.Position{Path: at.Path, Layer: at.Layer})
			}
		}
	}
	return layers
}

// addAgent takes a release with no package for that of the agent's own on npm, where advisories are filed.
func (l *list) addAgent(name fact.AgentName, from source, at fact.Position) {
	for _, agent := range knowledge.Agents {
		if agent.Name != name || name == knowledge.AnyAgent {
			continue
		}
		if from.name == "" && oneRelease(from.version) != "" && len(agent.Packages) == 1 {
			from = parseNPM(agent.Packages[0] + "@" + from.version)
		}
		detail := from.name
		from.name = agent.Title
		l.add(finding.ItemAgent, from, detail, at)
	}
}

// addAnywhere lists what any agent in the target can load or read.
func (l *list) addAnywhere(stated fact.Fact) {
	switch known := stated.(type) {
	case *fact.Component:
		l.addComponent(known)
	case *fact.Secret:
		if known.Strength == fact.SecretCertain || known.Strength == fact.SecretLikely {
			l.add(finding.ItemCredential, source{name: cmp.Or(known.Name, known.What)}, "written out", known.At)
		}
	case *fact.CredentialStore:
		l.add(finding.ItemCredential, source{name: known.What}, "stored", known.At)
	}
}

func (l *list) addComponent(component *fact.Component) {
	from := source{version: component.Version}
	switch {
	case component.Spec != "" && component.Version != "":
		from = parsePackage(component.Spec+"@"+component.Version, component.Registry)
	case component.Spec != "":
		from = parsePackage(component.Spec, component.Registry)
	}
	if component.Kind == fact.AgentComponent {
		l.addAgent(fact.AgentName(component.Name), from, component.At)
		return
	}
	detail := ""
	if component.Name != "" {
		from.name, detail = component.Name, quoted(from.name)
	}
	l.add(finding.ItemKind(component.Kind), from, detail, component.At)
}

// addCode lists what runs as, in or beside an agent.
func (l *list) addCode(stated fact.Fact) {
	at := stated.Source().At
	switch known := stated.(type) {
	case *fact.AgentUse:
		// One that is inherited from an image stands where that installs it, and a lock file's where its manifest does.
		if !known.ByName && known.State != fact.Defaulted && !l.listed[lineOf(at, fact.AgentComponent)] {
			l.addAgent(known.Agent, source{version: string(known.Release)}, at)
		}
	case *fact.MCPServer:
		_, from := l.sourceOf(known)
		from.name = known.Name
		l.add(finding.ItemServer, from, quoted(known.Command, known.URL), at)
	case *fact.AutoRun:
		if !known.Server && !l.listed[lineOf(at, fact.PluginComponent)] {
			l.add(finding.ItemHook, source{name: strings.ReplaceAll(known.Trigger, "`", "")}, quoted(known.Command), at)
		}
	case *fact.Package:
		l.addPackage(known)
	case *fact.Image:
		from, detail := parseImage(known.Reference), ""
		if l.built[from.name] {
			from.purl, detail = "", "built here"
		} else if known.Base {
			detail = "base of a build"
		}
		l.add(finding.ItemImage, from, detail, at)
	}
}

// addPackage leaves out one that is listed as what it is: an agent, a plugin or a server.
func (l *list) addPackage(fetched *fact.Package) {
	at := fetched.At
	name, _, _ := strings.Cut(fetched.Spec, "@")
	isAgent := l.listed[lineOf(at, fact.AgentComponent)] || fetched.Registry == "" && knowledge.AgentTitle(fact.AgentName(name)) != name
	if !isAgent && !l.listed[lineOf(at, fact.PluginComponent)] && !l.served[mention{at.Path, fetched.Spec}] {
		l.add(finding.ItemPackage, parsePackage(fetched.Spec, fetched.Registry), "", at)
	}
}

// addAccess lists what an agent or its guest is handed, and where it may send.
func (l *list) addAccess(stated fact.Fact) {
	at := stated.Source().At
	switch known := stated.(type) {
	case *fact.Variable:
		l.addVariable(known)
	case *fact.Credential:
		l.add(finding.ItemCredential, source{name: known.Name}, strings.Join(known.Actions, ", "), at)
	case *fact.Mount:
		if exposure := knowledge.ClassifyMount(known); exposure.Class == knowledge.CredentialMount {
			l.add(finding.ItemCredential, source{name: string(known.From)}, "mounted", at)
		}
	case *fact.Destination:
		if known.Effect == fact.Allow {
			l.add(finding.ItemDestination, source{name: string(known.Host)}, "allowed", at)
		}
	case *fact.Endpoint:
		l.add(finding.ItemDestination, hostOf(known.URL), string(known.Use), at)
	case *fact.RemoteScript:
		if known.Phase != fact.PhaseBuild {
			l.add(finding.ItemDestination, hostOf(known.URL), string(fact.ForCommand), at)
		}
	}
}

// hostOf keeps an address as it is written where its host is not known.
func hostOf(address string) source {
	return source{name: cmp.Or(string(knowledge.HostOf(address)), quoted(address))}
}

// addVariable names a credential as whoever supplies it does, since that is the name by which it is revoked.
func (l *list) addVariable(variable *fact.Variable) {
	name := cmp.Or(variable.From, variable.Name)
	isNamed := variable.Sensitive || secret.IsCredentialName(variable.Name) || secret.IsCredentialName(variable.From)
	switch {
	case variable.Supply == fact.Literal || variable.Supply == fact.Withheld:
	case variable.Name == fact.AllVariables:
		l.add(finding.ItemCredential, source{name: "all of " + cmp.Or(variable.From, "the environment")}, "", variable.At)
	case variable.Supply == fact.FromStore && (isNamed || !secret.IsPlainName(variable.Name)):
		l.add(finding.ItemCredential, source{name: name}, "from a secret store", variable.At)
	case variable.Supply == fact.FromFile && isNamed:
		l.add(finding.ItemCredential, source{name: variable.Name}, "from a file", variable.At)
	case isNamed:
		l.add(finding.ItemCredential, source{name: name}, "from the environment", variable.At)
	}
}
