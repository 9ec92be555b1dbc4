package fence

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// maxBases is how many files and templates the program follows.
const maxBases = 10

// settings gathers a file with all that it extends. Lists join, and a switch that any of them sets stays set.
type settings struct {
	agentconfig.Layer
	hidesHome bool
	// loopback is the last word on `allowLocalOutbound`, and binding what stands in for it.
	loopback, binding *fact.Safeguard
}

var pathLists = []struct {
	key    string
	effect fact.Effect
	access fact.Access
}{
	{"allowWrite", fact.Allow, fact.Write}, {"allowRead", fact.Allow, fact.Read}, {"denyRead", fact.Deny, fact.Read},
	{"denyWrite", fact.Deny, fact.Write}, {"allowExecute", fact.Allow, fact.Read},
}

// readFile reports whether the file and all its bases were read.
func (s *settings) readFile(file *analyzers.File, depth int) (isWhole bool) {
	root, isWhole := s.Ctx.ParseSettings(s.Subject, file, doc.JSONC)
	root = decoded(root, settingsForm)
	s.validate(root)
	if base := root.Get("extends"); base.Text() != "" {
		isWhole = s.readBase(base, file.Dir(), depth)
	}
	s.readNetwork(root.Get("network"))
	s.readPaths(root)
	s.readCommands(root.Get("command"))
	s.Switches(root, srt.GitConfigSwitch, agentconfig.Switch{Key: "network.allowAllUnixSockets", Weak: "true", Guard: fact.FilteredSockets, OnlyWeak: true})
	for _, service := range root.Get("macos", "mach", "lookup").Items() {
		if service.Text() == "*" {
			s.Loophole("macos.mach.lookup", service.Origin().WithFix(remedy.NameEachService), hole.EveryMachService)
		}
	}
	return isWhole
}

func (s *settings) readBase(base *doc.Node, dir string, depth int) bool {
	switch name := base.Text(); {
	case depth == maxBases:
		s.Rejected(base.Origin().WithFix(remedy.RemoveThis.With("extends")), flaw.RefusedValue.With(title, "extends", "a chain that ends within ten steps"))
	case name == "@base":
		s.Unknown(base.Origin(), flaw.FileOutsideCheckout.With(string(userFile)))
	case !strings.ContainsAny(name, `/\`) && name[0] != '.':
		return s.readTemplate(name, base.Origin())
	default:
		file := s.Files().Follow(fact.HostPath(name, dir), formatName, base.Origin())
		return file != nil && s.readFile(file, depth+1)
	}
	return false
}

func (s *settings) openEgress(origin fact.Origin) { s.Guard(fact.EgressDenied, false, origin) }

func (s *settings) readNetwork(network *doc.Node) {
	for _, entry := range network.Get("allowedDomains").Items() {
		if entry.Text() == "*" {
			s.openEgress(entry.Origin().WithFix(remedy.NameEachDomain))
		} else if entry.Is(doc.String) {
			s.Grants().Host(entry.Text(), entry.Origin(), fact.Allow, agentconfig.HostSyntax{})
		}
	}
	s.Grants().Hosts(network.Get("deniedDomains"), fact.Deny, agentconfig.HostSyntax{})
	s.Values().Endpoint(network.Get("upstreamProxy"), fact.ForProxy)
	if action := network.Get("defaultAction"); action.Text() == "proxy" {
		origin := action.Origin().WithFix(remedy.Remove.With("defaultAction"))
		origin.Condition = "the upstream proxy lets a host through"
		s.openEgress(origin)
	}
	for _, socket := range network.Get("allowUnixSockets").Items() {
		s.Subject.Add(&fact.Socket{Origin: socket.Origin().WithFix(remedy.RemoveEntryOf.With("allowUnixSockets")), Path: s.Path(socket.Text())})
	}
	closing := remedy.Set.With(`"allowLocalOutbound": false`)
	if outbound := network.Get("allowLocalOutbound"); outbound != nil {
		s.loopback = &fact.Safeguard{Origin: outbound.Origin().WithFix(closing), Name: fact.NoLoopback, On: !outbound.True()}
	}
	if binding := network.Get("allowLocalBinding"); binding.True() {
		s.binding = &fact.Safeguard{Origin: binding.Origin().WithFix(closing), Name: fact.NoLoopback}
	}
}

func (s *settings) readPaths(root *doc.Node) {
	files := root.Get("filesystem")
	s.hidesHome = s.hidesHome || files.Get("defaultDenyRead").True() || files.Get("strictDenyRead").True()
	for _, list := range pathLists {
		for _, entry := range files.Get(list.key).Items() {
			rule := &fact.PathRule{Origin: entry.Origin(), Effect: list.effect, Access: list.access, Path: s.Path(entry.Text())}
			if list.effect == fact.Allow {
				rule.Fix = remedy.RemoveOrNarrowEntryOf.With("filesystem." + list.key)
			}
			if strings.HasPrefix(entry.Text(), "$") {
				srt.Unexpanded(s.Layer, title, entry.Text(), rule)
			}
			if rule.Path != "" {
				s.Subject.Add(rule)
			}
		}
	}
	if mode := root.Get("devices", "mode"); mode.Text() == "host" {
		s.Grants().Path("/dev", mode.Origin().WithFix(remedy.SetItTo.With("minimal")), fact.Allow, fact.Write)
	}
	for _, device := range root.Get("devices", "allow").Items() {
		s.Grants().Path(fact.Path(path.Clean(device.Text())), device.Origin().WithFix(remedy.RemoveEntryOf.With("devices.allow")), fact.Allow, fact.Write)
	}
}

// readCommands states the denials. One of several words holds for what an agent starts only with the policy `argv`.
func (s *settings) readCommands(commands *doc.Node) {
	for _, entry := range commands.Get("deny").Items() {
		origin := entry.Origin()
		if strings.Contains(entry.Text(), " ") && commands.Get("runtimeExecPolicy").Text() != "argv" {
			origin.Condition = "the command is given to fence itself"
		}
		s.Grants().Command(fact.Deny, agentconfig.PrefixPattern(entry.Text()), entry.Text(), origin)
	}
	if len(commands.Get("allow").Items()) > 0 {
		for rule := range fact.Of[fact.CommandRule](s.Subject) {
			rule.Condition = "no entry of `command.allow` matches"
		}
	}
}

// finish states what holds for all that the sandbox wraps. A base that was not read may open anything.
func (s *settings) finish(isWhole bool) {
	implied := fact.Origin{At: s.Subject.At, State: fact.Implied}
	s.Guard(fact.AgentSandbox, true, implied)
	s.Guard(fact.NoUnsandboxedRetry, true, implied)
	s.Covers(implied, fact.Tools()...)
	srt.StateWritableSettings(s.Layer, userFile)
	if loopback := cmp.Or(s.loopback, s.binding); loopback != nil {
		s.Subject.Add(loopback)
	}
	isOpen := s.Subject.Lacks(fact.EgressDenied)
	for rule := range fact.Of[fact.Destination](s.Subject) {
		if rule.Effect == fact.Deny && isOpen {
			rule.Condition = "the program uses the proxy"
		}
	}
	if !isWhole {
		for problem := range fact.Of[fact.Problem](s.Subject) {
			problem.Confining = problem.Kind == fact.Unknown
		}
		return
	}
	for _, name := range []fact.GuardName{fact.ConfinedWrites, fact.EgressDenied, fact.NoLoopback} {
		if s.Subject.Guard(name) == nil {
			s.Guard(name, true, implied)
		}
	}
	if s.hidesHome || srt.HidesCredentials(s.Subject) {
		s.Guard(fact.HiddenCredentials, true, implied)
	} else {
		s.Guard(fact.HiddenCredentials, false, fact.DefaultedAt(implied.At).WithFix(remedy.AddCredentialStoresTo))
	}
}
