package export

import "github.com/bulkhead-lint/bulkhead/internal/fact"

// These are the parts of a policy that real configuration can show.
type (
	policyDocument struct {
		Bulkhead  string           `yaml:"bulkhead"`
		Name      string           `yaml:"name"`
		AppliesTo []selection      `yaml:"appliesTo,omitempty,flow"`
		Sandbox   *sandboxSection  `yaml:"sandbox,omitempty"`
		Egress    *egressSection   `yaml:"egress,omitempty"`
		Identity  *identitySection `yaml:"identity,omitempty"`
	}
	selection struct {
		Path     string   `yaml:"path"`
		Subjects []string `yaml:"subjects,omitempty"`
	}

	sandboxSection struct {
		Runtime         fact.Runtime                `yaml:"runtime"`
		Image           string                      `yaml:"image,omitempty"`
		User            string                      `yaml:"user,omitempty"`
		Rootfs          string                      `yaml:"rootfs,omitempty"`
		Capabilities    closedList[string]          `yaml:"capabilities,omitempty,flow"`
		NoNewPrivileges *bool                       `yaml:"noNewPrivileges,omitempty"`
		Workspace       string                      `yaml:"workspace,omitempty"`
		Mounts          closedList[mountEntry]      `yaml:"mounts,omitempty"`
		DenyRead        []string                    `yaml:"denyRead,omitempty"`
		AllowRead       []string                    `yaml:"allowRead,omitempty"`
		DenyWrite       []string                    `yaml:"denyWrite,omitempty"`
		Env             closedList[string]          `yaml:"env,omitempty"`
		Commands        *map[fact.Effect][]string   `yaml:"commands,omitempty"`
		Hooks           closedList[string]          `yaml:"hooks,omitempty"`
		Servers         closedList[serverEntry]     `yaml:"mcpServers,omitempty"`
		Tools           map[fact.Tool]fact.Enforcer `yaml:"tools,omitempty"`
	}
	mountEntry struct {
		Role   fact.MountRole `yaml:"role,omitempty"`
		Source string         `yaml:"source,omitempty"`
		Target string         `yaml:"target,omitempty"`
		Access fact.Access    `yaml:"access"`
	}
	serverEntry struct {
		Name    string   `yaml:"name,omitempty"`
		URL     string   `yaml:"url,omitempty"`
		Command string   `yaml:"command,omitempty"`
		Tools   []string `yaml:"tools,omitempty,flow"`
	}

	egressSection struct {
		Default fact.Effect        `yaml:"default"`
		Deny    []fact.HostPattern `yaml:"deny,omitempty"`
		DNS     string             `yaml:"dns,omitempty"`
		Proxy   proxyEntry         `yaml:"proxy,omitempty"`
		Grants  []grantEntry       `yaml:"grants,omitempty"`
	}
	proxyEntry struct {
		Location string `yaml:"location,omitempty"`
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

	identitySection struct {
		Credentials []credentialEntry `yaml:"credentials"`
	}
	credentialEntry struct {
		Name     string             `yaml:"name"`
		Purpose  fact.Purpose       `yaml:"purpose,omitempty"`
		Store    fact.Store         `yaml:"store,omitempty"`
		Delivery fact.Delivery      `yaml:"delivery,omitempty"`
		Expires  fact.Expiry        `yaml:"expires,omitempty"`
		Actions  closedList[string] `yaml:"actions,omitempty,flow"`
	}
)

// A closedList allows anything when it is nil, and is written as [] when it is empty.
type closedList[T any] []T

// IsZero tells the YAML encoder which lists to leave out.
func (l closedList[T]) IsZero() bool { return l == nil }
