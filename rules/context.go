package rules

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// mounts yields the subject's mounts of one class, with what each hands over.
func (p *Pass) mounts(class knowledge.MountClass) iter.Seq2[*fact.Mount, knowledge.Exposure] {
	return func(yield func(*fact.Mount, knowledge.Exposure) bool) {
		for mount := range fact.Of[fact.Mount](p.Subject) {
			if exposure := p.exposure(mount); exposure.Class == class && !yield(mount, exposure) {
				return
			}
		}
	}
}

// exposure classifies each mount once, since a dozen rules ask.
func (p *Pass) exposure(mount *fact.Mount) knowledge.Exposure {
	if _, known := p.exposures[mount]; !known {
		p.exposures[mount] = knowledge.ClassifyMount(mount)
	}
	return p.exposures[mount]
}

// handedSocket is a well-known socket within a subject's reach, by whatever fact.
type handedSocket struct {
	knowledge.Socket
	by    fact.Fact
	value string
	// byName marks a variable that only points at the socket.
	byName bool
}

func (p *Pass) sockets() []handedSocket {
	var handed []handedSocket
	for mount, exposure := range p.mounts(knowledge.SocketMount) {
		handed = append(handed, handedSocket{Socket: exposure.Socket, by: mount, value: string(mount.From)})
	}
	for socket := range fact.Of[fact.Socket](p.Subject) {
		if known, ok := knowledge.SocketAt(socket.Path); ok && !socket.Denied {
			handed = append(handed, handedSocket{Socket: known, by: socket, value: string(socket.Path)})
		}
	}
	mounted := map[knowledge.SocketClass]bool{}
	for _, socket := range handed {
		mounted[socket.Class] = p.Kind != fact.KindHost
	}
	for variable := range fact.Of[fact.Variable](p.Subject) {
		known, ok := knowledge.SocketOfVariable(variable.Name)
		isSet := variable.Supply == fact.Inherited || variable.Supply == fact.Literal && variable.Value != ""
		// In a described container only an engine can be reached by its address alone.
		matters := p.Kind == fact.KindHost || p.Kind != fact.KindFile && known.Class == knowledge.EngineSocket
		// A path in the container that nothing is mounted at is that of its own engine.
		isOwn := p.Kind == fact.KindContainer && strings.HasPrefix(variable.Value, "unix://") && !slices.ContainsFunc(fact.All[fact.Mount](p.Subject), func(mount *fact.Mount) bool {
			return mount.From != "" && pointsInto(variable, mount)
		})
		if ok && isSet && matters && !isOwn && (!mounted[known.Class] || has.AnyPrefix(variable.Value, "tcp://", "ssh://")) {
			handed = append(handed, handedSocket{Socket: known, by: variable, value: variable.Name, byName: true})
		}
	}
	return handed
}

// pointsInto reports whether the socket that a variable names lies in a mount.
func pointsInto(variable *fact.Variable, mount *fact.Mount) bool {
	return fact.Path(strings.TrimPrefix(variable.Value, "unix://")).Within(fact.Path(mount.Target))
}

// isHandedCredential reports whether a variable brings a credential in from outside.
func isHandedCredential(variable *fact.Variable) bool {
	switch variable.Supply {
	case fact.FromStore:
		return variable.Sensitive || !secret.IsPlainName(variable.Name)
	case fact.Inherited, fact.FromFile:
		return variable.Name == fact.AllVariables || variable.Sensitive || secret.IsCredentialName(variable.Name) || secret.IsCredentialName(variable.From)
	default:
		return false
	}
}

// holdsCredential reports whether anything worth stealing or misusing is within the subject's reach.
func (p *Pass) holdsCredential() bool {
	for variable := range fact.Of[fact.Variable](p.Subject) {
		if isHandedCredential(variable) && !p.declaresKey(variable) && !p.opensOwnDoor(variable.Name) {
			return true
		}
	}
	for _, class := range []knowledge.MountClass{knowledge.CredentialMount, knowledge.BroadMount} {
		for range p.mounts(class) {
			return true
		}
	}
	if slices.ContainsFunc(fact.All[fact.Loophole](p.Subject), func(each *fact.Loophole) bool { return each.Opens.Code == hole.CloudRoleInReach.Code }) {
		return true
	}
	isChosen := func(socket handedSocket) bool { return socket.by.Source().State != fact.Defaulted }
	isLive := func(found *fact.Secret) bool {
		return found.Strength != fact.SecretStock && !p.opensOwnDoor(found.Name)
	}
	return p.Kind == fact.KindContainer && p.Lacks(fact.HiddenCredentials) || slices.ContainsFunc(p.sockets(), isChosen) || slices.ContainsFunc(fact.All[fact.Secret](p.Subject), isLive)
}

// grants yields the destinations that the subject allows.
func (p *Pass) grants() iter.Seq[*fact.Destination] { return grantsOf(p.Subject) }

func grantsOf(subject *fact.Subject) iter.Seq[*fact.Destination] {
	return func(yield func(*fact.Destination) bool) {
		for destination := range fact.Of[fact.Destination](subject) {
			if destination.Effect == fact.Allow && !yield(destination) {
				return
			}
		}
	}
}

// commandRules yields the subject's command rules that have one effect.
func (p *Pass) commandRules(effect fact.Effect) iter.Seq[*fact.CommandRule] {
	return func(yield func(*fact.CommandRule) bool) {
		for rule := range fact.Of[fact.CommandRule](p.Subject) {
			if rule.Effect == effect && !yield(rule) {
				return
			}
		}
	}
}

func (p *Pass) isOwnHost(host fact.HostPattern) bool {
	return slices.ContainsFunc(p.OwnHosts, func(own fact.HostPattern) bool { return own == host || own.Matches(string(host)) })
}

func (p *Pass) checklist(name fact.ListName) *fact.Checklist {
	for list := range fact.Of[fact.Checklist](p.Subject) {
		if list.Name == name {
			return list
		}
	}
	return nil
}

// missingFrom returns a checklist with the required items that it lacks. Without the list nothing is missing.
func (p *Pass) missingFrom(name fact.ListName, required string) (*fact.Checklist, []string) {
	list := p.checklist(name)
	if list == nil {
		return nil, nil
	}
	return list, slices.DeleteFunc(strings.Fields(required), func(item string) bool { return slices.Contains(list.Items, item) })
}

// quoted lists values as code: "`a`, `b`".
func quoted(values ...string) string { return "`" + strings.Join(values, "`, `") + "`" }

// sentence capitalises a noun phrase that starts one.
func sentence(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToUpper(text[:size]) + text[size:]
}

// advised is a fact whose remedy the rule gives, in place of the format's.
type advised struct {
	fact.Fact
	fix string
}

func withFix(about fact.Fact, fix string) fact.Fact {
	return advised{Fact: about, fix: fix}
}

// withoutFix is for a fact whose own remedy answers another rule.
func withoutFix(about fact.Fact) fact.Fact { return withFix(about, "") }
