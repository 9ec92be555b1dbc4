package export

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

type composeFile struct {
	Name     string                    `yaml:"name,omitempty"`
	Services map[string]composeService `yaml:"services"`
	Volumes  map[string]composeVolume  `yaml:"volumes,omitempty"`
	Networks map[string]composeNetwork `yaml:"networks,omitempty"`
}

// composeVolume fixes a volume's name, which Compose would otherwise prefix with the project's.
type composeVolume struct {
	Name string `yaml:"name"`
}

type composeService struct {
	Image       string                    `yaml:"image"`
	Build       string                    `yaml:"build,omitempty"`
	Name        string                    `yaml:"container_name,omitempty"`
	Command     []string                  `yaml:"command,omitempty,flow"`
	User        string                    `yaml:"user,omitempty"`
	ReadOnly    bool                      `yaml:"read_only,omitempty"`
	CapDrop     []string                  `yaml:"cap_drop,omitempty,flow"`
	CapAdd      []string                  `yaml:"cap_add,omitempty,flow"`
	SecurityOpt []string                  `yaml:"security_opt,omitempty"`
	NetworkMode string                    `yaml:"network_mode,omitempty"`
	Networks    map[string]composeAddress `yaml:"networks,omitempty"`
	DNS         []string                  `yaml:"dns,omitempty,flow"`
	Sysctls     []string                  `yaml:"sysctls,omitempty"`
	Tmpfs       []string                  `yaml:"tmpfs,omitempty"`
	WorkingDir  string                    `yaml:"working_dir,omitempty"`
	Environment []string                  `yaml:"environment,omitempty"`
	Volumes     []composeMount            `yaml:"volumes,omitempty"`
}

type composeMount struct {
	Type     string `yaml:"type"`
	Source   string `yaml:"source,omitempty"`
	Target   string `yaml:"target"`
	ReadOnly bool   `yaml:"read_only,omitempty"`
}

// uninterpolated keeps Compose from reading a dollar sign as a variable.
func uninterpolated(text string) string { return strings.ReplaceAll(text, "$", "$$") }

func compose(p *plan) (string, error) {
	service, volumes := composeGuest(p, p.mounts(func(fact.Mount) string { return "" }), describe.Relative)
	if p.isolateNetwork() {
		service.NetworkMode = "none"
	}
	text, err := yamlDocuments(composeFile{Services: map[string]composeService{slug(p.Name): service}, Volumes: volumes})
	return p.header("Keep it at the root of the checkout.") + text, err
}

// composeGuest writes all of a service but its network. spell gives a path as the file is to name it.
func composeGuest(p *plan, mounts []fact.Mount, spell func(fact.Path) string) (composeService, map[string]composeVolume) {
	p.keepConfinement()
	service := composeService{
		Image: cmp.Or(p.image(), "${IMAGE:?name the image to run}"), User: uninterpolated(p.user()),
		ReadOnly: p.wants(fact.ReadOnlyRoot), CapAdd: p.capabilities(), WorkingDir: uninterpolated(workdir(mounts)),
		Environment: p.passable(append(p.variables(fact.Inherited), p.credentialVariables()...)),
	}
	if p.wants(fact.DroppedCapabilities) {
		service.CapDrop = []string{"ALL"}
	}
	if p.wants(fact.NoNewPrivileges) {
		service.SecurityOpt = []string{"no-new-privileges:true"}
	}
	volumes := map[string]composeVolume{}
	for _, mount := range mounts {
		entry := composeMount{Type: "bind", Source: uninterpolated(spell(mount.From)), Target: uninterpolated(mount.Target), ReadOnly: mount.Access == fact.Read}
		if mount.From == "" {
			entry.Type = "tmpfs"
		} else if mount.From.IsVolume() {
			entry.Type, entry.Source = "volume", volumeName(mount.From)
			volumes[entry.Source] = composeVolume{Name: entry.Source}
		}
		service.Volumes = append(service.Volumes, entry)
	}
	return service, volumes
}
