package compose

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// plainKeys hold values in the grammar that the engine's flags have too.
var plainKeys = map[string]func(container.Workload, string, fact.Origin){
	"cap_add":             container.Workload.AddCapabilities,
	"cap_drop":            container.Workload.DropCapabilities,
	"device_cgroup_rules": container.Workload.DeviceRule,
	"extra_hosts":         container.Workload.ExtraHost,
	"security_opt":        container.Workload.SecurityOption,
	"user":                container.Workload.User,
}

var namespaceKeys = map[string]fact.GuardName{
	"pid": fact.PrivatePIDs, "ipc": fact.PrivateIPC, "userns_mode": fact.PrivateUsers, "cgroup": fact.PrivateCgroups,
}

// protectiveKeys are those whose misspelling would otherwise pass for a protection.
var protectiveKeys = []string{"cap_drop", "network_mode", "pids_limit", "read_only", "security_opt"}

func (s *service) read() {
	s.Subject.Add(&fact.Handle{Origin: s.node.Origin(), Door: fact.ComposeService, Name: s.node.Key})
	if name := s.node.Get("container_name"); name.Present() {
		s.Subject.Add(&fact.Handle{Origin: name.Origin(), Door: fact.ContainerName, Name: name.Text()})
	}
	s.readImage()
	for _, setting := range s.node.Members() {
		if read, isPlain := plainKeys[setting.Key]; isPlain {
			for _, value := range setting.OneOrMany() {
				read(s.Workload, value.Text(), s.origin(value))
			}
		} else if guard, isNamespace := namespaceKeys[setting.Key]; isNamespace {
			mode := setting
			if name, isShared := strings.CutPrefix(mode.Text(), "service:"); isShared {
				mode = cmp.Or(s.definition("services", name).Get(setting.Key), mode)
			}
			s.Namespace(guard, mode.Text(), s.origin(setting))
		} else if meant, isSlip := doc.NearMiss(setting.Key, protectiveKeys); isSlip {
			reason := flaw.UnknownComposeKey.With(setting.Key)
			s.Subject.Add(&fact.Problem{Origin: setting.Origin().WithFix(remedy.Write.With(meant)), Kind: fact.Ineffective, Reason: reason})
		}
	}
	s.readSwitch("privileged", fact.Unprivileged, false)
	s.readSwitch("read_only", fact.ReadOnlyRoot, true)
	s.readLimits()
	s.readMounts()
	s.readVariables()
	s.readNetwork()
	s.readPorts()
	s.readCommands()
}

// readSwitch states a safeguard that is on when a key has one of its two values.
func (s *service) readSwitch(key string, guard fact.GuardName, safe bool) {
	setting := s.node.Get(key)
	if value, isBool := setting.Bool(); isBool {
		s.Guard(guard, value == safe, s.origin(setting))
	} else if container.IsUnknown(setting.Text()) {
		s.Guard(guard, true, container.Decided(s.origin(setting), setting.Text()))
	} else if setting.Text() != "" {
		s.refuse(setting, flaw.ComposeNotBoolean.With(key))
	}
}

func (s *service) readLimits() {
	deployed := s.node.Get("deploy", "resources", "limits")
	isLimit := func(limit *doc.Node) bool { return container.IsLimit(limit.Text()) }
	for _, limit := range []*doc.Node{s.node.Get("mem_limit"), s.node.Get("cpus"), s.node.Get("cpu_quota"), s.node.Get("pids_limit"), deployed} {
		if isLimit(limit) || slices.ContainsFunc(limit.Members(), isLimit) {
			s.Guard(fact.ResourceLimits, true, limit.Origin())
			return
		}
	}
}

func (s *service) readImage() {
	image, build := s.node.Get("image"), s.node.Get("build")
	s.NamedFor(s.node.Get("container_name").Text(), s.node.OriginOf("container_name"))
	if build.Present() {
		// The image's name is then only the tag of the build.
		s.NamedFor(image.Text(), image.Origin())
		s.readBuild(build)
	} else if image.Present() {
		s.base = s.Image(image.Text(), s.origin(image)).Reference
	}
}

func (s *service) readBuild(settings *doc.Node) {
	context := settings.Get("context")
	build := dockerfile.Build{
		Context: Locate(context.Text(), s.dirOf(cmp.Or(context, settings))),
		Target:  settings.Get("target").Text(), Args: map[string]string{}, From: settings.OriginOf("dockerfile"),
	}
	build.File, build.From.State = Locate(cmp.Or(settings.Get("dockerfile").Text(), "Dockerfile"), build.Context), fact.Stated
	for _, argument := range settings.Get("args").Members() {
		if _, isSecret := s.ctx.Secrets.Assess(s.Subject, argument.Key, argument.Text(), argument.Origin()); !isSecret && argument.Present() {
			build.Args[argument.Key] = argument.Text()
		}
	}
	var image dockerfile.Image
	before := len(s.Subject.Facts)
	switch inline := settings.Get("dockerfile_inline"); {
	case inline.Present():
		image = dockerfile.ReadSource(s.ctx, s.Subject, s.ctx.Sources.Text(inline.Text(), inline.At), build)
	case strings.Contains(build.Context, "://") || strings.HasPrefix(context.Text(), "git@"):
		s.Subject.Add(&fact.Problem{Origin: context.Origin(), Kind: fact.Unknown, Reason: flaw.RemoteBuildContext})
	case s.affordFile(build.File, settings.At):
		image = dockerfile.Read(s.ctx, s.Subject, build)
		s.afford(len(s.Subject.Facts), settings.At)
	}
	s.base, s.Copies, s.named = image.Base, image.Copies, image.Named
	if tag := s.node.Get("image"); tag.Present() {
		s.Subject.Add(&fact.ImageBuild{Origin: tag.Origin(), References: []string{tag.Text()}, Dockerfile: build.File, Context: build.Context, Stage: build.Target})
	}
	if given := cmp.Or(s.node.Get("command"), s.node.Get("entrypoint")); given.Present() {
		image.Command = append(strings.Fields(given.Text()), given.Texts()...)
	}
	if image.Base != "" {
		// The service's own name still counts, unlike its tag.
		built := &fact.Subject{Name: s.Subject.Name, Facts: s.Subject.Facts[before:]}
		s.RunsOwnProgram(built, image.Command, settings.Origin())
	}
}

func (s *service) readCommands() {
	runner := s.Runner(s.ctx, fact.PhaseGuest)
	s.StartImageAsLastUser()
	if entrypoint := s.node.Get("entrypoint"); entrypoint.Present() {
		s.SkipImageStart()
		for user := range fact.Of[fact.User](s.Subject) {
			user.DropsTo = runner.DropsTo(shell.Texts(s.words(entrypoint)))
		}
	}
	entrypoint, command := s.words(s.node.Get("entrypoint")), s.words(s.node.Get("command"))
	if s.node.Get("build").Present() && len(command) > 0 && slices.Contains([]string{"echo", "true"}, path.Base(command[0].Text)) {
		// The service is only there to build an image, which is then run some other way.
		runner.Start(entrypoint, command)
	} else {
		runner.StartGiven(entrypoint, command)
	}
	runner.RunNamed(s.named)
	for _, hook := range slices.Concat(s.node.Get("pre_start").Items(), s.node.Get("post_start").Items(), s.node.Get("pre_stop").Items()) {
		runner.Exec(s.words(hook.Get("command")))
	}
	test := s.node.Get("healthcheck", "test")
	if items := test.Items(); len(items) > 1 && items[0].Text() == "CMD" {
		runner.Exec(analyzers.Words(items[1:]...))
	} else if len(items) > 1 {
		test = items[1]
	}
	if test.Is(doc.String) {
		runner.Shell(test.Text(), test.At, s.ctx.Sources.Text)
	}
}

// words splits a command as Compose does: by a shell's quoting, but without a shell.
func (s *service) words(command *doc.Node) []shell.Word {
	if command.Text() == "" {
		return analyzers.Words(command.Items()...)
	}
	words, err := shell.Fields(s.ctx.Sources.Text(command.Text(), command.At))
	if err != nil {
		s.Subject.Add(&fact.Problem{Origin: command.Origin(), Kind: fact.Unknown, Reason: flaw.UnpairedQuotes})
	}
	return words
}
