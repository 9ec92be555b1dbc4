package export

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/template"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

//go:embed stack/*.tmpl
var stackTemplates embed.FS

// StackTargets lists what a whole setup can be written for.
func StackTargets() []string { return []string{"compose", "devcontainer", "kubernetes"} }

// A File is one of a stack, at a path within its directory.
type File struct{ Path, Text string }

// A Place says where a stack will lie.
type Place struct {
	// Checkout is the path from the stack's directory to the root of the checkout, and Stack the path back.
	Checkout, Stack string
}

// A stack is an agent and its proxy in the making. The templates read its exported fields.
type stack struct {
	*plan
	place Place
	files []File

	// Name has a prefix, because stopping a stack removes whatever goes by it.
	Name                      string
	InCluster, IsDevContainer bool
	NeedsImage                bool
	Keys                      []brokeredKey
	Brokered                  *brokerTrial
	// Inside is the agent's network. Gateway is the host on the proxy's other one, and Canary a port there.
	Inside, Gateway, Canary string
	Program                 string
	Components, Notes       []string
}

// Stack writes a working setup: an agent whose one way out is a proxy that enforces the policy's grants and adds its keys.
func Stack(target Target, policy *fact.Subject, place Place) ([]File, []Gap, error) {
	s := &stack{
		plan: &plan{Subject: policy}, place: place, Name: slug("bulkhead-" + policy.Name), Program: "AGENT",
		InCluster: target == "kubernetes", IsDevContainer: target == "devcontainer",
	}
	if !slices.Contains(StackTargets(), string(target)) {
		return nil, nil, fmt.Errorf("there is no stack for %q; choose from %s", target, strings.Join(StackTargets(), ", "))
	}
	s.Inside, s.Gateway, s.Canary = s.address("0/25"), s.address("129"), s.address("129:8200")
	s.add("proxy/squid.conf", s.proxyRules())
	write, script := s.composeFiles, "compose.sh"
	if s.InCluster {
		write, script = s.clusterFiles, "kubernetes.sh"
	}
	if err := write(); err != nil {
		return nil, nil, err
	}
	for _, file := range s.files {
		s.Components = append(s.Components, file.Path)
	}
	s.Components = append(s.Components, "proxy/start.sh", "proxy/Dockerfile")
	for _, note := range Notes(s.gaps()) {
		s.Notes = append(s.Notes, strings.Join(strings.FieldsFunc(note, func(r rune) bool { return !unicode.IsPrint(r) }), " "))
	}
	templates := template.Must(template.ParseFS(stackTemplates, "stack/*.tmpl"))
	for _, name := range []string{"proxy/Dockerfile", "proxy/start.sh", "stack.sh", "suite.yaml", "README.md"} {
		var text strings.Builder
		if err := templates.ExecuteTemplate(&text, strings.Replace(path.Base(name), "stack.sh", script, 1)+".tmpl", s); err != nil {
			return nil, nil, err
		}
		s.add(name, text.String())
	}
	s.add(".gitignore", "/access.log\n/trust/\n")
	return s.files, s.gaps(), nil
}

func (s *stack) add(name, text string) { s.files = append(s.files, File{Path: name, Text: text}) }

// guestName tells a scan which workload is the guest, whatever its image.
const guestName = "coding-agent"

// scratchHome hides nothing that an image has installed in a home. Codex does not work fully from one in /tmp.
const scratchHome = "/run/home"

// withHome gives the guest a home to write in, where the policy leaves it none.
func (s *stack) withHome(mounts []fact.Mount) []fact.Mount {
	if !s.wants(fact.ReadOnlyRoot) || slices.ContainsFunc(mounts, func(mount fact.Mount) bool {
		return has.AnyPrefix(mount.Target+"/", "/home/", "/root/", scratchHome+"/")
	}) {
		return mounts
	}
	return append(mounts, fact.Mount{Target: scratchHome, Access: fact.Write, Role: fact.RoleScratch})
}

// A setting is a variable that the stack gives the guest.
type setting struct{ name, value string }

// proxyVariables point a guest's programs at the proxy. Some read only one spelling.
func proxyVariables() []string {
	return []string{"HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"}
}

// guestSettings make the guest's programs trust the proxy, and start without a real key.
func (s *stack) guestSettings(authority string, mounts []fact.Mount) []setting {
	settings := []setting{{"NO_PROXY", "localhost,127.0.0.1"}, {"no_proxy", "localhost,127.0.0.1"}}
	for name := range strings.FieldsSeq("SSL_CERT_FILE NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE GIT_SSL_CAINFO") {
		settings = append(settings, setting{name, authority})
	}
	if slices.ContainsFunc(mounts, func(mount fact.Mount) bool { return mount.Target == scratchHome }) {
		settings = append(settings, setting{"HOME", scratchHome})
	}
	for _, key := range s.Keys {
		for _, each := range key.guest {
			settings = appendNew(settings, each)
		}
	}
	return settings
}
