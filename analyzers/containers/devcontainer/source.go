package devcontainer

import (
	"cmp"
	"path"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/compose"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerrun"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// readCompose makes the named service this guest.
func (d *definition) readCompose() {
	var files []*analyzers.File
	isComplete := true
	for _, name := range d.root.Get("dockerComposeFile").OneOrMany() {
		file, problem := d.ctx.Sources.Require(d.Subject, compose.Locate(d.text(name), d.home), compose.Name, name.Origin())
		if file != nil {
			files = append(files, file)
		} else if problem != nil {
			// One missing file already leaves the confinement unknown.
			problem.Confining, isComplete = isComplete, false
		}
	}
	if len(files) > 0 {
		name := d.root.Get("service").Text()
		service, found := compose.ReadAs(d.ctx, files, name, d.Subject)
		if !found {
			d.Unknown(flaw.MissingComposeService.With(name), d.root.Nearest("service").Origin())
		}
		d.Copies = service.Copies
		d.readImageLabel(service.Base, d.root.Nearest("service"))
	}
	if flags := d.root.Get("runArgs"); len(flags.Items()) > 0 {
		problem := d.ineffective(flags, flaw.RunArgsBesideCompose, remedy.MoveToComposeService)
		problem.Moot = !d.protects(flags)
	}
}

// protects reports whether flags would confine the container if they took effect.
func (d *definition) protects(flags *doc.Node) bool {
	trial := d.Workload
	trial.Subject = &fact.Subject{}
	dockerrun.ReadFlags(d.ctx.Aside(), trial, d.words(flags.Items()))
	for guard := range fact.Of[fact.Safeguard](trial.Subject) {
		if guard.On {
			return true
		}
	}
	return fact.First[fact.User](trial.Subject) != nil
}

func (d *definition) dockerfile() *doc.Node {
	return cmp.Or(d.root.Get("build", "dockerfile"), d.root.Get("dockerFile"))
}

// readSingle reads a container that the tools start themselves, from an image or a Dockerfile.
func (d *definition) readSingle() {
	if file := d.dockerfile(); file.Present() {
		d.readImageLabel(d.readBuild(file), file)
	} else if image := d.root.Get("image"); image.Present() {
		d.readImageLabel(d.Image(d.text(image), image.Origin()).Reference, image)
	}
	switch mount := d.root.Get("workspaceMount"); {
	case mount == nil:
		// The tools mount the repository's root, also when a folder below it is opened.
		d.Mount(container.MountSpec{Kind: container.Bind, Source: string(fact.Checkout), Target: d.folder}, fact.DefaultedAt(d.root.At))
	case mount.Text() != "":
		d.readMount(mount)
	}
	d.readUser(d.root.Get("containerUser"))
	dockerrun.ReadFlags(d.ctx, d.Workload, d.words(d.root.Get("runArgs").Items()))
	for _, port := range d.root.Get("appPort").OneOrMany() {
		if port.Is(doc.Number) {
			d.Listen("127.0.0.1", port.Text(), port.Origin())
		} else {
			d.Publish(d.text(port), port.Origin())
		}
	}
}

// readBuild returns the image that the build starts from.
func (d *definition) readBuild(file *doc.Node) string {
	settings := d.root.Get("build")
	build := dockerfile.Build{
		File: compose.Locate(d.text(file), d.home), Context: compose.Locate(d.text(cmp.Or(settings.Get("context"), d.root.Get("context"))), d.home),
		Target: d.text(settings.Get("target")), Args: map[string]string{}, From: file.Origin(),
	}
	for _, argument := range settings.Get("args").Members() {
		if _, isSecret := d.ctx.Secrets.Assess(d.Subject, argument.Key, d.text(argument), argument.Origin()); !isSecret {
			build.Args[argument.Key] = d.text(argument)
		}
	}
	image := dockerfile.Read(d.ctx, d.Subject, build)
	d.Copies = image.Copies
	return image.Base
}

// readImageLabel states what the label of a well-known image adds. Its remoteUser
// beats containerUser, runArgs, the Dockerfile and the service, whose user only the container's first process has.
func (d *definition) readImageLabel(image string, from *doc.Node) {
	user, isKnown := container.RemoteUser(image)
	if !isKnown {
		return
	}
	d.labelled = fact.User{Origin: fact.Origin{At: from.Position(), State: fact.Implied}, Name: user}
	name := path.Base(container.Repository(image))
	d.addFeature(builtIn[name], "the `"+name+"` image", fact.DefaultedAt(from.Position()).WithFix(remedy.UseBaseImage))
	origin := fact.DefaultedAt(from.Position()).WithFix(remedy.RemoveSudoersFile.With("/etc/sudoers.d/"+user, "no-new-privileges"))
	d.Guard(fact.NoSudo, false, origin).Detail = "the base image"
}
