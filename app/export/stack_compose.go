package export

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/describe"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// StackMark starts the Compose file of a stack.
const StackMark = "# A stack that bulkhead wrote from a policy. Start it with stack.sh.\n"

type (
	composeNetwork struct {
		Internal bool              `yaml:"internal,omitempty"`
		Options  map[string]string `yaml:"driver_opts,omitempty"`
		IPAM     struct {
			Config []composeSubnet `yaml:"config"`
		} `yaml:"ipam"`
	}
	composeSubnet struct {
		Subnet string `yaml:"subnet"`
	}
	composeAddress struct {
		IPv4 string `yaml:"ipv4_address,omitempty"`
	}
)

// address returns one of the stack's own, which are fixed because there is no resolver.
// They follow from its name, so that several stacks can run.
func (s *stack) address(last string) string {
	return fmt.Sprintf("10.213.%d.%s", crc32.ChecksumIEEE([]byte(s.Name))%256, last)
}

func (s *stack) composeFiles() error {
	address := s.address("126")
	// An internal network alone still reaches the host, at the bridge's address.
	inside := composeNetwork{Internal: true, Options: map[string]string{"com.docker.network.bridge.inhibit_ipv4": "true"}}
	var outside composeNetwork
	inside.IPAM.Config, outside.IPAM.Config = []composeSubnet{{s.Inside}}, []composeSubnet{{s.address("128/25")}}

	mounts, authority := s.withOwnFiles(s.withHome(s.mounts(func(fact.Mount) string { return "" })))
	agent, volumes := composeGuest(s.plan, mounts, s.fromStack)
	s.NeedsImage = strings.HasPrefix(agent.Image, "$")
	agent.Networks, agent.DNS = map[string]composeAddress{"inside": {}}, []string{"127.0.0.1"}
	settings := s.guestSettings(authority, mounts)
	for _, name := range proxyVariables() {
		settings = append(settings, setting{name, fmt.Sprintf("http://%s:%d", address, proxyPort)})
	}
	for _, each := range settings {
		agent.Environment = slices.DeleteFunc(agent.Environment, func(name string) bool { return name == each.name })
		agent.Environment = append(agent.Environment, each.name+"="+uninterpolated(each.value))
	}
	// An engine's own default lets nothing in scratch space run, such as a test that was just built.
	agent.Volumes = slices.DeleteFunc(agent.Volumes, func(mount composeMount) bool {
		isScratch := mount.Type == "tmpfs" && !mount.ReadOnly && !strings.Contains(mount.Target, ":")
		if isScratch {
			agent.Tmpfs = append(agent.Tmpfs, mount.Target+":exec,mode=1777")
		}
		return isScratch
	})
	proxy := composeService{
		Image: s.Name + "-proxy", Build: "proxy", Name: s.Name + "-proxy",
		ReadOnly: true, CapDrop: []string{"ALL"}, SecurityOpt: []string{"no-new-privileges:true"},
		Networks: map[string]composeAddress{"inside": {IPv4: address}, "outside": {}}, Sysctls: []string{"net.ipv4.ip_forward=0"},
		Tmpfs: []string{"/tmp:mode=1777"}, Environment: []string{"CANARY"},
	}
	for _, key := range s.Keys {
		proxy.Environment = append(proxy.Environment, key.Variable)
		agent.Environment = slices.DeleteFunc(agent.Environment, func(name string) bool { return name == key.Variable })
	}
	if s.IsDevContainer {
		agent.Command = []string{"sleep", "infinity"}
	}
	text, err := yamlDocuments(composeFile{
		Name: s.Name, Services: map[string]composeService{guestName: agent, "proxy": proxy}, Volumes: volumes,
		Networks: map[string]composeNetwork{"inside": inside, "outside": outside},
	})
	s.add("compose.yaml", StackMark+text)
	if err == nil && s.IsDevContainer {
		err = s.devContainer(workdir(mounts))
	}
	return err
}

// fromStack spells a path as seen from the stack's directory.
func (s *stack) fromStack(source fact.Path) string {
	start, rest := anchor(source)
	if start != fact.Checkout {
		return string(source)
	}
	if within, isOwn := strings.CutPrefix(path.Clean("./"+rest)+"/", s.place.Stack+"/"); isOwn {
		return strings.TrimSuffix("./"+within, "/")
	}
	return path.Clean(s.place.Checkout + rest)
}

// withOwnFiles keeps the guest from changing the stack that confines it, and returns where it finds the proxy's certificate.
func (s *stack) withOwnFiles(mounts []fact.Mount) (all []fact.Mount, authority string) {
	own := fact.Checkout + "/" + fact.Path(s.place.Stack)
	all = slices.Clone(mounts)
	for _, mount := range mounts {
		below, isWithin := strings.CutPrefix(string(own)+"/", string(mount.From)+"/")
		if mount.From == "" || !isWithin || !filepath.IsLocal(s.place.Stack) {
			continue
		}
		target := path.Join(mount.Target, below)
		authority = path.Join(target, "trust/ca.pem")
		if mount.Access == fact.Read {
			continue
		}
		if below != "" {
			all = append(all, fact.Mount{From: own, Target: target, Access: fact.Read})
		}
		if strings.Count(below, "/") != 1 {
			s.loosen(promiseProxy, "the agent can replace the stack's files; keep them in a directory at the top of `%s`, or outside it", describe.Relative(mount.From))
		}
	}
	if authority == "" {
		s.loosen(promiseMounts, "the proxy's certificate is mounted at `/trust`, which a scan reports until the policy lists it")
		all, authority = append(all, fact.Mount{From: own + "/trust", Target: "/trust", Access: fact.Read}), "/trust/ca.pem"
	}
	return all, authority
}

func (s *stack) devContainer(workspace string) error {
	s.loosen(promiseMounts, "VS Code forwards your SSH agent and git credentials, unless its own settings stop that; `stack.sh run` forwards neither")
	text, err := json.MarshalIndent(struct {
		Name        string   `json:"name"`
		ComposeFile string   `json:"dockerComposeFile"`
		Service     string   `json:"service"`
		Services    []string `json:"runServices"`
		Workspace   string   `json:"workspaceFolder"`
		UpdatesUser bool     `json:"updateRemoteUserUID"`
	}{s.Name, "compose.yaml", guestName, []string{guestName}, path.Join("/", workspace), false}, "", "  ")
	s.add("devcontainer.json", string(text)+"\n")
	return err
}
