package systemd

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

var fixes = &container.Fixes{
	User:       remedy.SetEither.With("User=agent", "DynamicUser=yes"),
	Capability: remedy.RemoveItFrom.With("AmbientCapabilities="),
	Guards: map[fact.GuardName]*fact.Fix{
		fact.Isolated:          remedy.SetThree.With("ProtectSystem=strict", "ProtectHome=tmpfs", "BindPaths=CHECKOUT"),
		fact.HiddenCredentials: remedy.SetWith.With("ProtectHome=tmpfs", "BindPaths=CHECKOUT"),
		fact.ConfinedWrites:    remedy.SetWith.With("ProtectHome=tmpfs", "BindPaths=CHECKOUT"),
		fact.ReadOnlyRoot:      remedy.Set.With("ProtectSystem=strict"),
		fact.NoNewPrivileges:   remedy.Set.With("NoNewPrivileges=yes"),
		fact.EgressDenied:      remedy.AllowOnlyProxyAddress,
	},
}

// A service is a unit with the subject that it makes.
type service struct {
	*unit
	container.Workload
	// ctx is one that is set aside during a trial.
	ctx *analyzers.Context
}

// readService judges a unit if an agent runs in it. Any other, whatever its name, only runs commands on the host.
func (u *unit) readService(run func(service, fact.Phase)) {
	trial := service{u, container.Workload{Subject: &fact.Subject{Kind: fact.KindContainer}, Dir: ".", Fixes: fixes}, u.ctx.Aside()}
	trial.stateVariables()
	trial.Guard(fact.Isolated, trial.isConfined(trial.view()), fact.DefaultedAt(u.at))
	run(trial, fact.PhaseGuest)
	s := service{u, trial.Workload, u.ctx}
	if !trial.runsAgent() {
		s.Subject = u.ctx.FileSubject(u.at.Path)
		for _, each := range u.words("Environment") {
			name, value, _ := strings.Cut(each.Text, "=")
			u.ctx.Secrets.Assess(s.Subject, name, value, container.Decided(each.Origin, ""))
		}
		run(s, fact.PhaseManual)
		return
	}
	s.Subject = u.ctx.Declare(fact.Subject{Kind: fact.KindContainer, OfProcess: true, Name: u.name, Label: "systemd unit " + u.name, At: u.at, Role: fact.Guest})
	absent := fact.DefaultedAt(u.at)
	s.stateUser(absent)
	s.stateVariables()
	s.stateFiles(absent)
	s.stateNetwork(absent)
	run(s, fact.PhaseGuest)
}

// runsAgent reports whether a unit starts an agent. If its program is not read, an agent's variables or home show one.
func (s service) runsAgent() bool {
	if uses := fact.All[fact.AgentUse](s.Subject); len(uses) > 0 {
		// A unit that only keeps an agent up to date is no place of work.
		isUnread := func(problem *fact.Problem) bool { return problem.Kind == fact.NotUnderstood }
		return slices.ContainsFunc(uses, func(use *fact.AgentUse) bool { return use.Starts }) || slices.ContainsFunc(fact.All[fact.Problem](s.Subject), isUnread)
	}
	for _, each := range s.words("ReadWritePaths", "BindPaths") {
		s.Subject.Add(&fact.Mount{Target: string(s.placeOf(each.Text))})
	}
	isEngine := has.Any(s.last("ExecStart").value, "docker", "podman")
	return !isEngine && container.ShowsAgent(s.Subject)
}

// runCommands reads a unit's commands. One that starts with "+" runs outside its sandbox.
func (u *unit) runCommands(s service, phase fact.Phase) {
	runner := s.Runner(s.ctx, phase)
	runner.Variables = map[string]string{}
	for _, each := range u.words("Environment") {
		if name, value, _ := strings.Cut(each.Text, "="); !container.IsUnknown(value) && !strings.ContainsAny(name, "${") {
			runner.Variables[name] = value
		}
	}
	for _, given := range slices.Concat(u.settings["ExecStartPre"], u.settings["ExecStart"], u.settings["ExecStartPost"]) {
		text := strings.TrimLeft(given.value, "-@:+!|")
		if strings.Contains(given.value[:len(given.value)-len(text)], "+") {
			script := analyzers.Script{Source: s.ctx.Sources.Text(text, given.At), Setting: analyzers.Setting{Dir: ".", Phase: fact.PhaseManual}}
			s.ctx.Shell(s.ctx.FileSubject(given.At.Path), script)
		} else {
			runner.Shell(strings.ReplaceAll(text, "$$", "$"), given.At, s.ctx.Sources.Text)
		}
	}
}

func (s service) stateUser(absent fact.Origin) {
	switch user := s.last("User"); {
	case s.isOn("DynamicUser"), s.manager == userManager, container.IsUnknown(user.value):
		s.User(fact.NonRoot, absent)
	case user.value != "":
		s.User(user.value, user.Origin)
	case s.manager == systemManager:
		s.User("root", fact.Origin{At: absent.At, State: fact.Implied})
	}
	s.Guard(fact.NoNewPrivileges, s.isOn("NoNewPrivileges") || s.isOn("DynamicUser"), absent)
	for _, added := range s.words("AmbientCapabilities") {
		s.AddCapabilities(added.Text, added.Origin)
	}
	for _, group := range s.words("SupplementaryGroups", "Group") {
		if group.Text == "docker" {
			s.Subject.Add(&fact.Socket{Origin: group.WithFix(remedy.Remove.With("docker")), Path: "/var/run/docker.sock"})
		}
	}
}

func (s service) stateVariables() {
	for _, each := range s.words("Environment", "PassEnvironment") {
		s.Variable(s.ctx, each)
	}
	for _, file := range s.settings["EnvironmentFile"] {
		dotenv.Pass(s.ctx, s.Subject, fact.HostPath(strings.TrimPrefix(file.value, "-"), "."), file.Origin)
	}
	for _, key := range []string{"LoadCredential", "LoadCredentialEncrypted", "SetCredentialEncrypted", "ImportCredential"} {
		for _, given := range s.settings[key] {
			name, _, _ := strings.Cut(given.value, ":")
			s.Subject.Add(&fact.Variable{Origin: given.Origin, Name: name, Supply: fact.FromStore})
		}
	}
	for _, given := range s.settings["SetCredential"] {
		name, value, _ := strings.Cut(given.value, ":")
		s.ctx.Secrets.Assess(s.Subject, name, value, given.Origin)
	}
}

// addressNames are the ranges that IPAddressAllow knows by name.
var addressNames = map[string]fact.HostPattern{"any": "0.0.0.0/0", "localhost": "127.0.0.0/8", "link-local": "169.254.0.0/16", "multicast": "224.0.0.0/4"}

// hasInternet reports whether a list of address families leaves either version of IP. `systemd-analyze` is content if one is denied.
func hasInternet(families setting) bool {
	list, denies := strings.CutPrefix(families.value, "~")
	hasFour, hasSix := slices.Contains(strings.Fields(list), "AF_INET"), slices.Contains(strings.Fields(list), "AF_INET6")
	return denies && (!hasFour || !hasSix) || !denies && (hasFour || hasSix || container.IsUnknown(list))
}

func (s service) stateNetwork(absent fact.Origin) {
	families, denied := s.last("RestrictAddressFamilies"), s.words("IPAddressDeny")
	deniesAll := slices.IndexFunc(denied, func(each shell.Word) bool { return each.Certain() && (each.Text == "any" || each.Text == "0.0.0.0/0") })
	switch joined := s.last("NetworkNamespacePath"); {
	case joined.value != "":
		s.Unknown(flaw.NetworkFromElsewhere.With(joined.value), joined.Origin)
	case s.isOn("PrivateNetwork"):
		s.Enclose(s.last("PrivateNetwork").Origin)
	case families.value != "" && families.Certain() && !slices.ContainsFunc(s.settings[families.key], hasInternet):
		s.Enclose(families.Origin)
	case deniesAll >= 0 && s.manager != userManager:
		s.Guard(fact.EgressDenied, true, denied[deniesAll].Origin)
		s.Guard(fact.ExternalFilter, true, denied[deniesAll].Origin)
		for _, each := range s.words("IPAddressAllow") {
			host := cmp.Or(addressNames[each.Text], fact.HostPattern(strings.TrimSuffix(each.Text, "/32")))
			s.Subject.Add(&fact.Destination{Origin: each.WithFix(remedy.RemoveRange), Effect: fact.Allow, Host: host, HostOnly: true})
		}
	default:
		s.Guard(fact.EgressDenied, false, absent)
	}
	if len(denied) > 0 && s.manager == userManager {
		s.Subject.Add(&fact.Problem{Origin: denied[0].WithFix(remedy.MakeSystemUnit), Kind: fact.Ineffective, Reason: flaw.AddressFilterOfUser})
	}
}

// hasOwnAccount tells an account that was made for the agent from a person's, whose home holds their keys.
func (s service) hasOwnAccount() bool {
	user := strings.ToLower(s.last("User").value)
	_, isAgent := knowledge.AgentOfName(user)
	return s.isOn("DynamicUser") || !container.IsUnknown(user) && (isAgent || strings.HasPrefix(s.name, user) && user != "" || has.Any(user, "agent", "bot", "svc", "sandbox", "runner", "nobody"))
}
