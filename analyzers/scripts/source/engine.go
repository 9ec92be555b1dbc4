package source

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An engineOption is one of a container's, by its names in Docker's API and in the Python libraries, with the flag that it stands for.
type engineOption struct{ flag, names string }

var (
	engineSwitches = []engineOption{
		{"--privileged", "Privileged"}, {"--read-only", "ReadonlyRootfs read_only"}, {"--publish-all", "PublishAllPorts publish_all"},
		{"--network=none", "NetworkDisabled"},
	}
	engineValues = []engineOption{
		{"--user", "User"}, {"--network", "NetworkMode network networks"}, {"--pid", "PidMode pid"}, {"--ipc", "IpcMode ipc"}, {"--userns", "UsernsMode userns"},
		{"--cgroupns", "CgroupnsMode cgroupns"}, {"--cap-add", "CapAdd"}, {"--cap-drop", "CapDrop"}, {"--security-opt", "SecurityOpt security_options"},
		{"--device-cgroup-rule", "DeviceCgroupRules"}, {"--volumes-from", "VolumesFrom"}, {"--memory", "Memory mem_limit"}, {"--cpus", "NanoCpus cpus"},
		{"--cpu-quota", "CpuQuota"}, {"--pids-limit", "PidsLimit"}, {"--runtime", "Runtime"}, {"--env-file", "env_files"},
	}
	// engineSpellings has the text of a fix, then how Python's SDK and Docker's API write it.
	engineSpellings = [][3]string{
		{"--user=10001", `user="10001"`, `User: "10001"`},
		{"--privileged", "privileged", "Privileged"},
		{"--read-only", "read_only=True", "ReadonlyRootfs: true"},
		{"--cap-drop=ALL", `cap_drop=["ALL"]`, `CapDrop: ["ALL"]`},
		{"--security-opt=no-new-privileges", `security_opt=["no-new-privileges"]`, `SecurityOpt: ["no-new-privileges"]`},
		{"--pid=host", "pid_mode", "PidMode"}, {"--ipc=host", "ipc_mode", "IpcMode"},
		{"--userns=host", "userns_mode", "UsernsMode"}, {"--cgroupns=host", "cgroupns", "CgroupnsMode"},
		{"--network=none", `network_mode="none"`, `NetworkMode: "none"`},
		{"--internal", "internal=True", "Internal: true"},
		{"--memory=4g", `mem_limit="4g"`, "Memory: 4294967296"},
	}
)

func createsContainer(call *code.Call) bool {
	return has.AnySuffix(call.Name, ".containers.run", ".containers.create", ".create_container", ".createContainer", ".ContainerCreate") ||
		has.Field("dockerode().run python_on_whales.docker.run python_on_whales.docker.create python_on_whales.docker.container.run", call.Name)
}

// engineSDK reads a call of a Docker SDK as the command line that does the same.
func (r *Reading) engineSDK(call *code.Call) bool {
	switch {
	case createsContainer(call):
		r.createContainer(call)
	case has.AnySuffix(call.Name, ".networks.create", ".createNetwork", ".NetworkCreate"):
		r.start(call, func(form code.Form) []*code.Data {
			words := line(placeOf(call), "docker network create")
			if internal := form.Options().Get("internal"); internal.Text() == "true" {
				words = append(words, internal.Beside("--internal"))
			}
			return append(words, cmp.Or(form.Options().Get("name"), firstText(form), placeOf(call)))
		})
	default:
		return false
	}
	return true
}

func firstText(form code.Form) *code.Data {
	for _, argument := range form.Arguments {
		if !isContext(argument) && (argument.Is(code.Text) || argument.Is(code.Unknown)) {
			return argument
		}
	}
	return nil
}

func (r *Reading) createContainer(call *code.Call) {
	made := &guest{call: call, name: placeOf(call).Beside("${container" + strconv.Itoa(call.Start) + "}")}
	forms, isPartial := call.Forms()
	var lines [][]*code.Data
	for i, form := range forms {
		options := flattened(form.Options())
		positional := slices.DeleteFunc(slices.Clone(form.Arguments), func(each *code.Data) bool {
			return each.Is(code.Object) || isContext(each) || !each.Present()
		})
		if r.Language.Family == code.Go && len(positional) > 0 {
			options.Items, positional = append(options.Items, positional[len(positional)-1].With("name")), positional[:len(positional)-1]
		}
		if takesOptionsOnly := r.Language.Family == code.Go || form.Method() == "createContainer"; takesOptionsOnly {
			for _, unknown := range positional {
				options.Items = append(options.Items, spread(unknown)...)
			}
			positional = nil
		}
		positional = append(positional, nil, nil)
		image := cmp.Or(options.Get("image"), positional[0], placeOf(call).Beside("${image}"))
		if name := options.Get("name"); name.Text() != "" && i == 0 {
			made.name = name
		}
		words := slices.Concat(line(placeOf(call), "docker run --detach --name", made.name), r.containerFlags(options))
		words = append(words, startOf(image, options.Get("entrypoint"), cmp.Or(options.Get("cmd", "command"), positional[1]))...)
		r.respell(words, r.engineSpelling())
		lines = append(lines, words)
	}
	r.add(call, lines...).Partial = isPartial
	r.guests = append(r.guests, made)
}

// flattened lifts the options that the API nests.
func flattened(options *code.Data) *code.Data {
	all := code.ObjectOf(options.Span)
	for _, member := range options.Members() {
		switch {
		case !has.Field("config hostconfig host_config resources", strings.ToLower(member.Name())):
			all.Items = append(all.Items, member)
		case member.Maker() != nil && member.Maker().Method() == "create_host_config":
			forms, _ := member.Maker().Forms()
			all.Items = append(all.Items, forms[0].Options().Items...)
		case member.Is(code.Unknown):
			all.Items = append(all.Items, spread(member)...)
		default:
			all.Items = append(all.Items, flattened(member).Items...)
		}
	}
	return all
}

func (r *Reading) engineSpelling() *strings.Replacer {
	var pairs []string
	for _, each := range engineSpellings {
		if r.Language.Family == code.Python {
			pairs = append(pairs, each[0], each[1])
		} else {
			pairs = append(pairs, each[0], each[2])
		}
	}
	return strings.NewReplacer(pairs...)
}

func startOf(image, entrypoint, command *code.Data) []*code.Data {
	words := slices.Concat(wordsOf(entrypoint), wordsOf(command))
	if entrypoint.Present() && len(words) > 0 {
		return slices.Concat(line(entrypoint, "--entrypoint", words[0], image), words[1:])
	}
	return append([]*code.Data{image}, words...)
}

// wordsOf takes a command as a list, or as a string that the library splits.
func wordsOf(command *code.Data) []*code.Data {
	if command.Is(code.Text) {
		return command.Fields()
	}
	return command.List()
}

func (r *Reading) containerFlags(options *code.Data) (words []*code.Data) {
	add := func(flag string, at *code.Data, parts ...*code.Data) {
		if !slices.Contains(parts, nil) {
			words = append(words, line(at, flag, code.Concat(parts...).At(at.Span))...)
		}
	}
	for _, option := range engineSwitches {
		if value := options.Get(strings.Fields(option.names)...); value.Text() == "true" {
			words = append(words, value.Beside(option.flag))
		} else if value.Is(code.Unknown) && !strings.Contains(option.flag, "=") {
			words = append(words, code.Concat(value.Beside(option.flag+"="), value))
		}
	}
	for _, option := range engineValues {
		for _, item := range options.Get(strings.Fields(option.names)...).List() {
			if item = unconverted(item); item.Text() != "" {
				add(option.flag, item, item)
			}
		}
	}
	for _, variable := range variables(options.Get("env", "environment", "envs")) {
		if code.IsEnvironment(variable.Path()) {
			words = append(words, variable.Beside("--env-host"))
		} else if variable.Present() && !variable.IsSpread {
			add("--env", variable, variable.Key, variable.Beside("="), variable)
		}
	}
	for _, host := range pairs(options.Get("ExtraHosts", "add_hosts")) {
		add("--add-host", host, host)
	}
	for _, device := range options.Get("devices").List() {
		add("--device", device, cmp.Or(device.Get("PathOnHost"), device))
	}
	for _, member := range options.Items {
		if member.IsSpread {
			words = append(words, code.Concat(member.Beside("${OPTIONS_"), member.From(len("${"))))
		}
	}
	return slices.Concat(words, mountFlags(options), portFlags(options.Get("PortBindings", "ports", "publish")))
}

// unconverted sees through Go's conversions, such as container.NetworkMode("host").
func unconverted(value *code.Data) *code.Data {
	if call := value.Maker(); call != nil && strings.HasSuffix(call.Method(), "Mode") {
		if forms, _ := call.Forms(); len(forms[0].Arguments) == 1 {
			return forms[0].Arguments[0].At(value.Span)
		}
	}
	return value
}

// pairs writes the members of an object, or the tuples of a list, with a colon between their parts.
func pairs(value *code.Data) (all []*code.Data) {
	if value.Is(code.Object) {
		for _, member := range value.Items {
			if !member.IsSpread {
				all = append(all, code.Concat(member.Beside(""), member.Key, member.Beside(":"), member))
			}
		}
		return all
	}
	for _, item := range value.List() {
		if item.Is(code.List) {
			item = code.Joined(item.Span, item.Items, ":")
		}
		all = append(all, item)
	}
	return all
}

func mountFlags(options *code.Data) (words []*code.Data) {
	add := func(at, source, target *code.Data, isReadOnly bool) {
		if source != nil && target != nil {
			mode := at.Beside("")
			if isReadOnly {
				mode = at.Beside(":ro")
			}
			words = append(words, line(at, "--volume", code.Concat(at.Beside(""), source, at.Beside(":"), target, mode))...)
		}
	}
	for _, volumes := range []*code.Data{options.Get("binds"), options.Get("volumes")} {
		if volumes.Is(code.Object) {
			for _, member := range volumes.Items {
				add(member, member.Key, member.Get("bind"), member.Get("mode").Text() == "ro")
			}
			continue
		}
		for _, volume := range pairs(volumes) {
			words = append(words, line(volume, "--volume", volume)...)
		}
	}
	for _, item := range options.Get("mounts").List() {
		mount := code.Form{Keywords: item}
		if item.Maker() != nil && item.Maker().Method() == "Mount" {
			forms, _ := item.Maker().Forms()
			mount = forms[0]
		} else if item.Is(code.Unknown) {
			words = append(words, line(item, "--volume", item)...)
		}
		add(cmp.Or(mount.Keywords.Get("source"), item), mount.Argument(1, "source"), mount.Argument(0, "target"), mount.Keywords.Get("ReadOnly").Text() == "true")
	}
	for _, scratch := range pairs(options.Get("tmpfs")) {
		words = append(words, line(scratch, "--tmpfs", scratch)...)
	}
	return words
}

// portFlags reads an object of published ports, each with a port of the host, an address and a port, or the API's list of those.
func portFlags(ports *code.Data) (words []*code.Data) {
	for _, port := range ports.Members() {
		binding := port
		if port.Is(code.List) && len(port.Items) > 0 && port.Items[0].Is(code.Object) {
			binding = port.Items[0]
		}
		address := binding.Get("HostIp")
		if binding.Is(code.List) && len(binding.Items) == 2 {
			address = binding.Items[0]
		}
		switch {
		case port.IsSpread:
		case address.Text() != "":
			words = append(words, line(port, "--publish", code.Concat(port.Beside(""), address, port.Beside("::"), port.Key))...)
		default:
			words = append(words, line(port, "--publish", code.Concat(port.Beside(""), port.Key))...)
		}
	}
	return words
}
