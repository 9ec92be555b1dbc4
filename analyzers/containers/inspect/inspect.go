// Package inspect reads what `docker inspect` and `podman inspect` print about containers.
//
// Tested with Podman 4.3 and the requests of Docker CLI 28, and checked against the source of moby 29.7.
package inspect

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Format reads a list of containers, or one alone.
func Format() analyzers.Format {
	return analyzers.Format{Name: "container-inspect", Candidates: []string{"*.json"}, Cues: []string{"HostConfig"}, Sniff: sniff, Analyze: analyze}
}

// sniff goes by the first key, which tells the output from an API description that holds an example of it.
func sniff(text string) bool {
	start := strings.TrimLeft(text, "[{ \t\n")
	hasFirstKey := has.AnyPrefix(start, `"Id"`, `"Name"`, `"Config"`, `"HostConfig"`, `"AppArmorProfile"`, `"Created"`, `"State"`, `"Image"`, `"Mounts"`)
	return hasFirstKey && len(start) < len(text) && strings.Contains(text, `"HostConfig"`)
}

var fixes = &container.Fixes{
	User:        remedy.CreateWith.With("--user 10001"),
	Capability:  remedy.CreateWithoutThis.With("--cap-add"),
	Port:        remedy.PublishWith.With("-p 127.0.0.1:PORT:PORT"),
	HostGateway: remedy.CreateWithoutThis.With("--add-host"),
	Guards: map[fact.GuardName]*fact.Fix{
		fact.Unprivileged:        remedy.CreateWithout.With("--privileged"),
		fact.ReadOnlyRoot:        remedy.CreateWithScratchSpace,
		fact.DroppedCapabilities: remedy.CreateWith.With("--cap-drop ALL"),
		fact.NoNewPrivileges:     remedy.CreateWith.With("--security-opt no-new-privileges"),
		fact.PrivatePIDs:         remedy.CreateWithout.With("--pid host"),
		fact.PrivateIPC:          remedy.CreateWithout.With("--ipc host"),
		fact.PrivateUsers:        remedy.CreateWithout.With("--userns host"),
		fact.PrivateCgroups:      remedy.CreateWith.With("--cgroupns private"),
		fact.PrivateNetwork:      remedy.CreateWithout.With("--network host"),
		fact.ResourceLimits:      remedy.CreateWithBoth.With("--memory", "--pids-limit"),
		fact.EgressDenied:        remedy.CreateBehindProxy,
	},
}

// described is one container of the output.
type described struct {
	container.Workload
	root, host *doc.Node
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	for _, root := range ctx.Parse(file, doc.JSON).Root().OneOrMany() {
		if !root.Get("HostConfig").Is(doc.Map) {
			continue
		}
		name := cmp.Or(strings.TrimPrefix(root.Get("Name").Text(), "/"), "unnamed")
		subject := ctx.Declare(fact.Subject{Kind: fact.KindContainer, Name: name, Label: "container " + name, At: root.At})
		d := described{Workload: container.Workload{Subject: subject, Dir: ".", Fixes: fixes}, root: root, host: root.Get("HostConfig")}
		d.readPrivileges()
		d.readNamespaces()
		d.readNetwork()
		d.readMounts()
		d.readConfig(ctx)
		if root.Get("Platform").Text() == "windows" {
			d.Defaults(d.host.Position(), container.LinuxOnly...)
		} else {
			d.Defaults(d.host.Position())
		}
	}
}

func (d described) readConfig(ctx *analyzers.Context) {
	config := d.root.Get("Config")
	if image := config.Get("Image"); image.Present() {
		d.Image(image.Text(), image.Origin())
	}
	// The image's own user is already merged in, so none means root.
	if user := config.Get("User"); user.Text() != "" {
		d.User(user.Text(), user.Origin())
	} else if !strings.HasPrefix(d.host.Get("UsernsMode").Text(), "keep-id") {
		d.User("root", fact.DefaultedAt(d.root.Nearest("Config", "User").Position()))
	}
	d.Environment(ctx, config.Get("Env"))
	entrypoint := config.Get("Entrypoint").OneOrMany()
	if len(entrypoint) == 1 && entrypoint[0].Text() == "" {
		entrypoint = nil
	}
	d.Runner(ctx, fact.PhaseGuest).Start(analyzers.Words(entrypoint...), analyzers.Words(config.Get("Cmd").Items()...))
}
