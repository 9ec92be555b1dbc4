package fix

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

func (s *site) mount() *fact.Mount {
	mount, _ := factOf(s.found).(*fact.Mount)
	return mount
}

func (s *site) holdsModelLogin() bool {
	mount := s.mount()
	return mount != nil && knowledge.ClassifyMount(mount).Store.Purpose == fact.ModelInference
}

// mayHoldAgent marks a mount that may hold the agent's program, its state or its only login.
// Where a sandbox is made of binds, no image or volume can stand in for one.
func (s *site) mayHoldAgent() bool {
	if s.mount() != nil && s.found.Rule == "execution/broad-write" {
		return true
	}
	return strings.Contains(s.place.Flag(), "bind") && (s.found.Rule == "execution/host-mount" || s.holdsModelLogin())
}

// isMountText reports whether the place is a mount that one text spells, as container engines take it.
func (s *site) isMountText() bool {
	keys := s.place.Keys()
	return s.mount() != nil && s.place.Key() == "" &&
		(has.Field("-v --volume --mount", s.place.Flag()) || len(keys) > 0 && has.Field("volumes mounts", keys[len(keys)-1]))
}

// ownVolume puts a named volume in the place of the host's directory of an agent, so that a login made in the guest lasts.
func ownVolume(s *site) []patch.Edit {
	if !s.isMountText() || !s.holdsModelLogin() || s.mount().Access != fact.Write {
		return nil
	}
	base := strings.TrimPrefix(path.Base(string(s.mount().From)), ".")
	if strings.ContainsAny(base, ".$*{") {
		return nil // a volume cannot stand for a file
	}
	name := base + "-guest-home"
	edits := s.place.Rewrite(func(written string) string { return withSource(written, name) })
	if keys := s.place.Keys(); edits != nil && len(keys) > 0 && keys[0] == "services" {
		edits = append(edits, s.place.Root().Set([]string{"volumes", name}, "{}")...)
	}
	return edits
}

// withSource returns a mount with a volume as its source, or as it is if it cannot be taken apart.
func withSource(written, volume string) string {
	if strings.ContainsAny(written, `"'`) || strings.HasPrefix(written, "-") {
		return written
	}
	if fields := strings.Split(written, ","); len(fields) > 1 && strings.Contains(fields[0], "=") {
		fields = slices.DeleteFunc(fields, func(field string) bool { return has.AnyPrefix(field, "source=", "src=", "type=", "consistency=") })
		return "source=" + volume + "," + strings.Join(fields, ",") + ",type=volume"
	}
	if target := strings.LastIndex(written, ":/"); target > 0 {
		return volume + written[target:]
	}
	return written
}

func readOnly(s *site) []patch.Edit {
	// An agent writes to its own home all the time.
	if !s.isMountText() || s.holdsModelLogin() || strings.HasPrefix(string(s.mount().From), "~") {
		return nil
	}
	return s.place.Rewrite(func(written string) string {
		switch target := strings.LastIndex(written, ":/"); {
		case has.Any(written, "source=", "src="):
			return written + ",readonly"
		case strings.HasSuffix(written, ":rw"):
			return strings.TrimSuffix(written, "w") + "o"
		case target < 0:
			return written
		case strings.Contains(written[target+1:], ":"):
			return written + ",ro"
		}
		return written + ":ro"
	})
}
