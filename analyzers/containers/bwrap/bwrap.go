// Package bwrap reads the command line of bubblewrap 0.12.
package bwrap

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Program reads a bwrap command line.
func Program() analyzers.Program { return analyzers.Program{Names: []string{"bwrap"}, Read: read} }

var fixes = &container.Fixes{
	User:       remedy.Remove.With("--uid 0"),
	Capability: remedy.RemoveThis.With("--cap-add"),
	Guards: map[fact.GuardName]*fact.Fix{
		fact.PrivateNetwork: remedy.UnshareNetwork,
		fact.EgressDenied:   remedy.UnshareNetwork,
		fact.PrivatePIDs:    remedy.AddEither.With("--unshare-pid", "--unshare-all"),
		fact.PrivateIPC:     remedy.AddEither.With("--unshare-ipc", "--unshare-all"),
		fact.ReadOnlyRoot:   remedy.AddAfterMounts.With("--remount-ro /"),
	},
}

// A sandbox is one command line that is being read.
type sandbox struct {
	container.Workload
	ctx *analyzers.Context
	// chosen holds the flags that decide each safeguard.
	chosen map[fact.GuardName][]fact.Safeguard
	user   *argv.Option
	mounts []*mount
	// mountedAt holds the last bind mount at each target.
	mountedAt map[string]*mount
	// added holds the flag that adds each capability, until a later one drops it.
	added map[string]argv.Option
	// cleared is set once the environment is certain to be emptied.
	cleared bool
	asRoot  bool
	unknown int
}

// maxUnknown bounds the unknown flags that are named; any one of them shows that the command was not read in full.
const maxUnknown = 20

func read(ctx *analyzers.Context, _ *fact.Subject, command analyzers.Invocation) {
	options, inner := grammar.Parse(command.Words[1:])
	if len(options) == 0 || options[0].Name == "--version" || options[0].Name == "--help" || isProbe(inner) {
		return
	}
	at := command.Words[0].At
	name := path.Base(at.Path)
	subject := ctx.Declare(fact.Subject{Kind: fact.KindContainer, OfProcess: true, Name: name, Label: "bubblewrap sandbox " + name, At: at})
	if command.Phase == fact.PhaseSession {
		subject.Role = fact.Helper
	}
	s := sandbox{
		Workload: container.Workload{Subject: subject, Dir: command.Dir, Fixes: fixes},
		ctx:      ctx, chosen: map[fact.GuardName][]fact.Safeguard{}, mountedAt: map[string]*mount{}, added: map[string]argv.Option{},
	}
	// Started by root, the guest stays root with every capability, and can remount what is read-only. Another uid loses them.
	if s.asRoot = command.AsRoot; s.asRoot && !slices.ContainsFunc(options.Values("--uid"), func(uid shell.Word) bool { return uid.Text != "0" }) {
		s.added["ALL"] = argv.Option{Name: "--cap-add", Origin: fact.Origin{At: at, State: fact.Implied, Fix: remedy.Add.With("--cap-drop ALL")}}
	}
	for _, each := range options {
		s.apply(each)
	}
	s.stateMounts()
	if !options.Has("--new-session", "--seccomp", "--add-seccomp-fd") {
		subject.Add(&fact.Loophole{Origin: fact.DefaultedAt(at).WithFix(remedy.Add.With("--new-session")), Setting: "--new-session", Opens: hole.TerminalShared})
	}
	s.Runner(ctx, fact.PhaseGuest).StartGiven(nil, inner)
	s.finish(fact.DefaultedAt(at))
}

// isProbe recognises a run that only tests whether bubblewrap works.
func isProbe(inner []shell.Word) bool { return len(inner) == 1 && path.Base(inner[0].Text) == "true" }

func (s *sandbox) apply(given argv.Option) {
	// What a descriptor leads to is not on the command line.
	if given.Unknown || given.Name == "--bind-fd" || given.Name == "--ro-bind-fd" {
		if s.unknown++; s.unknown <= maxUnknown {
			s.Unknown(flaw.UnjudgedSandboxWord.With(given.Name), given.Origin)
		}
		return
	}
	if _, arity, _ := flags.Lookup(given.Name); len(given.Values) < int(arity) {
		return
	}
	origin := container.Decided(given.Origin, "")
	switch name := strings.TrimSuffix(given.Name, "-try"); name {
	case "--bind", "--dev-bind", "--ro-bind":
		s.bind(given, given.Values[0], given.Values[1], name == "--ro-bind")
	case "--overlay-src":
		s.bind(given, given.Values[0], given.Values[0], true)
	case "--overlay":
		s.bind(given, given.Values[0], given.Values[2], false)
	case "--tmpfs":
		s.scratch(given.Values[0], origin)
	case "--remount-ro":
		s.remountReadOnly(given.Values[0], origin)
	case "--not-a-security-boundary":
		s.Subject.Add(&fact.Loophole{Origin: origin.WithFix(remedy.Remove.With(name)), Setting: name, Opens: hole.MountFlagsOptional})
	case "--unshare-all":
		s.choose(origin, true, fact.PrivateNetwork, fact.PrivatePIDs, fact.PrivateIPC, fact.PrivateCgroups)
	case "--unshare-net", "--share-net":
		s.choose(origin, name == "--unshare-net", fact.PrivateNetwork)
	case "--unshare-pid":
		s.choose(origin, true, fact.PrivatePIDs)
	case "--unshare-ipc":
		s.choose(origin, true, fact.PrivateIPC)
	case "--unshare-cgroup":
		s.choose(origin, true, fact.PrivateCgroups)
	case "--seccomp", "--add-seccomp-fd":
		s.choose(origin, true, fact.Seccomp)
	case "--uid":
		s.user = &given
	case "--cap-add":
		if capability := container.CapabilityName(given.Value().Text); given.Certain() || s.added[capability].Name == "" {
			s.added[capability] = given
		}
	case "--cap-drop":
		if capability := container.CapabilityName(given.Value().Text); given.Certain() && capability == "ALL" {
			clear(s.added)
		} else if given.Certain() {
			delete(s.added, capability)
		}
	case "--clearenv":
		s.cleared = s.cleared || origin.Certain()
	case "--setenv":
		s.ctx.Secrets.Variable(s.Subject, given.Values[0].Text, given.Values[1].Text, origin)
	case "--unsetenv":
		s.Subject.Add(&fact.Variable{Origin: origin, Name: given.Values[0].Text, Supply: fact.Withheld})
	case "--args":
		s.Unknown(flaw.FlagsFromDescriptor, given.Origin)
	}
}

// choose records a flag. A certain one overrides those before it.
func (s *sandbox) choose(origin fact.Origin, on bool, guards ...fact.GuardName) {
	for _, name := range guards {
		if origin.Condition == "" {
			s.chosen[name] = nil
		}
		s.chosen[name] = append(s.chosen[name], fact.Safeguard{Origin: origin, On: on})
	}
}

// asksForSupport recognises a condition such as `$HAS_PID_NS = 1`, by which a launcher leaves out only what the kernel refuses.
func asksForSupport(condition string) bool {
	words := knowledge.WordsOf(condition)
	hasAny := func(list string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return has.Field(list, word) })
	}
	return hasAny("has have can supports supported") && hasAny("ns namespace namespaces unshare") && !has.Any(condition, "&&", " and ", "!")
}

// finish states the safeguards. Unlike an engine, bubblewrap shares all that it is not told to separate.
func (s *sandbox) finish(absent fact.Origin) {
	for _, name := range []fact.GuardName{fact.Isolated, fact.Unprivileged, fact.NoNewPrivileges, fact.DroppedCapabilities} {
		s.Guard(name, true, absent)
	}
	for _, name := range []fact.GuardName{fact.PrivateNetwork, fact.PrivatePIDs, fact.PrivateIPC, fact.ReadOnlyRoot} {
		switch choices := s.chosen[name]; {
		case len(choices) > 0 && asksForSupport(choices[0].Condition):
			fallback := absent
			fallback.Condition = fact.OptIn("the host lacks that namespace")
			s.Guard(name, false, fallback)
		case len(choices) == 0 || choices[0].Condition != "":
			s.Guard(name, false, absent)
		}
	}
	for _, name := range []fact.GuardName{fact.PrivateNetwork, fact.PrivatePIDs, fact.PrivateIPC, fact.ReadOnlyRoot, fact.PrivateCgroups, fact.Seccomp} {
		for _, choice := range s.chosen[name] {
			s.Guard(name, choice.On, choice.Origin)
		}
	}
	if network := s.Subject.Guard(fact.PrivateNetwork); network != nil {
		s.Guard(fact.EgressDenied, network.On, network.Origin)
	}
	for _, name := range slices.Sorted(maps.Keys(s.added)) {
		s.AddCapabilities(name, s.added[name].Origin)
	}
	switch {
	case s.user != nil:
		s.User(strings.Replace(s.user.Values[0].Text, "${UID}", fact.NonRoot, 1), s.user.Origin)
	case s.asRoot:
		s.User("root", fact.Origin{At: absent.At, State: fact.Implied, Fix: remedy.Remove.With("sudo")})
	default:
		s.User(fact.NonRoot, absent)
	}
	if !s.cleared {
		origin := absent.WithFix(remedy.ClearEnvironment)
		s.Subject.Add(&fact.Variable{Origin: origin, Name: fact.AllVariables, Supply: fact.Inherited})
	}
}
