package process

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/inspectors/sockets"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// status holds the lines of /proc/PID/status. procfs leaves out the groups, the filters and the line numbers.
type status map[string]field

type field struct {
	values []string
	origin fact.Origin
}

func (i *inspection) readStatus() status {
	file := i.read("status")
	if file == nil {
		return nil
	}
	i.ctx.Sources.Examine(file, "process")
	fields, offset := status{}, 0
	for line := range strings.Lines(file.Text) {
		key, values, _ := strings.Cut(line, ":")
		fields[key] = field{values: strings.Fields(values), origin: fact.StatedAt(file.At(offset))}
		offset += len(line)
	}
	return fields
}

func (f field) is(value string) bool { return len(f.values) > 0 && f.values[0] == value }

func (f field) ids() []uint32 {
	var ids []uint32
	for _, value := range f.values {
		if id, err := strconv.ParseUint(value, 10, 32); err == nil {
			ids = append(ids, uint32(id))
		}
	}
	return ids
}

// user takes a process that could not be read for one that may reach anything.
func (s status) user() *sockets.User {
	ids := s["Uid"].ids()
	if len(ids) == 0 {
		return &sockets.User{Overrides: true}
	}
	return &sockets.User{
		UID: ids[len(ids)-1], Groups: slices.Concat(s["Gid"].ids(), s["Groups"].ids()),
		Overrides: slices.Contains(capabilitiesIn(s["CapPrm"].mask()), "DAC_OVERRIDE"),
	}
}

// powerfulGroups says what each group's members can do on a usual Linux machine.
var powerfulGroups = map[string]string{
	"docker": "start a privileged container", "lxd": "start a privileged container", "incus-admin": "start a privileged container",
	"libvirt": "start a machine with the host's disks", "disk": "read and write the host's disks",
}

func (i *inspection) stateIdentity(status status) {
	ids := i.asSeenInside(status["Uid"].ids(), "uid_map")
	if len(ids) == 0 {
		return
	}
	// A process can take up any of its real, effective and saved ids.
	name := strconv.FormatUint(uint64(slices.Min(ids)), 10)
	if name == "0" {
		i.host.Add(&fact.User{Origin: status["Uid"].origin, Name: "root"})
		return
	}
	i.host.Add(&fact.User{Origin: status["Uid"].origin, Name: name})
	var groups []string
	for _, id := range i.asSeenInside(status.user().Groups, "gid_map") {
		groups = append(groups, strconv.FormatUint(uint64(id), 10))
	}
	for line := range strings.Lines(i.inRoot("etc/group")) {
		parts := strings.Split(line, ":")
		if power := powerfulGroups[parts[0]]; power != "" && len(parts) > 2 && slices.Contains(groups, parts[2]) {
			i.host.Add(&fact.Loophole{
				Origin:  status["Groups"].origin.WithFix(remedy.RunOutsideGroup.With(parts[0])),
				Setting: "group " + parts[0],
				Opens:   hole.PowerfulGroup.With(parts[0], power),
			})
		}
	}
}

// asSeenInside turns this user namespace's ids into those of the process's own, leaving out any that it has no number for.
func (i *inspection) asSeenInside(ids []uint32, mapName string) []uint32 {
	if i.namespace("user") == Self(i.proc).namespace("user") {
		return ids
	}
	var inside []uint32
	for line := range strings.Lines(i.optional(mapName)) {
		const columns = 3
		span := field{values: strings.Fields(line)}.ids()
		for _, id := range ids {
			if len(span) == columns && id >= span[1] && id-span[1] < span[2] {
				inside = append(inside, span[0]+id-span[1])
			}
		}
	}
	return inside
}
