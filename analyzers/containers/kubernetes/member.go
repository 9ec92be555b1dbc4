package kubernetes

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A member is one container of a pod.
type member struct {
	container.Workload
	ctx  *analyzers.Context
	pod  *pod
	node *doc.Node
}

// containerOnlyKeys are protections that a pod's securityContext cannot hold.
var containerOnlyKeys = []string{"allowPrivilegeEscalation", "capabilities", "readOnlyRootFilesystem"}

var protectiveKeys = append([]string{"runAsNonRoot", "runAsUser", "seccompProfile"}, containerOnlyKeys...)

// ownKernels are parts of the names of runtime classes whose system calls never reach the node's kernel.
var ownKernels = []string{"gvisor", "runsc", "kata", "firecracker"}

func (m member) read(volumes map[string]*doc.Node) {
	if image := m.node.Get("image"); hasImage(m.node) {
		m.Image(setting(image), image.Origin())
	}
	if name := m.node.Get("name"); !strings.HasSuffix(m.Subject.Name, name.Text()) {
		m.NamedFor(name.Text(), name.Origin())
	}
	m.readSwitch(m.pod.spec.Get("hostPID"), fact.PrivatePIDs, false)
	m.readSwitch(m.pod.spec.Get("hostIPC"), fact.PrivateIPC, false)
	m.readSwitch(m.pod.spec.Get("hostNetwork"), fact.PrivateNetwork, false)
	m.readPrivileges()
	m.readProfiles()
	m.readMounts(volumes)
	m.readVariables()
	m.readCommands()
	for _, port := range m.node.Get("ports").Items() {
		if published := port.Get("hostPort"); published.Present() && published.Text() != "0" {
			m.Listen(setting(port.Get("hostIP")), setting(published), published.Origin())
		}
	}
	if limits := cmp.Or(m.node.Get("resources", "limits"), m.pod.spec.Get("resources", "limits")); len(limits.Members()) > 0 {
		m.Guard(fact.ResourceLimits, true, limits.Origin())
	}
}

// readSwitch states a safeguard that is on when a key has one of its two values.
func (m member) readSwitch(key *doc.Node, guard fact.GuardName, safe bool) {
	if value, isBool := key.Bool(); isBool {
		m.Guard(guard, value == safe, key.Origin())
	} else if container.IsUnknown(setting(key)) {
		m.Guard(guard, true, container.Decided(key.Origin(), setting(key)))
	}
}

// inherited returns a field of the container's security context, or else of the pod's.
func (m member) inherited(keys ...string) *doc.Node {
	if own := m.node.Get("securityContext").Get(keys...); own.Present() {
		return own
	}
	return m.pod.spec.Get("securityContext").Get(keys...)
}

func (m member) readPrivileges() {
	own := m.node.Get("securityContext")
	egress.Misspelt(m.Subject, "Kubernetes", own, protectiveKeys...)
	m.readSwitch(own.Get("privileged"), fact.Unprivileged, false)
	if host := m.inherited("windowsOptions", "hostProcess"); host.True() {
		m.Guard(fact.Unprivileged, false, host.Origin().WithFix(remedy.Remove.With("hostProcess: true")))
	}
	m.readSwitch(own.Get("readOnlyRootFilesystem"), fact.ReadOnlyRoot, true)
	m.readSwitch(own.Get("allowPrivilegeEscalation"), fact.NoNewPrivileges, false)
	for _, added := range own.Get("capabilities", "add").OneOrMany() {
		m.AddCapabilities(setting(added), added.Origin())
	}
	for _, dropped := range own.Get("capabilities", "drop").OneOrMany() {
		m.DropCapabilities(setting(dropped), dropped.Origin())
	}
	user := m.inherited("runAsUser")
	if m.pod.isWindows() {
		user = m.inherited("windowsOptions", "runAsUserName")
	}
	if user.Present() {
		m.User(setting(user), user.Origin())
	} else if nonRoot := m.inherited("runAsNonRoot"); nonRoot.True() {
		m.User(fact.NonRoot, nonRoot.Origin())
	}
}

func (m member) readProfiles() {
	annotation := m.pod.metadata.Get("annotations", "container.apparmor.security.beta.kubernetes.io/"+m.node.Get("name").Text())
	m.readProfile(fact.AppArmor, cmp.Or(m.node.Get("securityContext", "appArmorProfile", "type"), annotation, m.inherited("appArmorProfile", "type")))
	m.readProfile(fact.Seccomp, m.inherited("seccompProfile", "type"))
	if label := m.inherited("seLinuxOptions", "type"); label.Present() {
		m.SecurityOption("label=type:"+label.Text(), label.Origin())
	}
	if mount := m.node.Get("securityContext", "procMount"); mount.Text() == "Unmasked" {
		m.Guard(fact.MaskedSystemPaths, false, mount.Origin())
	}
}

func (m member) readProfile(guard fact.GuardName, kind *doc.Node) {
	if kind.Present() {
		m.Guard(guard, !strings.EqualFold(kind.Text(), "Unconfined"), container.Decided(kind.Origin(), setting(kind)))
	}
	if strings.HasPrefix(strings.ToLower(kind.Text()), "localhost") {
		container.UnreadConfinement(m.Subject, kind.Origin(), flaw.ProfileOnNode.With(string(guard)))
	}
}

// defaults differ from an engine's in one thing: Kubernetes applies no seccomp profile unasked.
func (m member) defaults() {
	at := m.node.Nearest("securityContext").Position()
	hasOwnKernel := has.Any(m.pod.spec.Get("runtimeClassName").Text(), ownKernels...)
	if !m.inherited("seccompProfile", "type").Present() && !hasOwnKernel && !m.pod.isWindows() {
		m.Guard(fact.Seccomp, false, fact.DefaultedAt(at)).Detail = "Kubernetes' default, unless the node sets `seccompDefault`"
	}
	if m.Subject.Guard(fact.EgressDenied) == nil {
		m.Guard(fact.EgressDenied, false, fact.DefaultedAt(m.pod.spec.Position()))
	}
	if m.pod.isWindows() {
		m.Defaults(at, container.LinuxOnly...)
	} else {
		m.Defaults(at)
	}
}

func (m member) readCommands() {
	runner := m.Runner(m.ctx, fact.PhaseGuest)
	runner.StartGiven(analyzers.Words(m.node.Get("command").Items()...), analyzers.Words(m.node.Get("args").Items()...))
	for _, hook := range m.node.Get("lifecycle").Members() {
		runner.Exec(analyzers.Words(hook.Get("exec", "command").Items()...))
	}
}

// checkPodContext reports the protections that do nothing where they stand.
func (c *cluster) checkPodContext(p *pod) {
	shared := p.spec.Get("securityContext")
	if shared == nil {
		return
	}
	file := c.ctx.FileSubject(shared.At.Path)
	egress.Misspelt(file, "Kubernetes", shared, protectiveKeys...)
	for _, key := range containerOnlyKeys {
		if misplaced := shared.Get(key); misplaced != nil {
			egress.Ineffective(file, misplaced.Origin().WithFix(remedy.MoveToEachContainer),
				flaw.UnknownPodSecurityKey.With(key))
		}
	}
}
