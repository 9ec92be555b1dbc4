package machines

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func readTart(s *script, c command) {
	const valued = "--dir --disk --serial-path --rosetta --net-bridged --net-softnet-allow --net-softnet-block --net-softnet-expose --root-disk-opts"
	if len(c.Words) < 3 {
		return
	}
	switch c.Words[1].Text {
	case "exec":
		if _, operands := argv.Leading(c.Words[2:], ""); len(operands) > 1 {
			s.named(operands[0].Text, c).visit(operands[1:], c)
		}
	case "run":
		options, operands := argv.Anywhere(c.Words[2:], valued)
		if len(operands) == 0 {
			return
		}
		made := s.made(operands[len(operands)-1].Text, c)
		for _, dir := range options.Values("--dir") {
			made.share(tartShare(dir.Text), dir, c)
		}
		if unknown := slices.IndexFunc(operands[:len(operands)-1], func(word shell.Word) bool { return word.State == fact.Unresolved }); unknown >= 0 {
			made.unjudged(operands[unknown])
		}
		made.isPartial = made.isPartial || options.Has("--net-softnet-block")
		for _, given := range options {
			if given.Name == "--net-host" {
				made.later(func(m container.Machine) { m.Guard(fact.EgressDenied, true, made.origin(given.Value(), c)) })
			}
		}
	}
}

// tartShare reads "[NAME:]PATH[:OPTIONS]".
func tartShare(text string) container.MountSpec {
	share := container.MountSpec{Kind: container.Bind, Source: text}
	if colon := strings.LastIndex(text, ":"); colon > 0 {
		options := strings.Split(text[colon+1:], ",")
		if share.ReadOnly = slices.Contains(options, "ro"); share.ReadOnly || strings.HasPrefix(options[0], "tag=") {
			share.Source = text[:colon]
		}
	}
	name, source, isNamed := strings.Cut(share.Source, ":")
	if isNamed {
		share.Source = source
	} else {
		name = ""
	}
	share.Target = path.Join("/Volumes/My Shared Files", name)
	return share
}

func readMultipass(s *script, c command) {
	const valued = "-n --name -c --cpus -d --disk -m --memory --mem --cloud-init --network --mount --timeout -t --type -u --uid-map -g --gid-map --working-directory"
	if len(c.Words) < 3 {
		return
	}
	options, operands := argv.Anywhere(c.Words[2:], valued)
	switch verb := c.Words[1].Text; {
	case verb == "launch":
		name := shell.Word{Origin: c.Words[1].Origin}
		for _, given := range options.Values("-n", "--name") {
			name = given
		}
		made := s.made(name.Text, c)
		if name.Text == "primary" {
			made.share(container.MountSpec{Kind: container.Bind, Source: "~", Target: "/home/ubuntu/Home"}, name, c)
		}
		for _, mount := range options.Values("--mount") {
			source, target, _ := strings.Cut(mount.Text, ":")
			made.share(container.MountSpec{Kind: container.Bind, Source: source, Target: cmp.Or(target, source)}, mount, c)
		}
		// Its user data may filter the network.
		made.isPartial = made.isPartial || options.Has("--cloud-init")
	case len(operands) < 2:
	case verb == "exec":
		s.named(operands[0].Text, c).visit(operands[1:], c)
	case verb == "mount":
		name, target, _ := strings.Cut(operands[1].Text, ":")
		s.named(name, c).share(container.MountSpec{Kind: container.Bind, Source: operands[0].Text, Target: cmp.Or(target, operands[0].Text)}, operands[0], c)
	case verb == "transfer":
		if name, target, isInward := strings.Cut(operands[len(operands)-1].Text, ":"); isInward {
			s.named(name, c).copyIn(operands[:len(operands)-1], target, c)
		}
	}
}

func readIncus(s *script, c command) {
	const valued = "--project --cwd --env --group --mode --user --uid --gid"
	_, words := argv.Leading(c.Words[1:], "--project")
	if len(words) < 2 {
		return
	}
	starts := func(phrase string) bool {
		wanted := strings.Fields(phrase)
		return len(words) > len(wanted)+1 && slices.Equal(shell.Texts(words[:len(wanted)]), wanted)
	}
	switch {
	case has.Field("launch init create", words[0].Text):
		options, operands := argv.Anywhere(words[1:], "-c --config -d --device -n --network -p --profile -s --storage -t --type --target --project --description --environment-file")
		s.launchIncus(options, operands, c)
	case starts("exec"):
		if options, operands := argv.Anywhere(words[1:], valued); len(operands) > 1 {
			s.named(operands[0].Text, c).visit(slices.Concat(options.Values("--env"), operands[1:]), c)
		}
	case starts("file push"):
		if _, operands := argv.Anywhere(words[2:], valued); len(operands) > 1 {
			name, target, _ := strings.Cut(operands[len(operands)-1].Text, "/")
			s.named(name, c).copyIn(operands[:len(operands)-1], "/"+target, c)
		}
	case starts("config set"):
		settings := words[3:]
		if len(settings) == 2 && !strings.Contains(settings[0].Text, "=") {
			settings = []shell.Word{shell.Concat([]shell.Word{settings[0], {Text: "=", Origin: settings[0].Origin}, settings[1]})}
		}
		s.named(words[2].Text, c).configure(settings, c)
	case starts("config device add") && len(words) > 6:
		s.named(words[3].Text, c).addDevice(words[5], words[6:], c)
	}
}

func (s *script) launchIncus(options argv.Options, operands []shell.Word, c command) {
	name := ""
	if len(operands) > 1 {
		name = operands[1].Text
	}
	made := s.made(name, c)
	made.hasKernel = options.Has("--vm")
	made.configure(options.Values("-c", "--config"), c)
	for _, word := range slices.Concat(options.Values("-p", "--profile", "-n", "--network"), c.Reads) {
		if word.Text != "default" {
			made.unjudged(word)
		}
	}
}

// configure reads the "KEY=VALUE" of Incus.
func (i *instance) configure(settings []shell.Word, c command) {
	for _, setting := range settings {
		switch key, value, _ := strings.Cut(setting.Text, "="); {
		case key == "security.privileged" && value != "false":
			// It takes away the user namespace, and leaves the filters.
			i.later(func(m container.Machine) {
				m.Guard(fact.PrivateUsers, false, container.Decided(i.origin(setting, c), value))
			})
		case strings.HasPrefix(key, "environment."):
			i.visit([]shell.Word{setting.From(len("environment."))}, c)
		case has.Field("raw.lxc raw.apparmor raw.seccomp raw.qemu", key):
			i.unjudged(setting.Slice(0, len(key)))
		}
	}
}

func (i *instance) addDevice(kind shell.Word, settings []shell.Word, c command) {
	given := map[string]shell.Word{}
	for _, setting := range settings {
		if key, _, assigns := strings.Cut(setting.Text, "="); assigns {
			given[key] = setting.From(len(key) + 1)
		}
	}
	switch kind.Text {
	case "disk":
		spec := container.MountSpec{Kind: container.Bind, Source: given["source"].Text, Target: given["path"].Text, ReadOnly: given["readonly"].Text == "true"}
		if given["pool"].Text != "" {
			spec.Kind = container.NamedVolume
		}
		if spec.Source != "" {
			i.share(spec, given["source"], c)
		}
	case "proxy":
		// Unless it is bound in the instance, it leads there from the host.
		if socket, isSocket := strings.CutPrefix(given["connect"].Text, "unix:"); isSocket && cmp.Or(given["bind"].Text, "host") != "host" {
			i.share(container.MountSpec{Kind: container.Bind, Source: socket, Target: strings.TrimPrefix(given["listen"].Text, "unix:")}, given["connect"], c)
		}
	case "gpu", "none":
	default:
		i.unjudged(kind)
	}
}

func readQEMU(s *script, c command) {
	if len(c.Words) < 3 {
		return
	}
	made := s.made("", c)
	// Its many ways to attach a network are not read.
	made.isPartial = true
	for at, word := range c.Words[1:] {
		if source := container.ValueOfPair(word.Text, "path"); source != "" && has.Field("-virtfs -fsdev", c.Words[at].Text) {
			isReadOnly := container.ValueOfPair(word.Text, "readonly") == "on" || slices.Contains(strings.Split(word.Text, ","), "readonly")
			made.share(container.MountSpec{Kind: container.Bind, Source: source, Target: container.ValueOfPair(word.Text, "mount_tag"), ReadOnly: isReadOnly}, word, c)
		}
	}
}
