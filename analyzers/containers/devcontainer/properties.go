package devcontainer

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// readShared reads the properties that apply however the container is started, and in an image's label.
func (d *definition) readShared() {
	// False cannot undo what a Feature, a label or the service asks for. Any text counts as true, "false" too.
	if privileged := d.root.Get("privileged"); privileged.True() || privileged.Is(doc.String) && privileged.Text() != "" {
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
	for _, property := range []string{"containerEnv", "remoteEnv"} {
		for _, variable := range d.root.Get(property).Members() {
			d.readVariable(variable)
		}
	}
	for _, secret := range d.root.Get("secrets").Members() {
		d.Subject.Add(&fact.Variable{Origin: secret.Origin(), Name: secret.Key, Supply: fact.FromStore})
	}
}

func (d *definition) readUser(user *doc.Node) { d.User(d.text(user), user.Origin()) }

func (d *definition) readMount(mount *doc.Node) {
	spec, origin := container.ParseMount(d.text(mount)), mount.Origin()
	if mount.Is(doc.Map) {
		spec, origin = container.MountSpec{Source: d.text(mount.Get("source")), Target: d.text(mount.Get("target"))}, mount.Nearest("source").Origin()
		spec.Kind = cmp.Or(container.MountKind(mount.Get("type").Text()), container.KindOf(spec.Source))
	}
	switch readOnly := cmp.Or(mount.Get("readonly"), mount.Get("readOnly")); {
	case d.isComposed && (spec.ReadOnly || readOnly.True()):
		d.ineffective(mount, flaw.ReadOnlyMountIgnored.With(spec.Target), remedy.MoveToComposeService)
		spec.ReadOnly = false
	case readOnly.True():
		d.ineffective(readOnly, flaw.ReadOnlyMountIgnored.With(spec.Target), remedy.MountByString)
	}
	d.Mount(spec, origin)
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
