package export

import "github.com/bulkhead-lint/bulkhead/internal/fact"

// These are the parts of a policy that a log can show.
type (
	policyDocument struct {
		Bulkhead string         `yaml:"bulkhead"`
		Name     string         `yaml:"name"`
		Egress   *egressSection `yaml:"egress"`
	}
	egressSection struct {
		Default fact.Effect  `yaml:"default"`
		Grants  []grantEntry `yaml:"grants,omitempty"`
	}
	grantEntry struct {
		Host    fact.HostPattern `yaml:"host"`
		Ports   []int            `yaml:"ports,omitempty,flow"`
		Purpose fact.Purpose     `yaml:"purpose,omitempty"`
		Methods []string         `yaml:"methods,omitempty,flow"`
		Paths   []string         `yaml:"paths,omitempty,flow"`
		Via     fact.Channel     `yaml:"via,omitempty"`
		Expires fact.Expiry      `yaml:"expires,omitempty"`
	}
)
