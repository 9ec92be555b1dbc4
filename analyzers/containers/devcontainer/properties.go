package devcontainer

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// readShared reads the properties that apply however the container is started, and in an image's label.
func (d *definition) readShared() {
	// False cannot undo what a Feature, a label or the service asks for.
	if privileged := d.root.Get("privileged"); privileged.True() {
		d.Guard(fact.Unprivileged, false, privileged.Origin().WithFix(remedy.Remove.With(`"privileged": true`)))
	}
	for _, capability := range d.root.Get("capAdd").OneOrMany() {
		d.AddCapabilities(d.text(capability), capability.Origin().WithFix(remedy.RemoveItFrom.With("capAdd")))
	}
	for _, option := range d.root.Get("securityOpt").OneOrMany() {
		d.SecurityOption(d.text(option), option.Origin())
	}
	// One mount past the limit has it reported, and the rest would be dropped.
	mounts := d.root.Get("mounts").OneOrMany()
	for _, mount := range mounts[:min(len(mounts), analyzers.MaxFacts+1)] {
		d.readMount(mount)
	}
	// An agent runs in a terminal or an extension, and so as the remote user.
	if user := cmp.Or(d.root.Get("remoteUser"), d.root.Get("containerUser")); user.Present() {
		d.User(d.text(user), user.Origin())
	}
	for _, property := range []string{"containerEnv", "remoteEnv"} {
		for _, variable := range d.root.Get(property).Members() {
			d.readVariable(variable)
		}
	}
	for _, secret := range d.root.Get("secrets").Members() {
		d.Subject.Add(&fact.Variable{Origin: secret.Origin(), Name: secret.Key, Supply: fact.FromStore})
	}
}

func (d *definition) readMount(mount *doc.Node) {
	if !mount.Is(doc.Map) {
		d.Mount(container.ParseMount(d.text(mount)), mount.Origin())
		return
	}
	spec := container.MountSpec{Source: d.text(mount.Get("source")), Target: d.text(mount.Get("target"))}
	spec.Kind = cmp.Or(container.MountKind(mount.Get("type").Text()), container.KindOf(spec.Source))
	d.Mount(spec, mount.Nearest("source").Origin())
}

func (d *definition) readVariable(entry *doc.Node) {
	if !entry.Present() {
		return
	}
	match := variablePattern().FindStringSubmatch(entry.Text())
	isWhole := match != nil && match[0] == entry.Text()
	if isWhole && match[1] == containerScope {
		return // It copies what the container already has.
	}
	variable := d.ctx.Secrets.Variable(d.Subject, entry.Key, d.text(entry), entry.Origin())
	// The host's value wins over a default, which stays as the value.
	if isWhole && isHostScope(match[1]) {
		variable.Inherit(match[2])
	}
}
