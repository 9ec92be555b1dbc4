package inventory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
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

// addInferred lists the agents that nothing shows but a guest's name, image, variables or mounts.
func (l *list) addInferred(subjects []*fact.Subject) {
	for _, subject := range subjects {
		if !subject.IsWorkload() || subject.Role != fact.Guest {
			continue
		}
		for _, name := range link.AgentsIn(subject) {
			if !l.agents[name] && name != knowledge.AnyAgent {
				l.add(finding.ItemAgent, source{name: knowledge.AgentTitle(name)}, "inferred", subject.At)
			}
		}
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
		from.name, l.agents[name] = agent.Title, true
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
			l.add(finding.ItemCredential, source{name: cmp.Or(strings.Trim(known.Name, `{"'`), known.What)}, "written out", known.At)
		}
	case *fact.CredentialStore:
		l.add(finding.ItemCredential, source{name: known.What}, "stored", known.At)
	}
}

func (l *list) addComponent(component *fact.Component) {
	from, detail := source{version: component.Version}, ""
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
	if component.Kind == fact.SDKComponent {
		if agent := fact.AgentName(component.Name); agent != knowledge.AnyAgent {
			detail = knowledge.AgentTitle(agent)
		}
		l.add(finding.ItemSDK, from, detail, component.At)
		return
	}
	if strings.HasPrefix(component.Name, "${") {
		return // a template of a manifest
	} else if component.Name != "" {
		from.name, detail = component.Name, quoted(from.name)
	}
	l.add(finding.ItemKind(component.Kind), from, detail, component.At)
}

// addCode lists what runs as, in or beside an agent.
func (l *list) addCode(stated fact.Fact) {
	at := stated.Source().At
	switch known := stated.(type) {
	case *fact.AgentUse:
		// One that is inherited from an image is listed where that installs it.
		if !known.ByName && known.State != fact.Defaulted && !l.listed[lineOf(at, fact.AgentComponent)] {
			l.addAgent(known.Agent, source{version: string(known.Release)}, at)
		}
	case *fact.MCPServer:
		_, from := l.sourceOf(known)
		from.name = known.Name
		l.add(finding.ItemServer, from, l.outline(cmp.Or(known.Command, known.URL), at), at)
	case *fact.AutoRun:
		// With no agent, a repository's git hooks are beside the point.
		if l.hasAgent && !known.Server && !l.listed[lineOf(at, fact.PluginComponent)] {
			l.add(finding.ItemHook, source{name: strings.ReplaceAll(known.Trigger, "`", "")}, l.outline(known.Command, at), at)
		}
	case *fact.Package:
		l.addPackage(known)
	case *fact.Image:
		l.addImage(known)
	}
}

func (l *list) addImage(image *fact.Image) {
	from, detail := parseImage(image.Reference), ""
	switch {
	case strings.HasPrefix(from.name, "/"):
		return // a path that took its place on a command line with unknown parts
	case l.isBuiltHere(from.name):
		from.purl, detail = "", "built here"
	case image.Base:
		detail = "base of a build"
	}
	l.add(finding.ItemImage, from, detail, image.At)
}

// addPackage leaves out one that is listed as what it is: an agent, an SDK, a plugin or a server.
func (l *list) addPackage(fetched *fact.Package) {
	at := fetched.At
	name, _, _ := strings.Cut(fetched.Spec, "@")
	isAgent := l.listed[lineOf(at, fact.AgentComponent)] || fetched.Registry == "" && knowledge.AgentTitle(fact.AgentName(name)) != name
	_, isSDK := knowledge.AgentOfLibrary(fetched.Registry, parsePackage(fetched.Spec, fetched.Registry).name)
	if l.hasAgent && !isAgent && !isSDK && !l.listed[lineOf(at, fact.PluginComponent)] && !l.served[mention{at.Path, fetched.Spec}] {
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
		if exposure := knowledge.ClassifyMount(known); exposure.Class == knowledge.CredentialMount || exposure.Socket.Class == knowledge.CredentialSocket {
			l.add(finding.ItemCredential, source{name: string(known.From)}, "mounted", at)
		}
	case *fact.Destination:
		if known.Effect == fact.Allow {
			l.add(finding.ItemDestination, source{name: string(known.Host)}, describeGrant(known), at)
		}
	case *fact.Endpoint:
		l.add(finding.ItemDestination, hostOf(known.URL), string(known.Use), at)
	case *fact.RemoteScript:
		if known.Phase != fact.PhaseBuild {
			l.add(finding.ItemDestination, hostOf(known.URL), string(fact.ForCommand), at)
		}
	}
}

// describeGrant tells a host that is open from one that only takes, say, DNS.
func describeGrant(grant *fact.Destination) string {
	limits := slices.Clone(grant.Methods)
	for _, ports := range grant.Ports {
		if ports.From == ports.To {
			limits = append(limits, fmt.Sprint("port ", ports.From))
		} else {
			limits = append(limits, fmt.Sprintf("ports %d-%d", ports.From, ports.To))
		}
	}
	return strings.TrimSuffix("allowed: "+strings.Join(limits, ", "), ": ")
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
