package dockerrun

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// maxUnread bounds the unknown flags of one command that are named; any one of them shows that it was not read in full.
const maxUnread = 20

// ReadFlags states what words say that are all flags of a run, as a dev container's runArgs are.
// The networks that it knows are those that the workload's own commands created.
func ReadFlags(ctx *analyzers.Context, workload container.Workload, words []shell.Word) {
	line := parse(argv.Grammar{Flags: runFlags, Mixed: true}, words, func([]shell.Word) bool { return true })
	line.unread = append(line.unread, line.operands...)
	apply(ctx, workload.Subject, workload, line)
	answerTo(workload.Subject, line, false)
}

func apply(ctx *analyzers.Context, runner *fact.Subject, w container.Workload, line commandLine) {
	joinNetworks(runner, w, line)
	for _, name := range []string{"memory", "cpus", "cpu-quota", "pids-limit"} {
		if limit, _ := line.value(name); container.IsLimit(limit.value) {
			w.Guard(fact.ResourceLimits, true, container.Decided(limit.Origin, ""))
		}
	}
	for _, given := range line.flags {
		if read, isPlain := plainFlags[given.name]; isPlain {
			read(w, given.value, given.Origin)
		} else if guard, isNamespace := namespaceFlags[given.name]; isNamespace {
			w.Namespace(guard, given.value, given.Origin)
		} else {
			applyOther(ctx, w, given)
		}
	}
	for _, word := range line.unread[:min(len(line.unread), maxUnread)] {
		name, _, _ := strings.Cut(word.Text, "=")
		if meant, isSlip := meantFlag(ctx, name, word.At); isSlip {
			w.Unknown(flaw.MisspeltContainerFlag.With(name, meant), word.Origin)
		} else if container.IsUnknown(word.Text) {
			w.Unknown(flaw.ComputedContainerFlags.With(name), word.Origin)
		} else {
			w.Unknown(flaw.UnknownContainerFlag.With(name), word.Origin)
		}
	}
}

// slipCost is what comparing a word with every flag takes from the budget.
const slipCost = 1000

// meantFlag returns the flag of which a word is a misspelling.
func meantFlag(ctx *analyzers.Context, written string, at fact.Position) (string, bool) {
	if strings.HasPrefix(written, "$") || !ctx.Afford(at, slipCost) {
		return "", false
	}
	return doc.NearMiss(strings.TrimLeft(written, "-"), runFlagNames())
}

var plainFlags = map[string]func(container.Workload, string, fact.Origin){
	"add-host":           container.Workload.ExtraHost,
	"cap-add":            container.Workload.AddCapabilities,
	"cap-drop":           container.Workload.DropCapabilities,
	"device":             container.Workload.Device,
	"device-cgroup-rule": container.Workload.DeviceRule,
	"publish":            container.Workload.Publish,
	"security-opt":       container.Workload.SecurityOption,
}

var namespaceFlags = map[string]fact.GuardName{
	"pid": fact.PrivatePIDs, "ipc": fact.PrivateIPC, "userns": fact.PrivateUsers, "cgroupns": fact.PrivateCgroups,
}

// callerIDs are the variables in which shells keep who runs the script.
var callerIDs = []string{"${UID}", "${EUID}", "${USER}"}

func applyOther(ctx *analyzers.Context, w container.Workload, given flag) {
	enabled := given.isOn()
	known := container.Decided(given.Origin, "")
	switch given.name {
	case "privileged":
		w.Guard(fact.Unprivileged, !enabled, given.Origin)
	case "read-only":
		w.Guard(fact.ReadOnlyRoot, enabled, given.Origin)
	case "user":
		if name, _, _ := strings.Cut(given.value, ":"); slices.Contains(callerIDs, name) {
			given.value = fact.NonRoot
		}
		w.User(given.value, given.Origin)
	case "uidmap", "subuidname":
		w.Guard(fact.PrivateUsers, true, known)
	case "volume":
		w.Mount(container.ParseVolume(given.value), given.Origin)
	case "mount":
		w.Mount(container.ParseMount(given.value), given.Origin)
	case "tmpfs":
		target, _, _ := strings.Cut(given.value, ":")
		w.Mount(container.MountSpec{Target: target}, given.Origin)
	case "volumes-from":
		w.Unknown(flaw.MountsFromElsewhere.With(given.value), given.Origin)
	case "pod", "pod-id-file":
		// A new pod takes its network from this command's flags.
		if !strings.HasPrefix(given.value, "new:") {
			w.Network("container:"+given.value, given.Origin)
		}
	case "seccomp-policy":
		if given.value != "default" {
			container.UnreadConfinement(w.Subject, given.Origin, flaw.UnreadSeccompProfile)
		}
	case "creds":
		_, password, _ := strings.Cut(given.value, ":")
		ctx.Secrets.Assess(w.Subject, "registry password", password, known)
	case "env":
		variable(ctx, w, given)
	case "env-file":
		dotenv.Pass(ctx, w.Subject, fact.HostPath(given.value, w.Dir), known)
	case "secret":
		podmanSecret(w, given.value, known)
	default:
		if enabled {
			applySwitch(w, given)
		}
	}
}

func applySwitch(w container.Workload, given flag) {
	switch given.name {
	case "use-api-socket":
		w.EngineSocket(given.Origin)
	case "publish-all":
		w.Listen("", "every exposed port", given.Origin)
	case "env-host":
		w.Subject.Add(&fact.Variable{Origin: given.Origin, Name: fact.AllVariables, Supply: fact.Inherited})
	}
}

func variable(ctx *analyzers.Context, w container.Workload, given flag) {
	name, value, hasValue := strings.Cut(given.value, "=")
	origin := container.Decided(given.Origin, name)
	if prefix, isPrefix := strings.CutSuffix(name, "*"); isPrefix && !hasValue && prefix != "" {
		inheritPrefix(w, prefix, origin)
		return
	}
	if !hasValue || strings.HasPrefix(value, "$(") {
		w.Subject.Add(&fact.Variable{Origin: origin, Name: name, Supply: fact.Inherited})
		return
	}
	ctx.Secrets.Variable(w.Subject, name, value, origin)
}

// inheritPrefix states Podman's "PREFIX*", which hands over every variable whose name starts so.
func inheritPrefix(w container.Workload, prefix string, origin fact.Origin) {
	if key, isCloud := knowledge.CloudKeyStarting(prefix); isCloud {
		w.Subject.Add(&fact.Variable{Origin: origin, Name: key, Supply: fact.Inherited})
	} else if !has.AnyPrefix(prefix, "LC_", "LANG", "TERM", "COLOR", "XDG_") {
		w.Subject.Add(&fact.Variable{Origin: origin, Name: fact.AllVariables, Supply: fact.Inherited, From: prefix + "*"})
	}
}

// podmanSecret reads "NAME[,type=env][,target=TARGET]".
func podmanSecret(w container.Workload, spec string, origin fact.Origin) {
	name, _, _ := strings.Cut(spec, ",")
	name = strings.TrimPrefix(name, "source=")
	w.Subject.Add(&fact.Variable{Origin: origin, Name: cmp.Or(container.ParseMount(spec).Target, name), Supply: fact.FromStore, From: name})
}
