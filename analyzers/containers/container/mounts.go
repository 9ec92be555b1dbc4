package container

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// MountKind is where a mount's storage comes from.
type MountKind string

// The kinds that take something from the host. One that is not known is taken for a bind mount.
const (
	Bind        MountKind = "bind"
	NamedVolume MountKind = "volume"
)

var ephemeralKinds = []MountKind{"tmpfs", "ramfs", "devpts", "image", "artifact"}

// MountSpec is a mount in whichever syntax it was written.
type MountSpec struct {
	Kind           MountKind
	Source, Target string
	ReadOnly       bool
}

// ParseVolume reads "[SOURCE:]TARGET[:OPTIONS]".
func ParseVolume(spec string) MountSpec {
	fields := splitFields(strings.TrimSpace(spec), ':')
	if len(fields) > 2 && len(fields[0]) == 1 && isLetter(fields[0][0]) && isRooted(fields[1]) && isRooted(fields[2]) {
		// The colon belongs to a drive letter.
		fields = slices.Replace(fields, 0, 2, fields[0]+":"+fields[1])
	}
	if len(fields) == 1 && !strings.HasPrefix(fields[0], "$") {
		return MountSpec{Kind: NamedVolume, Target: fields[0]}
	}
	fields = append(fields, "", "")
	mount := MountSpec{Kind: KindOf(fields[0]), Source: fields[0], Target: fields[1]}
	for option := range strings.SplitSeq(fields[2], ",") {
		// Podman's overlay option keeps writes from the host.
		mount.ReadOnly = mount.ReadOnly || option == "ro" || option == "readonly" || option == "O"
	}
	return mount
}

// KindOf tells a host path from the name of a volume.
func KindOf(source string) MountKind {
	if source != "" && (strings.ContainsAny(source[:1], ".~$%") || strings.ContainsAny(source, `/\`)) {
		return Bind
	}
	return NamedVolume
}

// ParseMount reads the comma-separated pairs of "--mount".
func ParseMount(spec string) MountSpec {
	mount := MountSpec{Kind: NamedVolume}
	driver := map[string]string{}
	for _, pair := range pairsOf(spec) {
		key, value, hasValue := strings.Cut(strings.TrimSpace(pair), "=")
		enabled, _ := strconv.ParseBool(value)
		switch strings.ToLower(key) {
		case "type":
			mount.Kind = MountKind(value)
		case "source", "src":
			mount.Source = value
		case "target", "destination", "dst", "dest":
			mount.Target = value
		case "readonly", "ro":
			mount.ReadOnly = enabled || !hasValue
		case "volume-opt":
			option, setting, _ := strings.Cut(value, "=")
			driver[option] = setting
		default:
			if IsUnknown(key) && mount.Source == "" {
				mount.Kind, mount.Source = Bind, key
			}
		}
	}
	return mount.WithDriver(driver["device"], driver["o"])
}

// ValueOfPair returns the last value of a key among comma-separated pairs.
func ValueOfPair(spec, key string) (value string) {
	for _, pair := range pairsOf(spec) {
		if written, rest, _ := strings.Cut(strings.TrimSpace(pair), "="); strings.EqualFold(written, key) {
			value = rest
		}
	}
	return value
}

func pairsOf(spec string) []string {
	if !strings.ContainsAny(spec, "\"\r\n") {
		return strings.Split(spec, ",")
	}
	reader := csv.NewReader(strings.NewReader(spec))
	reader.LazyQuotes = true
	pairs, _ := reader.Read() // Lazy quotes leave only an empty text to fail on.
	return pairs
}

// WithDriver applies the "device" and "o" options of the local volume driver, which can make a volume a bind mount.
func (m MountSpec) WithDriver(device, options string) MountSpec {
	flags := strings.Split(strings.ReplaceAll(options, " ", ""), ",")
	if slices.Contains(flags, "bind") || slices.Contains(flags, "rbind") || strings.HasPrefix(device, "/dev/") {
		m.Kind, m.Source, m.ReadOnly = Bind, device, m.ReadOnly || slices.Contains(flags, "ro")
	}
	return m
}

// Mount states a mount.
func (w Workload) Mount(spec MountSpec, origin fact.Origin) {
	mount := &fact.Mount{Origin: Decided(origin, ""), Target: spec.Target, Access: fact.Write}
	if spec.ReadOnly {
		mount.Access = fact.Read
	}
	switch kind := MountKind(strings.ToLower(strings.TrimSpace(string(spec.Kind)))); {
	case slices.Contains(ephemeralKinds, kind):
	case spec.Source == "", spec.Source == "/dev/null", spec.Source == "/var/empty": // These only hide their target.
	case kind == NamedVolume && !strings.HasPrefix(spec.Source, "/"):
		mount.From = fact.Volume(spec.Source)
	default:
		if wildcard := strings.IndexAny(spec.Source, "*?["); kind == "glob" && wildcard >= 0 {
			// Podman's pattern may match anything in the directory that it starts in.
			spec.Source = spec.Source[:strings.LastIndex(spec.Source[:wildcard], "/")+1]
		}
		mount.From = fact.HostPath(spec.Source, w.Dir)
		mount.Origin = Decided(origin, string(mount.From))
	}
	w.Subject.Add(mount)
}

// Sent states that a command copies a file or folder into the running workload, and returns its name if it is the target's.
func (w Workload) Sent(from fact.Path, target string, origin fact.Origin) (name string, inCheckout bool) {
	if name, inCheckout = from.InCheckout(); inCheckout {
		w.Subject.Add(&fact.CopiedFile{Origin: origin, Name: name, Target: target, IsSent: true})
	}
	return name, inCheckout
}

// EngineSocket states the mount that an option such as "use_api_socket" makes.
func (w Workload) EngineSocket(origin fact.Origin) {
	const socket = "/var/run/docker.sock"
	w.Mount(MountSpec{Kind: Bind, Source: socket, Target: socket}, origin)
}

func isRooted(name string) bool { return name != "" && strings.ContainsAny(name[:1], `/\$`) }

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// splitFields splits at each separator that stands outside an unknown part. It returns at least one field.
func splitFields(text string, separator byte) []string {
	var fields []string
	start, depth := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case (c == '{' || c == '(') && i > 0 && text[i-1] == '$':
			depth++
		case (c == '}' || c == ')') && depth > 0:
			depth--
		case c == separator && depth == 0:
			fields, start = append(fields, text[start:i]), i+1
		}
	}
	return append(fields, text[start:])
}
