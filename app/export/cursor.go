package export

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// cursorSandbox is sandbox.json, as the documentation of Cursor 3.23 gives it.
type cursorSandbox struct {
	Type         string      `json:"type"`
	ReadBoundary string      `json:"readBoundary"`
	Writable     []fact.Path `json:"additionalReadwritePaths,omitempty"`
	Readable     []fact.Path `json:"additionalReadPaths,omitempty"`
	Network      struct {
		Default fact.Effect `json:"default"`
		Allow   []string    `json:"allow,omitempty"`
		Deny    []string    `json:"deny,omitempty"`
	} `json:"networkPolicy"`
}

func cursor(p *plan) (string, error) {
	p.loosen(promiseRuntime, "the file holds only for commands, and only in a run mode that uses Cursor's sandbox")
	p.keepTools(fact.BySandbox, fact.ToolShell, fact.ToolSubprocess)
	if slices.Contains(p.promises(), promiseMounts) {
		p.loosen(promiseMounts, "the sandbox also reads the workspace and the system's folders, and writes temporary files")
	}
	s := cursorSandbox{Type: "workspace_readonly", ReadBoundary: "workspace"}
	if roots := p.anchoredRoots(); p.writesCheckout() {
		s.Type, s.Writable = "workspace_readwrite", roots
	} else if len(roots) > 0 {
		p.deny(promiseMounts, "every write, because Cursor writes elsewhere only along with the checkout")
	}
	for mount := range fact.Of[fact.Mount](p.Subject) {
		if mount.Access == fact.Read && isAnchored(mount.From) && unmountable(*mount) == "" {
			s.Readable = appendNew(s.Readable, mount.From)
		}
	}
	s.network(p)
	return jsonDocument(s)
}

func (s *cursorSandbox) network(p *plan) {
	p.keep(promiseDenyHosts)
	s.Network.Default = fact.Allow
	denies := p.destinations(fact.Deny)
	for _, denied := range denies {
		s.Network.Deny = appendNew(s.Network.Deny, agentDomain(denied.Host))
	}
	if !p.wants(fact.EgressDenied) {
		return
	}
	s.Network.Default = fact.Deny
	p.loosen(promiseDefault, "Cursor adds hosts of its own, unless its network access is set to sandbox.json only")
	for _, grant := range p.grants(filter{refuse: func(grant *fact.Destination) string {
		if strings.HasPrefix(string(grant.Host), "*") {
			return "Cursor's wildcard takes in the name itself, and any depth below it"
		}
		return ""
	}}) {
		s.Network.Allow = appendNew(s.Network.Allow, string(grant.Host))
	}
}
